"""A copy of all that a fit depends on, quick to take and to send to another process."""

import hashlib
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_modeler.engine.table import Answers, Table
from hunchwork_shared.codec import encode
from hunchwork_shared.events import OWNER
from hunchwork_shared.ledger import NO_COLUMN, Ledger
from hunchwork_shared.matrix import (
    ExampleRows,
    Selection,
    current_labels,
    current_selection,
    released_labels,
    released_selection,
)
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.study import Column, Study
from hunchwork_shared.task_table import NO_SOURCE


class Citations(NamedTuple):
    """A panel's answers as ledger entries, with who gave each and what they cited."""

    entries: Indices
    people: Indices
    sources: Indices
    # By the numbers in `people` and `sources`.
    person_names: dict[int, str]
    source_names: dict[int, str]

    @classmethod
    def of(cls, study: Study, agents: bool) -> "Citations":
        tasks, numbers = study.panel.task_table.copy(), study.panel.task_table.sources.copy()
        counted = tasks.having("done") & (tasks.columns != NO_COLUMN)
        # Agents of one model make the same mistakes, so they are one source whatever they cite.
        agent_sources = np.full(study.rows, NO_SOURCE)
        for each in study.roster.automated:
            if each.agent:
                agent_sources[each.row] = numbers.setdefault(f"agent {each.agent}", len(numbers))
        by_agent = agent_sources[tasks.people] != NO_SOURCE
        sources = np.where(by_agent, agent_sources[tasks.people], tasks.sources)
        if not agents:
            counted &= ~by_agent
        given = np.fromiter(
            chain.from_iterable(row.given.values() for row in study.panel.rows.values()), np.intp
        )
        owner = study.rows
        return cls(
            np.append(given, tasks.entries[counted]),
            np.append(np.full(len(given), owner), tasks.people[counted]),
            np.append(np.full(len(given), NO_SOURCE), sources[counted]),
            {owner: OWNER} | {each.row: each.id for each in study.participants.values()},
            {number: source for source, number in numbers.items()},
        )


@dataclass(frozen=True)
class Inputs:
    study: str
    position: int
    last_input: str
    settings: ModelSettings
    columns: list[Column]
    ledger: Ledger
    # The entries that count, in a survey or in a panel.
    counted: Selection | Citations
    rows: ExampleRows
    # In the order that they arrived.
    labels: dict[str, float]
    targets: list[str]

    @classmethod
    def of(cls, study: Study) -> "Inputs":
        """Of all that counts now."""
        is_survey = study.rules.kind == "survey"
        return cls(
            study=study.id,
            position=study.input_position,
            last_input=study.last_input,
            settings=study.rules.model,
            columns=[replace(column) for column in study.open_columns()],
            ledger=study.ledger.copy(),
            counted=current_selection(study) if is_survey else Citations.of(study, agents=True),
            rows=ExampleRows.of(study),
            labels=current_labels(study),
            targets=[target.id for target in study.panel.targets()],
        )

    def fingerprint(self) -> str:
        """Two inputs of a survey that have the same one give the same result."""
        columns = [(each.question, each.origin, each.dominance) for each in self.columns]
        fingerprint = hashlib.sha256(encode([self.settings, self.labels, columns]))
        fingerprint.update(np.asarray(self._cells()).ravel().data)
        return fingerprint.hexdigest()

    @property
    def table(self) -> Table:
        """Made afresh each time: a large survey's is too large to keep beside another."""
        columns = self.columns
        return Table(
            examples=[*self.labels, *self.targets],
            questions=[column.question for column in columns],
            labels=np.array([*self.labels.values(), *[np.nan] * len(self.targets)], float),
            cells=self._cells(),
            proposed=frozenset(each.question.id for each in columns if each.origin == "crowd"),
            approved=frozenset(each.question.id for each in columns if each.dominance == "approved"),
            awaiting=frozenset(each.question.id for each in columns if each.dominance == "flagged"),
        )

    def _cells(self) -> Floats | Answers:
        counted, ledger = self.counted, self.ledger
        cells = counted.cells(ledger) if isinstance(counted, Selection) else ledger.take(counted.entries)
        chosen = self.rows.look_up([*self.labels, *self.targets])
        rows = _places(cells.rows, chosen)
        columns = _places(cells.columns, np.array([each.index for each in self.columns], np.intp))
        kept = (rows >= 0) & (columns >= 0) & ~np.isnan(cells.values)
        rows, columns, values = rows[kept], columns[kept], cells.values[kept]
        if isinstance(counted, Selection):
            matrix = np.full((len(chosen), len(self.columns)), np.nan)
            matrix[rows, columns] = values
            return matrix
        participants, participant = _renumbered(counted.people[kept], counted.person_names)
        sources, source = _renumbered(counted.sources[kept], counted.source_names)
        return Answers(rows, columns, values, participant, source, participants, sources)


@dataclass(frozen=True)
class Views:
    """The tables that one cycle publishes results for. They share one copy of the ledger."""

    current: Inputs
    # What a survey's participants may be shown.
    released: Inputs | None
    without_agents: Inputs | None

    @classmethod
    def of(cls, study: Study) -> "Views":
        current = Inputs.of(study)
        released = without_agents = None
        if is_survey := study.rules.kind == "survey":
            released = replace(current, counted=released_selection(study), labels=released_labels(study))
        if study.rules.takes_agents and (
            agents := {each.id for each in study.roster.automated if each.agent}
        ):
            without_agents = (
                replace(
                    current, labels={key: label for key, label in current.labels.items() if key not in agents}
                )
                if is_survey
                else replace(current, counted=Citations.of(study, agents=False))
            )
        return cls(current, released, without_agents)


def _places(indices: NDArray[np.int32] | Indices, chosen: Indices) -> Indices:
    """The place of each index among the chosen ones, or -1, as it is for an index of -1."""
    places = np.full(max(indices.max(initial=0), chosen.max(initial=0)) + 2, -1, np.intp)
    places[chosen] = np.arange(len(chosen))
    return places[indices]


def _renumbered(numbers: Indices, names: dict[int, str]) -> tuple[list[str], Indices]:
    """The names in the order that they first appear, and each number's place among them."""
    appearing = [number for number in dict.fromkeys(numbers.tolist()) if number in names]
    return [names[number] for number in appearing], _places(numbers, np.array(appearing, np.intp))
