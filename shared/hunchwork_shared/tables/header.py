"""Finds the row of column names: in which sheet, with which separator, below which titles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path

from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables.files import Row, Sheet, open_sheets
from hunchwork_shared.tables.words import key
from hunchwork_shared.text import some_of, tidy

_ROWS_SEARCHED = 50


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    line: int
    names: list[str]
    below: Iterator[Row]
    has_wanted_name: bool
    # False where a row above is as wide, as when a sheet of notes merely mentions the wanted name.
    tops_its_table: bool

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))


def find_header(path: Path, wanted: Sequence[str], sheet_name: str | None) -> Header:
    """The widest of the first rows that holds one of the wanted names."""
    sheets = list(open_sheets(path))
    if sheet_name is not None:
        names = [sheet.name for sheet in sheets if sheet.name]
        sheets = [sheet for sheet in sheets if sheet.name and key(sheet.name) == key(sheet_name)]
        if not sheets:
            raise Invalid(f"There is no sheet {sheet_name!r}. The file has {some_of(names) or 'no sheets'}.")
    headers: list[Header] = []
    errors = []
    for sheet in sheets:
        try:
            headers += _likeliest_header(sheet, {key(name) for name in wanted} - {""})
        except Invalid as error:  # quotes only make sense with the right separator
            errors.append(error)
    found = [header for header in headers if header.has_wanted_name]
    if not found:
        raise errors[0] if errors and all(h.width < 2 for h in headers) else _not_found(headers, wanted)
    if not found[0].sheet.name:
        return max(found, key=lambda header: header.width)
    found = [header for header in found if header.width > 1] or found
    found = [header for header in found if header.tops_its_table] or found
    if len(found) > 1:
        raise Invalid(
            f"The sheets {some_of([header.sheet.name for header in found])} could each be the table. "
            "Name one with --sheet, or save it as a file of its own."
        )
    return found[0]


def _likeliest_header(sheet: Sheet, wanted: set[str]) -> list[Header]:
    top: list[Row] = []
    rest = sheet.rows
    try:
        top.extend(islice(sheet.rows, _ROWS_SEARCHED))
    except Invalid as error:
        if not top:
            raise
        rest = _failing(error)
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in top]
    if not any(widths):
        return []
    matches = [any(key(cell) in wanted for cell in cells if cell) for _, cells in top]
    at = max(range(len(top)), key=lambda index: (matches[index], widths[index]))
    line, cells = top[at]
    tops_its_table = max(widths[:at], default=0) < widths[at]
    return [Header(sheet, line, [*map(tidy, cells)], chain(top[at + 1 :], rest), matches[at], tops_its_table)]


def _failing(error: Invalid) -> Iterator[Row]:
    """Put off an error in the data until this sheet proves to be the right one."""
    yield from ()
    raise error


def _not_found(headers: list[Header], wanted: Sequence[str]) -> Invalid:
    if not headers:
        return Invalid("The file is empty.")
    header = max(headers, key=lambda each: each.width)
    names = {key(name): name for name in header.names if name}
    close = [match for name in wanted for match in get_close_matches(key(name), names, n=1)]
    hint = f" Did you mean {names[close[0]]!r}?" if close else ""
    return Invalid(
        f"No column is named {' or '.join(map(repr, dict.fromkeys(wanted)))}. "
        f"Line {header.line} has {some_of([*names.values()])}.{hint}"
    )
