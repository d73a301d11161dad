"""A copy of all that the counts depend on, quick to take and to send to another process."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.ledger import Ledger
from hunchwork_shared.matrix import (
    ExampleRows,
    Selection,
    current_labels,
    current_selection,
    released_labels,
    released_selection,
)
from hunchwork_shared.study import Column, Study

Indices = NDArray[np.intp]


class Released(NamedTuple):
    """The part of a survey that public figures may reflect."""

    selection: Selection
    # Each released outcome, with its row, and the length of the ledger when it was released.
    outcomes: NDArray[np.float64]
    rows: Indices
    since: Indices


@dataclass(frozen=True)
class Inputs:
    position: int
    ledger: Ledger
    current: Selection
    # None in a panel.
    released: Released | None
    columns: list[Column]
    # The examples, which in a survey are the participants, and their rising rows.
    examples: list[str]
    rows: Indices
    labels: NDArray[np.float64]
    label_levels: range | None
    participants: int
    simulated_rows: list[int]
    # By question. None stands for the outcome.
    refused: Counter[str | None]

    @property
    def height(self) -> int:
        return int(self.rows.max(initial=-1)) + 1

    @classmethod
    def of(cls, study: Study) -> "Inputs":
        examples, rows = ExampleRows.of(study)
        return cls(
            position=study.position,
            ledger=study.ledger.copy(),
            current=current_selection(study),
            released=_released(study) if study.rules.kind == "survey" else None,
            columns=[replace(column) for column in study.columns.values()],
            examples=examples,
            rows=rows,
            labels=np.fromiter(current_labels(study).values(), float),
            label_levels=range(2) if study.rules.outcome.type == "yes_no" else None,
            participants=len(study.participants),
            simulated_rows=[each.row for each in study.roster.automated if each.simulated],
            refused=Counter(each.question for each in study.refused.values()),
        )


def _released(study: Study) -> Released:
    labels, participants, labelled_at = released_labels(study), study.participants, study.release.labelled_at
    return Released(
        released_selection(study),
        np.fromiter(labels.values(), float),
        _indices(participants[each].row for each in labels),
        _indices(labelled_at.get(each, 0) for each in labels),
    )


def _indices(numbers: Iterable[int]) -> Indices:
    return np.fromiter(numbers, np.intp)
