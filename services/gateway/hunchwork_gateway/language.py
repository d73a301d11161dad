"""The reader's language: interface text from the catalogues, and numbers as that locale writes them."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from gettext import NullTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, get_decimal_symbol
from babel.support import Translations

from hunchwork_shared.errors import HunchworkError, Phrase
from hunchwork_shared.questions import LARGEST_NUMBER

SOURCE = "en"
LOCALES = Path(__file__).with_name("locales")
LANGUAGES = (SOURCE, *sorted(folder.name for folder in LOCALES.iterdir() if folder.is_dir()))

_current = ContextVar("language", default=SOURCE)
current: Callable[[], str] = _current.get


@contextmanager
def speaking(language: str) -> Iterator[None]:
    previous = _current.set(language)
    try:
        yield
    finally:
        _current.reset(previous)


@lru_cache(maxsize=256)
def choose(study_language: str | None, accept_language: str = "") -> str:
    """The study's own language, or else the first of the reader's that is shipped."""
    wanted = [study_language] if study_language else accept_language.lower().split(",")
    codes = (each.partition(";")[0].partition("-")[0].strip() for each in wanted)
    return next((code for code in codes if code in LANGUAGES), SOURCE)


@cache
def _catalogue(language: str) -> NullTranslations:
    """Compiled on first use, so that no binary file can fall behind its source."""
    merged = NullTranslations()
    for path in sorted((LOCALES / language).glob("*.po")):
        with path.open("rb") as source:
            write_mo(compiled := BytesIO(), read_po(source))
        merged.add_fallback(Translations(BytesIO(compiled.getvalue())))
    return merged


def lookup(message: str) -> str:
    # An untranslated Phrase comes back as itself, which JSON cannot hold.
    return str(_catalogue(current()).gettext(message)) if message else ""


def lookup_plural(one: str, many: str, number: int) -> str:
    return _catalogue(current()).ngettext(one, many, number)


class _Filler(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        match value:
            case HunchworkError() | Phrase():
                return sentence(value)
            case float() | int() if format_spec:
                return _with_local_mark(format(value, format_spec))
        return format(value, format_spec)


def _(template: str, /, **values: object) -> str:
    return _Filler().format(lookup(template), **values) if values else lookup(template)


def ngettext(one: str, many: str, number: int, /, **values: object) -> str:
    """`{num}` stands for the number."""
    return _Filler().format(lookup_plural(one, many, number), num=whole(number), **values)


def sentence(error: HunchworkError | Phrase) -> str:
    return _(error.template, **error.values)


def whole(number: int) -> str:
    return _written(number, "#,##0", current())


def figure(value: float) -> str:
    """Three significant digits, but every digit before the point."""
    if abs(value) > LARGEST_NUMBER:  # a bound or a prediction may be, and Babel fails past 28 digits
        return _with_local_mark(f"{value:.3g}").replace("-", "−")
    decimals = min(6, max(0, 2 - math.floor(math.log10(abs(value))))) if value else 0
    return _written(round(value, decimals) + 0.0, "#,##0.######", current())


def percent(share: float) -> str:
    if abs(share) > LARGEST_NUMBER:
        return figure(100 * share) + "%"
    return _written(round(share, 2) + 0.0, _percent_pattern(current()), current())


@cache
def _percent_pattern(language: str) -> str:
    return str(Locale.parse(language).percent_formats[None].pattern)


# Babel is slow, and rounded numbers recur.
@lru_cache(maxsize=8_192)
def _written(rounded: float, pattern: str, language: str) -> str:
    return format_decimal(rounded, pattern, locale=language).replace("-", "−")


def typed(value: float | None) -> str:
    """A stored number as it goes back into a form."""
    return "" if value is None else _with_local_mark(f"{value:.15g}")


@cache
def _decimal_mark(language: str) -> str:
    return get_decimal_symbol(language)


def _with_local_mark(number: str) -> str:
    return number.replace(".", _decimal_mark(current()))
