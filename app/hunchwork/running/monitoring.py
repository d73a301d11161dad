"""Metrics and readiness."""

import asyncio
from collections.abc import Callable, Iterable

from prometheus_client import start_http_server

from hunchwork_shared import metrics
from hunchwork_shared.batching import TIMEOUT_S
from hunchwork_shared.errors import Invalid, Unavailable
from hunchwork_shared.replica import Replica

MEASURE_EVERY_S = 5.0
# A few seconds of the heaviest load. A gateway further behind would keep participants waiting.
MOST_LAG = 20_000


def serve_metrics(host: str, port: int) -> None:
    """On a port of their own, so that publishing the gateway does not publish them."""
    try:
        start_http_server(port, host)
    except OSError as error:
        raise Invalid(f"Cannot serve metrics on {host}:{port}: {error.strerror}.") from None


class Vitals:
    """Of the replica that a process serves from, over the partitions that it has to keep up with."""

    def __init__(
        self, replica: Replica, partitions: Callable[[], Iterable[int]], is_working: Callable[[], bool]
    ) -> None:
        self._replica, self._partitions, self._is_working = replica, partitions, is_working

    async def is_ready(self) -> bool:
        lag = await self._measure()
        return lag is not None and lag <= MOST_LAG and self._is_working()

    async def keep_measuring(self) -> None:
        while True:
            await self._measure()
            await asyncio.sleep(MEASURE_EVERY_S)

    async def _measure(self) -> int | None:
        replica = self._replica
        metrics.UNDECODABLE.set(replica.studies.undecodable)
        metrics.HALTED.set(len(replica.studies.halted))
        try:
            ends = await asyncio.wait_for(replica.log.ends(), TIMEOUT_S)
        except (TimeoutError, Unavailable):
            return None
        lag = sum(max(0, ends[each] - replica.reached[each]) for each in self._partitions())
        metrics.LAG.set(lag)
        return lag
