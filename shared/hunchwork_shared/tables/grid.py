"""A file's cells as named columns of text, held compactly."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, compress, count, islice
from operator import itemgetter
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables import limits
from hunchwork_shared.tables.files import Row
from hunchwork_shared.tables.header import Header, find_header
from hunchwork_shared.tables.margins import is_footer, is_subheading
from hunchwork_shared.tables.words import key
from hunchwork_shared.text import tidy

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_ROWS_PER_BATCH = 500
_SAMPLE_ROWS = 100
_MOST_SUBHEADINGS = 2
_MOST_FOOTERS = 20
_LINE, _CELLS = itemgetter(0), itemgetter(1)


@dataclass(frozen=True, eq=False)
class Column:
    """The filled cells of a column. One joined string takes a tenth of the memory of a list."""

    name: str
    rows: NDArray[np.int32]
    joined: str

    @classmethod
    def of(cls, name: str, rows: Indices, texts: Sequence[str]) -> Self:
        return cls(name, rows.astype(np.int32), "\0".join(texts))

    def texts(self) -> list[str]:
        return self.joined.split("\0") if len(self.rows) else []

    def distinct(self) -> tuple[list[str], Indices]:
        """The different texts in order of appearance, and which of them each filled cell holds."""
        places: dict[str, int] = defaultdict(count().__next__)
        which = np.fromiter(map(places.__getitem__, self.texts()), np.intp, len(self.rows))
        return list(places), which


@dataclass(frozen=True)
class Grid:
    columns: list[Column]
    # The line of the file, or the row of the worksheet, that each data row starts on.
    lines: NDArray[np.int32]
    separator: str
    notes: list[str]

    def find(self, names: Sequence[str]) -> Column | None:
        """The column with the first of these names that the file has."""
        for name in names:
            matches = [column for column in self.columns if key(column.name) == key(name)]
            matches = [column for column in matches if column.name == name] or matches
            if len(matches) > 1:
                raise Invalid(f"Two columns are named {name!r}. Rename or delete one of them.")
            if matches:
                return matches[0]
        return None


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except Invalid as error:
        raise Invalid(f"{path.name}: {error}") from error


def read_grid(
    path: Path,
    wanted: Sequence[str],
    *,
    sheet: str | None = None,
    subheadings: bool = False,
    footers: bool = False,
) -> Grid:
    """The table under the header that holds one of the wanted names."""
    header = find_header(path, wanted, sheet)
    limits.enforce(len(header.names), limits.COLUMNS, "columns")
    notes = [] if header.line == 1 else [f"The column names were taken from line {header.line}."]
    batches = _batches(header)
    first = next(batches, [])
    sample = first[:_SAMPLE_ROWS]
    for _ in range(_MOST_SUBHEADINGS if subheadings else 0):
        if sample and is_subheading(sample[0][1], sample[1:]):
            line, _ = sample[0]
            del sample[0], first[0]
            notes.append(f"Line {line} describes the columns and was not read as data.")
    batches = _without_foot(chain([first], batches), sample if footers else None, notes)
    lengths = Counter(len(cells) for _, cells in sample)
    usual_length = max(lengths, key=lambda length: (lengths[length], -length), default=0)
    columns, lines = _gather(_squared(batches, len(header.names), usual_length, notes), header.names)
    if not len(lines):
        raise Invalid(f"There are no rows below the column names on line {header.line}.")
    notes += [
        f"Column {position} has no name and was left out."
        for position, column in enumerate(columns, 1)
        if not column.name and column.joined.strip("\0 ")
    ]
    return Grid([column for column in columns if column.name], lines, header.sheet.separator, notes)


def _batches(header: Header) -> Iterator[list[Row]]:
    """The rows below the header, without empty lines. Each later step works on a whole batch."""
    rows, last_name = filter(_CELLS, header.below), header.names[-1]
    total = 0
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        batch = [row for row in batch if row[1][-1].strip() != last_name or not _repeats(header, row[1])]
        limits.enforce(total := total + len(batch), limits.ROWS, "rows")
        yield batch


def _repeats(header: Header, cells: list[str]) -> bool:
    """Files that were joined end to end repeat their header."""
    return cells[0].strip("\ufeff ") == header.names[0] and [*map(tidy, cells)] == header.names


def _without_foot(
    batches: Iterator[list[Row]], sample: list[Row] | None, notes: list[str]
) -> Iterator[list[Row]]:
    """Drop the empty rows at the end and, given a sample of the data, totals and notes."""
    # The last few filled rows are held back, with the empty rows among and below them.
    held: list[Row] = []
    filled: list[int] = []
    for batch in batches:
        batch = [row if any(row[1]) else (row[0], []) for row in batch]
        filled += compress(count(len(held)), map(_CELLS, batch))
        held += batch
        if len(filled) > _MOST_FOOTERS:
            passed = filled[-_MOST_FOOTERS - 1] + 1
            yield held[:passed]
            held, filled = held[passed:], [at - passed for at in filled[-_MOST_FOOTERS:]]
    while filled and sample is not None:
        line, cells = held[filled[-1]]
        above = [*sample, *(held[at] for at in filled)]
        if not is_footer(cells, [row for row in above if row[0] < line]):
            break
        filled.pop()
        if text := tidy(" ".join(cells)):
            notes.append(f"Line {line} is a total or a note and was not read as data: {text[:40]!r}.")
    if filled:
        yield held[: filled[-1] + 1]


def _squared(
    batches: Iterator[list[Row]], width: int, usual_length: int, notes: list[str]
) -> Iterator[list[Row]]:
    """Give each row the header's width. A long row has slipped sideways, even if its end is blank."""
    is_noted, rows = False, 0
    for batch in batches:
        limits.enforce((rows := rows + len(batch)) * width, limits.CELLS, "cells (rows times columns)")
        for line, cells in [row for row in batch if len(row[1]) != width]:
            if len(cells) > width and (len(cells) > usual_length or any(map(str.strip, cells[width:]))):
                raise Invalid(
                    f"Line {line} has {len(cells)} cells, but there are {width} column names. "
                    "Put quotation marks around a value that contains the separator, or name every column."
                )
            if 0 < len(cells) < width and not is_noted:
                is_noted = True
                notes.append(f"Rows that end early (the first is line {line}) were filled up with blanks.")
            cells[width:] = [""] * (width - len(cells))
        yield batch


def _gather(batches: Iterator[list[Row]], names: list[str]) -> tuple[list[Column], NDArray[np.int32]]:
    lines = array("i")
    filled_rows = [array("i") for _ in names]
    pieces: list[list[str]] = [[] for _ in names]
    for batch in batches:
        numbers = list(range(len(lines), len(lines) + len(batch)))
        lines.extend(map(_LINE, batch))
        for rows, piece, texts in zip(
            filled_rows, pieces, zip(*map(_CELLS, batch), strict=True), strict=True
        ):
            if joined := "\0".join(filter(None, texts)):
                rows.extend(compress(numbers, texts))
                piece.append(joined)
    columns = []
    for name, rows, piece in zip(names, filled_rows, pieces, strict=True):
        columns.append(Column(name, np.asarray(rows), "\0".join(piece)))
        piece.clear()
    return columns, np.asarray(lines)
