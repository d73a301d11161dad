"""Numbers as people type them, with either decimal mark, and as they like to read them."""

import math
import re
from typing import Literal

from hunchwork_shared.errors import Invalid

DecimalMark = Literal[".", ","]

# No number is longer, and the limit bounds the work spent on a paragraph of text.
_LONGEST = 100
# Not NFKC, which would turn 10² into 102.
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{FULLWIDTH HYPHEN-MINUS}", "-")
    | dict.fromkeys("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}", " ")
    | {"’": "'", "\N{FULLWIDTH FULL STOP}": ".", "\N{FULLWIDTH COMMA}": ","}
)


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    # The optional pairs are Indian grouping, as in 12,34,567.
    grouped = rf"(?!0)\d{{1,3}}(?P<gap>[{thousands} '])(?:(?:\d{{3}}(?P=gap))*|(?:\d\d,)+)\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def read_number(text: str, decimal: DecimalMark) -> float | None:
    """The finite number that `text` spells with this decimal mark, or None."""
    text = text.strip()
    if len(text) > _LONGEST:
        return None
    if not text.isascii():
        text = text.translate(_LOOKALIKES)
    if not _GRAMMARS[decimal].fullmatch(text):
        return None
    try:
        number = float(text.translate(_TO_PYTHON[decimal]))
    except ValueError:  # Indian grouping and a decimal comma together
        return None
    return number if math.isfinite(number) else None


def ambiguity(text: str, with_point: float, with_comma: float) -> str:
    """The clause that tells someone why `text` cannot be read."""
    low, high = sorted((with_point, with_comma), key=abs)
    return f"{text.strip()!r} could mean {high:.15g} or {low:.15g}"


def ambiguous(text: str, with_point: float, with_comma: float) -> Invalid:
    low, high = sorted((with_point, with_comma), key=abs)
    return Invalid(
        "{text!r} could mean {high:.15g} or {low:.15g}. Type the one that you mean.",
        text=text.strip(),
        high=high,
        low=low,
    )


def parse_number(text: str) -> float:
    """The number that a person typed, or Invalid with the cause.

    A lone point is always the decimal mark, since browsers and programs send numbers that way.
    A lone comma before exactly three digits could be either mark, and is refused.
    """
    with_point, with_comma = read_number(text, "."), read_number(text, ",")
    if with_point is None:
        if with_comma is not None:
            return with_comma
        if not text.strip():
            raise Invalid("Type a number, such as 12 or 3.5.")
        raise Invalid(
            "{text!r} is not a number. Type digits only, such as 12 or 3.5.", text=text.strip()[:40]
        )
    if with_comma not in (None, with_point) and "," in text.translate(_LOOKALIKES):
        raise ambiguous(text, with_point, with_comma or 0)
    return with_point


def figure(value: float) -> str:
    """A number for a reader: three significant digits, but every digit before the point."""
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value + 0:.3g}").replace("-", "−")


def percent(share: float) -> str:
    return f"{share:.0%}".replace("-", "−") if abs(share) >= 0.005 else "0%"
