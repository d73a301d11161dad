"""The log that operators read. It holds nothing of a participant's, and no caller can flood it."""

import logging
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from hunchwork_gateway.rate_limits import MINUTE_S, Allowance, TooFast
from hunchwork_shared.errors import Unavailable

# From one line of code.
ENTRIES_PER_MINUTE = 30

_FIELDS = "%(asctime)s %(levelname)s %(name)s: %(message)s"


def start_logging() -> None:
    """Lines for a person at a terminal, and otherwise JSON."""
    handler, names = logging.StreamHandler(), {"asctime": "time", "levelname": "level", "name": "logger"}
    handler.setFormatter(
        logging.Formatter(_FIELDS) if sys.stderr.isatty() else JsonFormatter(_FIELDS, rename_fields=names)
    )
    handler.addFilter(Discretion())
    logging.basicConfig(handlers=[handler])
    sys.excepthook = _log_crash


def _log_crash(*raised: Any) -> None:
    logging.getLogger("hunchwork").critical("Stopped by an error.", exc_info=raised)


class Discretion(logging.Filter):
    def __init__(self) -> None:
        super().__init__()
        self._entries = Allowance("entries", ENTRIES_PER_MINUTE, MINUTE_S)

    def filter(self, record: logging.LogRecord) -> bool:
        try:
            self._entries.spend(f"{record.pathname}:{record.lineno}")
        except TooFast:
            return False
        if record.name == "asyncio":
            # Its further lines spell out a task's error and a socket's peer.
            record.msg, record.args = record.getMessage().partition("\n")[0].partition("(")[0], None
        if record.exc_info and (error := record.exc_info[1]):
            record.exc_info, record.exc_text = None, "".join(_without_messages(error, set())).rstrip()
        return True


def _without_messages(error: BaseException, seen: set[int]) -> Iterator[str]:
    """A traceback that names each error's type alone, since a message may quote whatever it choked on."""
    seen.add(id(error))
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for earlier in (cause, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
        if earlier and id(earlier) not in seen:
            yield from _without_messages(earlier, seen)
    yield "Traceback (most recent call last):\n"
    yield from traceback.format_tb(error.__traceback__)
    if type(error).__name__.endswith("RemoteTraceback"):
        # A worker process's frames arrive as the message.
        yield from (line for line in str(error).splitlines(keepends=True) if line.startswith('  File "'))
    detail = error if isinstance(error, Unavailable) else getattr(error, "strerror", None)
    yield f"{type(error).__name__}: {detail}\n" if detail else f"{type(error).__name__}\n"
