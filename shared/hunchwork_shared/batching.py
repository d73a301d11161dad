"""Group commit: callers that arrive while one call to the log is under way share the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from hunchwork_shared.errors import Unavailable

# A participant hears within five seconds that the log is unreachable.
TIMEOUT_S = 4.0


class Batcher:
    def __init__(self, call: Callable[[list[bytes]], Awaitable[None]]) -> None:
        self._call = call
        self._records: list[bytes] = []
        self._callers: list[asyncio.Future[None]] = []
        self._running: asyncio.Task[None] | None = None

    def submit(self, records: Sequence[bytes] = ()) -> Awaitable[None]:
        """Done when a call that began after this moment, and carried these records, has finished."""
        done = asyncio.get_running_loop().create_future()
        self._records += records
        self._callers.append(done)
        self._running = self._running or asyncio.create_task(self._run())
        return done

    async def _run(self) -> None:
        while self._callers:
            records, callers = self._records, self._callers
            self._records, self._callers = [], []
            try:
                async with asyncio.timeout(TIMEOUT_S):
                    await self._call(records)
            except Exception as error:
                # Those who queued meanwhile fail too, rather than wait out a second timeout.
                callers += self._callers
                self._records, self._callers = [], []
                late = isinstance(error, TimeoutError)
                _settle(callers, Unavailable("The log did not answer in time.") if late else error)
            else:
                _settle(callers, None)
        self._running = None


def _settle(callers: list[asyncio.Future[None]], error: Exception | None) -> None:
    for caller in callers:
        if caller.cancelled():
            continue
        if error:
            caller.set_exception(error)
        else:
            caller.set_result(None)
