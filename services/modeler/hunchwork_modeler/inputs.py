"""A copy of all that a fit depends on, quick to take and to send to another process."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_modeler.engine.table import Answers, Table
from hunchwork_shared.codec import encode
from hunchwork_shared.events import OWNER
from hunchwork_shared.ledger import Cells
from hunchwork_shared.matrix import Matrix, current_matrix, released_matrix
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.study import Column, Study


@dataclass(frozen=True)
class Inputs:
    study: str
    position: int
    last_input: str
    settings: ModelSettings
    columns: list[Column]
    cells: Cells
    # In a panel, who gave each of the cells' answers and what they cited.
    citations: list[tuple[str, str | None]] | None
    # Examples in the order that their labels arrived, then targets; and their rows in the ledger.
    examples: list[str]
    rows: Indices
    labels: Floats

    @classmethod
    def of(cls, study: Study, matrix: Matrix | None = None, agents: bool = True) -> "Inputs":
        """By default, of all that counts now."""
        cells, labels = matrix or current_matrix(study)
        left_out = set() if agents else {each.id for each in study.participants.values() if each.agent}
        examples, citations = [each for each in labels if each not in left_out], None
        if study.rules.kind == "panel":
            examples += [target.id for target in study.panel.targets()]
            rows = [study.panel.rows[each].index for each in examples]
            cells, citations = _cited_cells(study, left_out)
        else:
            rows = [study.participants[each].row for each in examples]
        return cls(
            study=study.id,
            position=study.input_position,
            last_input=study.last_input,
            settings=study.rules.model,
            columns=[replace(column) for column in study.open_columns()],
            cells=cells,
            citations=citations,
            examples=examples,
            rows=np.array(rows, np.intp),
            labels=np.array([labels.get(each, np.nan) for each in examples], float),
        )

    def fingerprint(self) -> str:
        """The same for two inputs of a survey that give the same result."""
        described = [
            self.settings,
            self.examples,
            [(each.question, each.origin, each.dominance) for each in self.columns],
        ]
        fingerprint = hashlib.sha256(encode(described))
        for numbers in (self.labels, self.table.cells):
            fingerprint.update(np.ascontiguousarray(numbers).data)
        return fingerprint.hexdigest()

    @cached_property
    def table(self) -> Table:
        columns = self.columns
        return Table(
            examples=self.examples,
            questions=[column.question for column in columns],
            labels=self.labels,
            cells=self._table_cells(),
            proposed=frozenset(each.question.id for each in columns if each.origin == "crowd"),
            approved=frozenset(each.question.id for each in columns if each.dominance == "approved"),
            awaiting=frozenset(each.question.id for each in columns if each.dominance == "flagged"),
        )

    def _table_cells(self) -> Floats | Answers:
        rows = _places(self.cells.rows, self.rows)
        columns = _places(self.cells.columns, np.array([each.index for each in self.columns], np.intp))
        kept = (rows >= 0) & (columns >= 0) & ~np.isnan(self.cells.values)
        rows, columns, values = rows[kept], columns[kept], self.cells.values[kept]
        if self.citations is None:
            matrix = np.full((len(self.examples), len(self.columns)), np.nan)
            matrix[rows, columns] = values
            return matrix
        cited = [self.citations[index] for index in np.flatnonzero(kept)]
        participants, participant = _coded([who for who, _ in cited])
        sources, source = _coded([what for _, what in cited])
        return Answers(rows, columns, values, participant, source, participants, sources)


@dataclass(frozen=True)
class Views:
    """The tables that one cycle publishes results for."""

    current: Inputs
    # What a survey's participants may be shown.
    released: Inputs | None
    without_agents: Inputs | None

    @classmethod
    def of(cls, study: Study) -> "Views":
        has_agents = study.rules.takes_agents and any(each.agent for each in study.participants.values())
        return cls(
            Inputs.of(study),
            Inputs.of(study, released_matrix(study)) if study.rules.kind == "survey" else None,
            Inputs.of(study, agents=False) if has_agents else None,
        )


def _cited_cells(study: Study, left_out: set[str]) -> tuple[Cells, list[tuple[str, str | None]]]:
    citations: dict[int, tuple[str, str | None]] = {
        entry: (OWNER, None) for row in study.panel.rows.values() for entry in row.given.values()
    }
    for task in study.panel.tasks.values():
        if task.kind == "answer" and task.status == "done" and task.participant not in left_out:
            # Agents of one model make the same mistakes, so they are one source whatever they cite.
            agent = study.participants[task.participant].agent
            citations[task.entry] = task.participant, f"agent {agent}" if agent else task.source
    return study.ledger.take(np.fromiter(citations, np.intp, len(citations))), list(citations.values())


def _places(indices: NDArray[np.int32], chosen: Indices) -> Indices:
    """The place of each index among the chosen ones, or -1."""
    places = np.full(max(indices.max(initial=0), chosen.max(initial=0)) + 1, -1, np.intp)
    places[chosen] = np.arange(len(chosen))
    return places[indices]


def _coded(names: Sequence[str | None]) -> tuple[list[str], Indices]:
    """The different names, and each one's place among them; -1 for None."""
    places = {name: place for place, name in enumerate(filter(None, dict.fromkeys(names)))}
    return list(places), np.array([places.get(name or "", -1) for name in names], np.intp)
