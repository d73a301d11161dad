"""A long table: a row for each answer, with its participant, example, question, value and source."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import Question
from hunchwork_shared.tables import limits, words
from hunchwork_shared.tables.codebook import read_codebook
from hunchwork_shared.tables.columns import ColumnReader, ReadColumn, SetAside
from hunchwork_shared.tables.grid import Column, Floats, Grid, Indices, naming, read_grid
from hunchwork_shared.text import some_of, tidy

_REQUIRED = ("participant", "example", "question", "value")


@dataclass(frozen=True)
class Rows:
    """Parallel arrays. All but `value` index the table's lists; a source of -1 is none."""

    participant: Indices
    example: Indices
    question: Indices
    value: Floats
    source: Indices


@dataclass(frozen=True)
class LongTable:
    outcome: str
    outcome_question: Question
    participants: list[str]
    examples: list[str]
    sources: list[str]
    questions: list[Question]
    columns: list[str]
    answers: Rows
    # The rows whose question is the outcome. A vote that was set aside has the value NaN.
    votes: Rows
    set_aside: list[SetAside]
    notes: list[str]


def read_long(
    path: Path,
    outcome: str | Sequence[str],
    codebook: Path | None = None,
    known: Sequence[Question] = (),
    *,
    outcome_bounds: tuple[float | None, float | None] = (None, None),
    sheet: str | None = None,
) -> LongTable:
    """Read answers and label votes. Of a participant's rows for one cell, the last counts."""
    wanted = [outcome] if isinstance(outcome, str) else outcome
    entries = read_codebook(codebook) if codebook else []
    with naming(path):
        grid = read_grid(path, _REQUIRED, sheet=sheet, footers=True)
        participants, participant = _names(grid, "participant")
        examples, example = _names(grid, "example")
        names, question = _names(grid, "question")
        sources, source = _names(grid, "source")
        limits.enforce(len(names), limits.COLUMNS, "questions")
        limits.enforce(len(names) * len(examples), limits.CELLS, "cells (examples times questions)")
        columns = _by_question(grid, names, participant, example, question)
        outcome_column = _outcome_among(columns, wanted)
        columns.remove(outcome_column)
        reader = ColumnReader(grid, outcome_column, columns, entries, known)
        votes = reader.read_outcome(outcome_bounds)
        questions = reader.read_questions()

    def rows_of(read: list[ReadColumn], also: Sequence[int] = ()) -> Rows:
        index, value = np.full(len(question), -1), np.full(len(question), np.nan)
        for at, each in enumerate(read):
            index[each.column.rows], value[each.column.rows] = at, each.values
        kept = ~np.isnan(value)
        kept[list(also)] = True
        return Rows(participant[kept], example[kept], index[kept], value[kept], source[kept])

    return LongTable(
        outcome=outcome_column.name,
        outcome_question=votes.question,
        participants=participants,
        examples=examples,
        sources=sources,
        questions=[each.question for each in questions],
        columns=[each.column.name for each in questions],
        answers=rows_of(questions),
        votes=rows_of([votes], [cell.row - 1 for cell in reader.set_aside if cell.column is None]),
        set_aside=reader.set_aside,
        notes=reader.notes,
    )


def _column(grid: Grid, name: str) -> Column:
    if column := grid.find([name]):
        return column
    if name not in _REQUIRED:
        return Column.of(name, np.empty(0, np.intp), [])
    raise Invalid(
        f"No column is named {name!r}. A long table needs {', '.join(_REQUIRED)}, "
        f"and this one has {some_of([column.name for column in grid.columns])}."
    )


def _names(grid: Grid, heading: str) -> tuple[list[str], Indices]:
    """The different names in a column, and for each row the index of its name, or -1."""
    column = _column(grid, heading)
    texts, which = column.distinct()
    index_of: dict[str, int] = {}
    names: list[str] = []
    indices, respelled = [], []
    for text in texts:
        key, name = words.key(text), tidy(text)
        if not key or (heading == "source" and key in words.BLANK):
            indices.append(-1)
            continue
        indices.append(index_of.setdefault(key, len(names)))
        if indices[-1] == len(names):
            names.append(name)
        elif name != names[indices[-1]]:
            respelled.append(name)
    if respelled:
        grid.notes.append(f"Taken as other spellings of an earlier {heading}: {some_of(respelled)}.")
    index = np.full(len(grid.lines), -1)
    index[column.rows] = np.array(indices, np.intp)[which]
    return names, index


def _by_question(
    grid: Grid, names: list[str], participant: Indices, example: Indices, question: Indices
) -> list[Column]:
    """Split the values into a column for each question."""
    value = _column(grid, "value")
    texts, which = value.distinct()
    rows = value.rows.astype(np.intp)
    keys = (participant[rows], example[rows], question[rows])
    for heading, indices in zip(_REQUIRED, keys, strict=False):
        for at in np.flatnonzero(indices < 0):
            if words.key(texts[which[at]]) not in words.BLANK:
                raise Invalid(
                    f"Line {grid.lines[rows[at]]} has the value {texts[which[at]][:40]!r} but no {heading}. "
                    "Fill it in, or delete the row."
                )
    order = np.lexsort(keys)
    order = order[(np.min(keys, axis=0) >= 0)[order]]
    is_last = np.ones(len(order), bool)
    is_last[:-1] = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
    if not is_last.all():
        replaced = rows[order[~is_last]]
        grid.notes.append(
            "Where a participant answered the same thing again, the last answer counts: "
            f"{len(replaced):,} replaced, the first on line {grid.lines[replaced.min()]}."
        )
    order = order[is_last]
    ends = np.searchsorted(keys[2][order], range(1, len(names)))
    groups = map(np.sort, np.split(order, ends))
    return [
        Column.of(name, rows[group], [texts[at] for at in which[group].tolist()])
        for name, group in zip(names, groups, strict=False)
    ]


def _outcome_among(columns: list[Column], wanted: Sequence[str]) -> Column:
    by_key = {words.key(column.name): column for column in columns}
    for name in wanted:
        if words.key(name) in by_key:
            return by_key[words.key(name)]
    raise Invalid(
        f"No row has {' or '.join(map(repr, wanted))} as its question, so there are no label votes. "
        f"The questions are {some_of([column.name for column in columns]) or 'blank'}."
    )
