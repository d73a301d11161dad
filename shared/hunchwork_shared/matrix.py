"""A study's answers and labels as they count: without anyone whom the owner has excluded."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.ledger import NO_ENTRY, Cells, Ledger
from hunchwork_shared.panel import Assignment
from hunchwork_shared.study import Study


class Matrix(NamedTuple):
    cells: Cells
    # By participant, or in a panel by example, in the order that they first arrived.
    labels: dict[str, float]


class Selection(NamedTuple):
    """Which of a ledger's entries count. It is quick to make, so applying it can be left to a job."""

    without_rows: Sequence[int] = ()
    without_entries: Sequence[int] = ()
    until: NDArray[np.intp] | None = None

    def cells(self, ledger: Ledger) -> Cells:
        cells = ledger.cells(self.until, self.without_entries)
        if not self.without_rows:
            return cells
        kept = ~np.isin(cells.rows, self.without_rows)
        return Cells(*(each[kept] for each in cells))  # type: ignore[arg-type]


class ExampleRows(NamedTuple):
    """Every example and its row in the ledger. It is quick to make, so looking up can be left to a job."""

    examples: list[str]
    rows: NDArray[np.intp]

    @classmethod
    def of(cls, study: Study) -> "ExampleRows":
        if study.rules.kind == "panel":
            return cls(list(study.panel.rows), np.arange(len(study.panel.rows)))
        return cls(
            list(study.participants), np.fromiter(map(attrgetter("row"), study.roster.everyone), np.intp)
        )

    def look_up(self, examples: Iterable[str]) -> NDArray[np.intp]:
        row_of = dict(zip(self.examples, self.rows.tolist(), strict=True))
        return np.fromiter(map(row_of.__getitem__, examples), np.intp)


def current_matrix(study: Study) -> Matrix:
    """For the owner and for the services' own decisions."""
    return Matrix(current_selection(study).cells(study.ledger), current_labels(study))


def current_selection(study: Study) -> Selection:
    if study.rules.kind == "survey":
        return Selection(without_rows=_excluded_rows(study))
    tasks = study.panel.tasks.values() if study.exclusions else ()
    excluded = [task.entry for task in tasks if task.entry != NO_ENTRY and is_excluded(study, task)]
    return Selection(without_entries=excluded)


def released_selection(study: Study) -> Selection:
    """For figures that a survey's participants or the public will see."""
    until = np.zeros(len(study.columns), np.intp)
    until[list(study.release.until)] = list(study.release.until.values())
    return Selection(without_rows=_excluded_rows(study), until=until)


def current_labels(study: Study) -> dict[str, float]:
    if study.rules.kind == "survey":
        return _without_excluded(study, study.labels)
    rows = study.panel.rows
    return {example: label for example, label in study.labels.items() if not rows[example].retired}


def released_labels(study: Study) -> dict[str, float]:
    return _without_excluded(study, study.release.labels)


def is_excluded(study: Study, task: Assignment) -> bool:
    """A task that was passed on keeps that status, whoever is excluded."""
    return task.status == "excluded" or task.participant in study.excluded


def _excluded_rows(study: Study) -> list[int]:
    return [study.participants[each].row for each in study.excluded]


def _without_excluded(study: Study, labels: dict[str, float]) -> dict[str, float]:
    kept = labels.copy()
    for each in study.excluded:
        kept.pop(each, None)
    return kept
