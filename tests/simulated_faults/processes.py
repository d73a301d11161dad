"""The real gateway and workers, as processes that can crash and start again with nothing."""

import asyncio
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.rate_limits import RateLimits
from hunchwork_shared.errors import Unavailable
from hunchwork_shared.replica import Replica
from hunchwork_shared.runners.embedded import run_embedded
from tests.faults.invariants import SERVICES
from tests.simulated_faults.clock import now_ms
from tests.simulated_faults.network import Link


class Process:
    def __init__(self, network):
        self.network, self.link, self.replica, self._tasks = network, Link(network), None, []

    @property
    def is_up(self):
        return bool(self._tasks)

    def start(self):
        self.link = Link(self.network)
        self.replica = Replica(self.link)
        self._tasks = [self.network.tasks.create_task(each) for each in (self.replica.follow(), self._work())]

    def crash(self):
        while self._tasks:
            self._tasks.pop().cancel()


class Workers(Process):
    """It takes every study for its own, as one does that has not heard of a rebalance."""

    async def _work(self):
        while not any(self.replica.reached.values()):
            with suppress(Unavailable):
                await self.replica.catch_up()
        await run_embedded(SERVICES, self.replica, self.link)


class GatewayProcess(Process):
    def _work(self):
        rng = self.network.rng
        self.gateway = Gateway(self.replica, self.link, RateLimits(), now_ms, lambda: rng.randbytes(16).hex())
        return self.gateway.published.keep_fresh()

    async def serve(self, request):
        if not self.is_up:
            raise Unavailable("Nobody is listening.")
        serving = asyncio.create_task(request(self.gateway))
        self._tasks.append(serving)
        await asyncio.wait([serving])
        if serving.cancelled():
            raise Unavailable("The gateway crashed.")
        return serving.result()


class Jobs:
    """Stands in for the process that fits."""

    last_cpu_s = 0.0

    def __init__(self, network):
        self._network = network

    async def run(self, job):
        await asyncio.sleep(self._network.rng.uniform(2, 30))
        if self._network.strikes("dead fit"):
            raise BrokenProcessPool
        return job()

    def close(self):
        pass
