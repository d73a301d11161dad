"""A study's answers and labels as they count: without anyone whom the owner has excluded."""

from typing import NamedTuple

import numpy as np

from hunchwork_shared.ledger import NO_ENTRY, Cells
from hunchwork_shared.panel import Assignment
from hunchwork_shared.study import Study


class Matrix(NamedTuple):
    cells: Cells
    # By participant, or in a panel by example, in the order that they first arrived.
    labels: dict[str, float]


def current_matrix(study: Study) -> Matrix:
    """For the owner and for the services' own decisions."""
    if study.rules.kind == "survey":
        return _without_excluded(study, study.ledger.cells(), study.labels)
    panel = study.panel
    excluded = [
        task.entry for task in panel.tasks.values() if task.entry != NO_ENTRY and is_excluded(study, task)
    ]
    labels = {example: label for example, label in study.labels.items() if not panel.rows[example].retired}
    return Matrix(study.ledger.cells(without=excluded), labels)


def is_excluded(study: Study, task: Assignment) -> bool:
    """A task that was passed on keeps that status, whoever is excluded."""
    return task.status == "excluded" or task.participant in study.excluded


def released_matrix(study: Study) -> Matrix:
    """For figures that a survey's participants or the public will see."""
    until = np.zeros(len(study.columns), np.intp)
    until[list(study.release.until)] = list(study.release.until.values())
    return _without_excluded(study, study.ledger.cells(until=until), study.release.labels)


def _without_excluded(study: Study, cells: Cells, labels: dict[str, float]) -> Matrix:
    if not study.excluded:
        return Matrix(cells, dict(labels))
    kept = ~np.isin(cells.rows, [study.participants[each].row for each in study.excluded])
    return Matrix(
        Cells(cells.rows[kept], cells.columns[kept], cells.values[kept]),
        {each: label for each, label in labels.items() if each not in study.excluded},
    )
