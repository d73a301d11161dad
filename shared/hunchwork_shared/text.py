"""Users' text, made fit for a line of a terminal, a message or a spreadsheet."""

import re
import unicodedata

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")


def tidy(text: str) -> str:
    """Text as it is shown: on one line, without control characters."""
    return " ".join(unicodedata.normalize("NFC", _TERMINAL_CODES.sub("", text)).split())


def some_of(names: list[str], most: int = 8) -> str:
    """A list for a message, cut short where it is long."""
    shown = ", ".join(repr(name[:60]) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
