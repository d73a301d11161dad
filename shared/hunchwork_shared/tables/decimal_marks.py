"""Decides whether 1,234 is a thousand or about one, from the numbers that leave no doubt."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from hunchwork_shared.errors import Invalid
from hunchwork_shared.numbers import DecimalMark, ambiguity, read_number
from hunchwork_shared.tables.grid import Column, Grid

_WITNESSES_PER_COLUMN = 50
_MAJORITY = 0.8
# A cell that holds one number with a mark in it, perhaps between a currency and a unit.
_MARKED = re.compile(r"\0[^\d\0.,]{0,6}+((?:\d[\d\s'’]{0,30}+)?[.,]\d[\d.,]{0,30}+)[^\d\0]{0,12}+(?![^\0])")


class DecimalMarks:
    """A column's own numbers decide; failing that, those of the whole file."""

    def __init__(self, grid: Grid, columns: Sequence[Column], notes: list[str]) -> None:
        self._grid, self._columns, self._notes = grid, columns, notes

    def of(self, column: Column) -> DecimalMark:
        """The mark to read with. Where that is a guess, `confirm` must follow for a column of numbers."""
        return self._known(column) or "."

    def confirm(self, column: Column) -> None:
        """Raise Invalid if a number in the column could be read in two ways."""
        if self._known(column):
            return
        for match, with_point, with_comma in _readings(column):
            if with_point is None or with_comma is None:
                continue
            line = self._grid.lines[column.rows[column.joined.count("\0", 0, match.start())]]
            doubt = f"Line {line}, column {column.name!r}: {ambiguity(match[1], with_point, with_comma)}"
            if "," in match[1] or self._grid.separator == ";":
                raise Invalid(
                    f"{doubt}, and the other numbers do not settle it. Remove the thousands marks, "
                    "or add a zero after the decimals, or save the table as XLSX."
                )
            self._notes.append(f"{doubt}. The point was read as the decimal mark.")
            return

    def _known(self, column: Column) -> DecimalMark | None:
        if "." not in column.joined and "," not in column.joined:
            return "."
        witnesses = _witnesses(column)
        return _majority(witnesses) if witnesses else self._of_file

    @cached_property
    def _of_file(self) -> DecimalMark | None:
        return _majority(sum(map(_witnesses, self._columns), Counter()))


def _readings(column: Column) -> Iterator[tuple[re.Match[str], float | None, float | None]]:
    for match in _MARKED.finditer("\0" + column.joined):
        yield match, read_number(match[1], "."), read_number(match[1], ",")


def _witnesses(column: Column) -> Counter[DecimalMark]:
    marks: Iterator[DecimalMark] = (
        "." if with_comma is None else ","
        for _, with_point, with_comma in _readings(column)
        if (with_point is None) != (with_comma is None)
    )
    return Counter(islice(marks, _WITNESSES_PER_COLUMN))


def _majority(witnesses: Counter[DecimalMark]) -> DecimalMark | None:
    return next((mark for mark, count in witnesses.items() if count >= _MAJORITY * witnesses.total()), None)
