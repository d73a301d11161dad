"""A wide table: a row for each example, and a column for the outcome and for each question."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hunchwork_shared.questions import Question
from hunchwork_shared.tables.codebook import read_codebook
from hunchwork_shared.tables.columns import ColumnReader, SetAside
from hunchwork_shared.tables.grid import Column, Floats, Grid, naming, read_grid
from hunchwork_shared.tables.words import key


@dataclass(frozen=True)
class WideTable:
    outcome: str
    # The outcome's type, unit and bounds.
    outcome_question: Question
    # One for each data row. NaN is a blank, or a cell that was set aside.
    outcomes: Floats
    questions: list[Question]
    columns: list[str]
    values: Floats
    set_aside: list[SetAside]
    notes: list[str]
    # Every column as text, also those that are no question.
    grid: Grid


def read_wide(
    path: Path,
    outcome: str | Sequence[str],
    codebook: Path | None = None,
    known: Sequence[Question] = (),
    *,
    outcome_bounds: tuple[float | None, float | None] = (None, None),
    sheet: str | None = None,
    not_questions: Sequence[str] = (),
) -> WideTable:
    """Read a table whose outcome column has the given name, or the first of the names that it has.

    Known questions are matched to columns by id or by text, and overrule the codebook.
    The columns named in `not_questions` are left to the caller, without a note.
    """
    names = [outcome] if isinstance(outcome, str) else outcome
    entries = read_codebook(codebook) if codebook else []
    entries = [entry for entry in entries if key(entry.name) not in not_questions]
    with naming(path):
        grid = read_grid(path, names, sheet=sheet, subheadings=True, footers=True)
        outcome_column = grid.find(names)
        assert outcome_column is not None
        others = [each for each in grid.columns if each is not outcome_column]
        others = _named_apart([each for each in others if key(each.name) not in not_questions], grid.notes)
        reader = ColumnReader(grid, outcome_column, others, entries, known)
        labels = reader.read_outcome(outcome_bounds)
        questions = reader.read_questions()
    outcomes = np.full(len(grid.lines), np.nan)
    outcomes[outcome_column.rows] = labels.values
    values = np.full((len(grid.lines), len(questions)), np.nan)
    for at, each in enumerate(questions):
        values[each.column.rows, at] = each.values
    return WideTable(
        outcome=outcome_column.name,
        outcome_question=labels.question,
        outcomes=outcomes,
        questions=[each.question for each in questions],
        columns=[each.column.name for each in questions],
        values=values,
        set_aside=reader.set_aside,
        notes=reader.notes,
        grid=grid,
    )


def _named_apart(columns: list[Column], notes: list[str]) -> list[Column]:
    taken = {column.name for column in columns}
    copies: dict[str, int] = {}
    renamed = []
    for column in columns:
        name = column.name
        while column.name in copies and name in taken:
            copies[column.name] += 1
            name = f"{column.name} ({copies[column.name]})"
        if name != column.name:
            notes.append(f"Another column is also named {column.name!r}; it is called {name!r} here.")
        copies.setdefault(column.name, 1)
        renamed.append(replace(column, name=name))
    return renamed
