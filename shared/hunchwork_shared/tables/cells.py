"""Sorts a column's cells into numbers, words and blanks, looking at each different text once."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from hunchwork_shared.numbers import DecimalMark, read_number
from hunchwork_shared.tables import words
from hunchwork_shared.tables.grid import Column, Floats, Indices
from hunchwork_shared.text import tidy

_SIMPLE = {mark: re.compile(rf"-?\d{{1,20}}(?:[{mark}]\d*)?").fullmatch for mark in ".,"}
_WITH_UNIT = re.compile(
    r"(?P<sign>[-−]?)(?P<before>[^\d.,+−-]{0,5}?) ?(?P<number>[-−+]?[.,]?\d(?:[\d.,' ]*\d)?) ?"
    r"(?P<after>[^\d\s.,+-][^\d\s]{0,11})?"
)
_CURRENCY_CODES = frozenset(["usd", "eur", "gbp", "chf", "cad", "aud", "jpy", "inr", "kr", "zł"])


@dataclass(frozen=True)
class Cells:
    column: Column
    # The different texts, which of them each filled cell holds, and how often each occurs.
    texts: list[str]
    which: Indices
    counts: Indices
    # For each different text its number or NaN, and for those that are no plain number, their keys.
    numbers: Floats
    keys: dict[int, str]
    unit: str | None

    def word_counts(self) -> Counter[str]:
        """The words that are attempts at an answer."""
        counts: Counter[str] = Counter()
        for at, key in self.keys.items():
            if math.isnan(self.numbers[at]) and not (key in words.NON_ANSWERS or words.is_void(key)):
                counts[key] += int(self.counts[at])
        return counts

    def number_count(self) -> int:
        return int(self.counts[~np.isnan(self.numbers)].sum())

    def option_key(self, at: int) -> str:
        """A text as it is matched with options, where 2.0 is the same as 2."""
        return self.keys[at] if at in self.keys else f"{self.numbers[at]:.15g}"


def sort_cells(column: Column, mark: DecimalMark, declared_unit: str | None) -> Cells:
    texts, which = column.distinct()
    counts = np.bincount(which, minlength=len(texts))
    is_simple = _SIMPLE[mark]
    numbers = np.array([float(text.replace(",", ".")) if is_simple(text) else math.nan for text in texts])
    keys: dict[int, str] = {}
    measured: dict[int, tuple[float, str]] = {}
    for at in np.flatnonzero(np.isnan(numbers)).tolist():
        if (number := _number(texts[at], mark)) is not None:
            numbers[at] = number
            continue
        keys[at] = words.key(texts[at])
        if measure := _measure(tidy(texts[at]), mark):
            measured[at] = measure
    unit = _common_unit(measured, counts, int(counts[~np.isnan(numbers)].sum()), declared_unit)
    if unit == "%":
        # Beside 15%, a bare 0.2 may be either 20% or 0.2%.
        for at in np.flatnonzero((numbers != 0) & (np.abs(numbers) < 1)).tolist():
            numbers[at], keys[at] = math.nan, words.key(texts[at])
    for at, (number, its_unit) in measured.items():
        if unit and its_unit.casefold() == unit.casefold():
            numbers[at] = number
    return Cells(column, texts, which, counts, numbers, keys, unit)


def _number(text: str, mark: DecimalMark) -> float | None:
    """A number that does not fit the column's mark, such as a lone 1,5, has only one meaning."""
    number = read_number(text, mark)
    return read_number(text, "," if mark == "." else ".") if number is None else number


def _measure(text: str, mark: DecimalMark) -> tuple[float, str] | None:
    """A number with a currency or a unit. Accountants put a loss in brackets."""
    bracketed = text.startswith("(") and text.endswith(")")
    match = _WITH_UNIT.fullmatch(text[1:-1] if bracketed else text) if len(text) < 50 else None
    if not match or (match["before"] and (match["after"] or not _is_symbol(match["before"]))):
        return None
    number, unit = _number(match["number"], mark), match["before"] or match["after"]
    if number is None or not unit:
        return None
    return (-number if bracketed or match["sign"] else number), unit.strip()


def _is_symbol(unit: str) -> bool:
    unit = unit.strip()
    return unit == "%" or unit.casefold() in _CURRENCY_CODES or "Sc" in map(unicodedata.category, unit)


def _common_unit(
    measured: dict[int, tuple[float, str]], counts: Indices, bare: int, declared: str | None
) -> str | None:
    """The unit to read past: the codebook's, a currency or %, or one that most of the numbers carry."""
    units: Counter[str] = Counter()
    for at, (_, unit) in measured.items():
        units[unit] += int(counts[at])
    for unit, count in units.most_common():
        if declared and unit.casefold() == declared.casefold():
            return unit
        if _is_symbol(unit) or (not declared and count > (bare + units.total()) / 2):
            return unit
    return None
