"""A number that someone typed on a page or in a chat, with either decimal mark."""

import re

from babel import localedata
from babel.numbers import get_decimal_symbol

from hunchwork_gateway.language import typed
from hunchwork_shared.errors import Invalid
from hunchwork_shared.numbers import parse_number, read_number

_FIRST_LOCALE = re.compile(r"([A-Za-z]{2,3})(?:-(?:[A-Za-z]{2}|\d{3})\b)?")


def typed_number(text: str, locale: str) -> float:
    """Where it could mean two numbers, their first locale decides, or else they are asked.

    They are also asked if it has a mark that we write and their locale does not: they may have copied ours.
    """
    with_point, with_comma = read_number(text, "."), read_number(text, ",")
    if with_point is None or with_comma is None:
        return parse_number(text)
    if with_point == with_comma:
        return with_point
    mark = _decimal_mark(locale)
    if mark in (".", ",") and (mark in text or mark in typed(0.5)):
        return with_point if mark == "." else with_comma
    small, large = map(typed, sorted((with_point, with_comma), key=abs))
    raise Invalid(
        "“{digits}” could mean {large} or {small}. Type the one that you mean.",
        digits=text.strip(),
        large=large,
        # With a fourth decimal, the mark can no longer be taken for a thousands separator.
        small=small + "0" * bool(re.search(r"[.,]\d{3}\Z", small)),
    )


def _decimal_mark(locale: str) -> str | None:
    tag = _FIRST_LOCALE.match(locale)
    known = tag and next(filter(localedata.exists, (tag[0].replace("-", "_"), tag[1])), None)
    return get_decimal_symbol(known) if known else None
