"""A process for slow work, so that a fit or an export never holds up an answer."""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from typing import TypeVar

NICENESS = 10

T = TypeVar("T")


class JobProcess:
    """Started by its first job, and again by the next if it dies."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self.last_cpu_s = 0.0

    async def run(self, job: Callable[[], T]) -> T:
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            lifeline, self._held_end = context.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(1, context, _serve_until_cut, (lifeline,))
        try:
            result, self.last_cpu_s = await asyncio.wrap_future(self._pool.submit(_timed, job))
        except BrokenProcessPool:
            self.close()
            raise
        return result

    def close(self) -> None:
        if self._pool:
            self._held_end.close()
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None


def _timed(job: Callable[[], T]) -> tuple[T, float]:
    started_s = time.process_time()
    return job(), time.process_time() - started_s


def _serve_until_cut(lifeline: Connection) -> None:
    """Exit, even in mid-fit, once the parent closes its end of the pipe or is killed."""

    def watch() -> None:
        lifeline.poll(None)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(NICENESS)
