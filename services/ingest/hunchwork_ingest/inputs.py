"""A copy of all that the counts depend on, quick to take and to send to another process."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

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


@dataclass(frozen=True)
class Released:
    """The part of a survey that public figures may reflect."""

    selection: Selection
    participants: ExampleRows
    labels: dict[str, float]
    labelled_at: dict[str, int]

    @cached_property
    def rows(self) -> Indices:
        """Of the released outcomes."""
        return self.participants.look_up(self.labels)

    @property
    def outcomes(self) -> NDArray[np.float64]:
        return np.fromiter(self.labels.values(), float)

    @property
    def since(self) -> Indices:
        """The length of the ledger when each outcome was released."""
        return np.fromiter((self.labelled_at.get(each, 0) for each in self.labels), np.intp)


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
        examples, rows = example_rows = ExampleRows.of(study)
        return cls(
            position=study.position,
            ledger=study.ledger.copy(),
            current=current_selection(study),
            released=_released(study, example_rows) if study.rules.kind == "survey" else None,
            columns=[replace(column) for column in study.columns.values()],
            examples=examples,
            rows=rows,
            labels=np.fromiter(current_labels(study).values(), float),
            label_levels=range(2) if study.rules.outcome.type == "yes_no" else None,
            participants=len(study.participants),
            simulated_rows=[each.row for each in study.roster.automated if each.simulated],
            refused=Counter(each.question for each in study.refused.values()),
        )


def _released(study: Study, participants: ExampleRows) -> Released:
    labelled_at = study.release.labelled_at.copy()
    return Released(released_selection(study), participants, released_labels(study), labelled_at)
