"""An event loop that never waits: it moves its clock to the next timer instead."""

import asyncio
import selectors
from types import SimpleNamespace
from unittest.mock import patch

from hunchwork_gateway import published
from hunchwork_shared.runners import worker


class _Skipping(selectors.SelectSelector):
    now_s = 1.0

    def select(self, timeout=None):
        assert timeout is not None, "every task is waiting for another"
        self.now_s += timeout
        return []


class SimulatedLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._skipping = _Skipping()
        super().__init__(self._skipping)

    def time(self):
        return self._skipping.now_s


def now_s():
    return asyncio.get_running_loop().time()


def now_ms():
    return round(now_s() * 1000)


def simulated(story, jobs):
    """Run it with workers on this clock, and with `jobs` in place of their child processes."""
    clock = SimpleNamespace(monotonic=now_s, thread_time=lambda: 0.0)
    with (
        # Slower ticks, as idle ones would be most of the cost.
        patch.multiple(worker, time=clock, now_ms=now_ms, TICK_S=0.5, JobProcess=jobs),
        patch.object(published, "REFRESH_S", 2.0),
        asyncio.Runner(loop_factory=SimulatedLoop) as runner,
    ):
        runner.run(story())
