"""A file's cells as named columns of text, held compactly."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables import limits
from hunchwork_shared.tables.files import Row
from hunchwork_shared.tables.header import Header, find_header
from hunchwork_shared.tables.margins import is_footer, is_subheading
from hunchwork_shared.tables.words import key, tidy

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_CELLS_PER_BATCH = 100_000
_SAMPLE_ROWS = 100
_MOST_SUBHEADINGS = 2
_MOST_FOOTERS = 20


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
        seen: dict[str, int] = {}
        which = [seen.setdefault(text, len(seen)) for text in self.texts()]
        return list(seen), np.array(which, dtype=np.intp)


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
    rows: Iterator[Row] = (row for row in header.below if row[1] and not _repeats(header, row[1]))
    sample = list(islice(rows, _SAMPLE_ROWS))
    for _ in range(_MOST_SUBHEADINGS if subheadings else 0):
        if sample and is_subheading(sample[0][1], sample[1:]):
            line, _ = sample.pop(0)
            notes.append(f"Line {line} describes the columns and was not read as data.")
    rows = _without_foot(chain(sample, rows), sample if footers else None, notes)
    lengths = Counter(len(cells) for _, cells in sample)
    usual_length = max(lengths, key=lambda length: (lengths[length], -length), default=0)
    columns, lines = _gather(_squared(rows, len(header.names), usual_length, notes), header.names)
    if not len(lines):
        raise Invalid(f"There are no rows below the column names on line {header.line}.")
    notes += [
        f"Column {position} has no name and was left out."
        for position, column in enumerate(columns, 1)
        if not column.name and column.joined.strip("\0 ")
    ]
    return Grid([column for column in columns if column.name], lines, header.sheet.separator, notes)


def _repeats(header: Header, cells: list[str]) -> bool:
    """Files that were joined end to end repeat their header."""
    return (
        cells[0].strip("\ufeff ") == header.names[0]
        and cells[-1].strip() == header.names[-1]
        and ([*map(tidy, cells)] == header.names)
    )


def _without_foot(rows: Iterator[Row], sample: list[Row] | None, notes: list[str]) -> Iterator[Row]:
    """Drop the empty rows at the end and, given a sample of the data, totals and notes."""
    # Each held row keeps the empty rows above it, which count only if data follows.
    held: deque[list[Row]] = deque()
    empty: list[Row] = []
    for count, row in enumerate(rows, 1):
        limits.enforce(count, limits.ROWS, "rows")
        if not any(row[1]):
            empty.append((row[0], []))
            continue
        held.append([*empty, row])
        empty = []
        if len(held) > _MOST_FOOTERS:
            yield from held.popleft()
    while held and sample is not None:
        line, cells = held[-1][-1]
        above = [*sample, *(rows[-1] for rows in held)]
        if not is_footer(cells, [row for row in above if row[0] < line]):
            break
        held.pop()
        if text := tidy(" ".join(cells)):
            notes.append(f"Line {line} is a total or a note and was not read as data: {text[:40]!r}.")
    yield from chain.from_iterable(held)


def _squared(rows: Iterator[Row], width: int, usual_length: int, notes: list[str]) -> Iterator[Row]:
    """Give each row the header's width. A long row has slipped sideways, even if its end is blank."""
    short: list[int] = []
    for line, cells in rows:
        if len(cells) > width:
            if len(cells) > usual_length or any(map(str.strip, cells[width:])):
                raise Invalid(
                    f"Line {line} has {len(cells)} cells, but there are {width} column names. "
                    "Put quotation marks around a value that contains the separator, or name every column."
                )
            del cells[width:]
        elif len(cells) < width:
            if cells and not short:
                short.append(line)
                notes.append(f"Rows that end early (the first is line {line}) were filled up with blanks.")
            cells += [""] * (width - len(cells))
        yield line, cells


def _gather(rows: Iterator[Row], names: list[str]) -> tuple[list[Column], NDArray[np.int32]]:
    pieces: list[list[Column]] = [[] for _ in names]
    lines = [np.empty(0, np.int32)]
    count = 0
    while batch := list(islice(rows, max(200, _CELLS_PER_BATCH // len(names)))):
        limits.enforce((count + len(batch)) * len(names), limits.CELLS, "cells (rows times columns)")
        lines.append(np.array([line for line, _ in batch], np.int32))
        cells = np.array([cells for _, cells in batch], dtype=object)
        for piece, texts, filled in zip(pieces, cells.T, cells.astype(bool).T, strict=True):
            if len(at := np.flatnonzero(filled)):
                piece.append(Column.of("", at + count, texts[at].tolist()))
        count += len(batch)
    columns = []
    for name, piece in zip(names, pieces, strict=True):
        filled_rows = np.concatenate([np.empty(0, np.int32), *(part.rows for part in piece)])
        columns.append(Column(name, filled_rows, "\0".join(part.joined for part in piece)))
        piece.clear()
    return columns, np.concatenate(lines)
