"""Reads columns of text as an outcome and questions: the part that wide and long tables share."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import (
    MAX_OPTIONS,
    MAX_TEXT_LENGTH,
    QUESTION_ID,
    Question,
    id_from_text,
)
from hunchwork_shared.tables import limits, words
from hunchwork_shared.tables.answers import read_answers
from hunchwork_shared.tables.cells import Cells, sort_cells
from hunchwork_shared.tables.codebook import Entry, match_entries
from hunchwork_shared.tables.decimal_marks import DecimalMarks
from hunchwork_shared.tables.grid import Column, Floats, Grid
from hunchwork_shared.tables.inference import infer_options, infer_scale, infer_type
from hunchwork_shared.text import some_of, tidy


class SetAside(msgspec.Struct, frozen=True, kw_only=True):
    """A cell that was read as a blank, and why."""

    row: int  # the data row, counted from 1
    line: int
    column: int | None  # an index into the table's questions; None for the outcome
    name: str
    value: str  # as it was written
    number: float | None
    reason: str


@dataclass(frozen=True)
class ReadColumn:
    question: Question
    column: Column
    # One for each of the column's filled cells; NaN for a blank or a cell set aside.
    values: Floats


class ColumnReader:
    """Reads the outcome, then the questions, collecting `notes` and `set_aside` on the way."""

    def __init__(
        self,
        grid: Grid,
        outcome: Column,
        columns: Sequence[Column],
        entries: Sequence[Entry],
        known: Sequence[Question],
    ) -> None:
        self.notes = list(grid.notes)
        self.set_aside: list[SetAside] = []
        self._lines = grid.lines
        self._marks = DecimalMarks(grid, [outcome, *columns], self.notes)
        self._remarks: dict[str, list[str]] = defaultdict(list)
        self._has_codebook = bool(entries)
        names = [column.name for column in columns]
        self._declared = list(zip(columns, match_entries(names, entries, known), strict=True))
        self._ids = {question.id for question in known}
        self._outcome = outcome, match_entries([outcome.name], entries, ())[0]
        present = {words.key(name) for name in (outcome.name, *names)}
        wanted = [entry.name for entry in entries if entry.type != "ignore"]
        if absent := [name for name in wanted if words.key(name) not in present]:
            self.notes.append(f"In the codebook but not in the table: {some_of(absent)}.")

    def read_outcome(self, bounds: tuple[float | None, float | None]) -> ReadColumn:
        column, entry = self._outcome
        if bounds != (None, None):
            entry = replace(entry, type="number", min=bounds[0], max=bounds[1])
        cells = self._sort(column, entry)
        # The outcome is asked for by name, so it is never mistaken for an identifier.
        kind = entry.type or infer_type(replace(cells, column=replace(column, name="outcome")))
        if kind not in ("yes_no", "likert", "number"):
            written = cells.word_counts()
            if written.total() > cells.number_count():
                raise Invalid(
                    f"The outcome {column.name!r} must be a number, or yes and no, "
                    f"but it holds {some_of([*written], 4)}."
                )
            kind = "number"
        if kind == "likert" and not entry.codes:
            entry = replace(entry, codes=tuple(infer_scale([cells])))
        return self._read(cells, replace(entry, type=kind), None)

    def read_questions(self) -> list[ReadColumn]:
        read: list[ReadColumn] = []
        for column, declared in self._declared:
            cells = self._sort(column, declared)
            if entry := declared if declared.known else self._completed(cells, declared):
                read.append(self._read(cells, entry, len(read)))
        self.notes += [remark.format(some_of(names)) for remark, names in self._remarks.items()]
        self.set_aside.sort(key=lambda cell: cell.row)
        return read

    def _sort(self, column: Column, entry: Entry) -> Cells:
        return sort_cells(column, self._marks.of(column), entry.unit)

    def _completed(self, cells: Cells, entry: Entry) -> Entry | None:
        """The entry with its gaps filled from the cells, or None for a column that is left out."""
        name = cells.column.name
        kind = entry.type or infer_type(cells)
        if kind == "choice" and not entry.options:
            entry = replace(entry, options=infer_options(cells))
            kind = "as all alike" if len(entry.options) < 2 else kind
        if kind not in ("yes_no", "likert", "number", "choice"):
            remark = f"Left out {'as the codebook asks' if kind == 'ignore' else kind}: {{}}."
            if kind in ("as identifiers", "as dates", "as free text"):
                remark += " To keep one, give it a type in a codebook."
            self._remarks[remark].append(name)
            return None
        if kind == "likert" and not entry.codes:
            codes = self._scale if entry.type else infer_scale([cells])
            entry = replace(entry, codes=tuple(codes))
            written = "" if codes[0] else f", written as 0 to {codes[-1]}"
            self._remarks[f"Read as Likert answers from 1 to {len(codes)}{written}: {{}}."].append(name)
        elif kind == "choice" and not entry.type:
            self._remarks["Read as a choice among options: {}."].append(name)
        if self._has_codebook and not entry.name:
            self._remarks["Not in the codebook, so the type was inferred: {}."].append(name)
        return replace(entry, type=kind)

    @cached_property
    def _scale(self) -> range:
        """One scale for the codebook's Likert questions that state none: a survey seldom mixes two."""
        return infer_scale(
            self._sort(column, entry)
            for column, entry in self._declared
            if entry.type == "likert" and not entry.codes and not entry.known
        )

    def _question(self, cells: Cells, entry: Entry) -> Question:
        name, kind = cells.column.name, entry.type
        if kind == "choice" and len(entry.options) > MAX_OPTIONS:
            raise Invalid(
                f"Column {name!r} has {len(entry.options):,} options; the limit is {MAX_OPTIONS}. "
                "Group them, or give it the type ignore in the codebook."
            )
        by_type: dict[str | None, dict[str, Any]] = {
            "number": {"min": entry.min, "max": entry.max, "unit": entry.unit or cells.unit},
            "likert": {"scale": len(entry.codes)},
            "choice": {"options": entry.options},
        }
        text = (entry.text or name)[:MAX_TEXT_LENGTH]
        fields = {"id": self._new_id(name), "text": text, "type": kind, "core": entry.core}
        try:
            return msgspec.convert(fields | by_type.get(kind, {}), Question)
        except msgspec.ValidationError as error:
            raise Invalid(f"Column {name!r} cannot be a question: {error}. Correct the codebook.") from error

    def _new_id(self, name: str) -> str:
        candidate = name if QUESTION_ID.match(name) else id_from_text(name)
        while candidate in self._ids:
            candidate = id_from_text(candidate)
        self._ids.add(candidate)
        return candidate

    def _read(self, cells: Cells, entry: Entry, index: int | None) -> ReadColumn:
        column = cells.column
        question = entry.known or self._question(cells, entry)
        if question.type == "number":
            self._marks.confirm(column)
        values, reasons = read_answers(cells, question, entry.codes)
        refused = np.flatnonzero(np.isin(cells.which, list(reasons)))
        limits.enforce(
            len(self.set_aside) + len(refused),
            limits.SET_ASIDE,
            f"cells that are no valid answer, and column {column.name!r} passes it",
        )
        for row, at in zip(column.rows[refused].tolist(), cells.which[refused].tolist(), strict=True):
            number = float(cells.numbers[at])
            self.set_aside.append(
                SetAside(
                    row=row + 1,
                    line=int(self._lines[row]),
                    column=index,
                    name=column.name,
                    value=tidy(cells.texts[at])[:100],
                    number=None if math.isnan(number) else number,
                    reason=reasons[at],
                )
            )
        return ReadColumn(question, column, values[cells.which])
