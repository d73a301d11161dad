"""Shows on standard error that long work is going on. Quick work shows nothing."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

QUIET_SECONDS = 2.0
TERMINAL_SECONDS = 0.5
LOG_SECONDS = 10.0
_ERASE_LINE = "\r\x1b[K"


@contextmanager
def showing_progress(
    first_step: str, counting: str = "Fitting model {} of {}"
) -> Iterator[Callable[[int, int], None]]:
    """A terminal gets one line that is rewritten and then erased; a log gets a line now and then."""
    step, started, finished = first_step, time.monotonic(), threading.Event()
    on_terminal = sys.stderr.isatty()

    def count(done: int, planned: int) -> None:
        nonlocal step
        step = counting.format(min(done + 1, planned), planned)

    def show() -> None:
        pause = QUIET_SECONDS
        while not finished.wait(pause):
            line = f"{step} ({time.monotonic() - started:.0f} s)"
            click.echo(_ERASE_LINE + line if on_terminal else line, err=True, nl=not on_terminal)
            pause = TERMINAL_SECONDS if on_terminal else LOG_SECONDS

    clock = threading.Thread(target=show, daemon=True)
    clock.start()
    try:
        yield count
    finally:
        finished.set()
        clock.join()
        if on_terminal:
            click.echo(_ERASE_LINE, err=True, nl=False)
