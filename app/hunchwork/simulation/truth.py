"""The table behind a simulation: what is true of each row, and which rows the study may never see."""

from dataclasses import dataclass

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_modeler.engine.copies import first_copies
from hunchwork_modeler.engine.extremes import label_limits
from hunchwork_shared.errors import Invalid
from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.questions import Question
from hunchwork_shared.tables.wide import WideTable

FEWEST_ROWS = 12
HELD_BACK_SHARE = 0.25
MOST_HELD_BACK = 1_000


@dataclass(frozen=True)
class Truth:
    """Only rows with an outcome. NaN is something that nobody knows."""

    outcome: Question
    outcomes: Floats
    questions: list[Question]
    values: Floats

    def __post_init__(self) -> None:
        if not self.questions:
            raise Invalid("The table has no column that could be asked as a question.")
        if (rows := len(self.outcomes)) < FEWEST_ROWS:
            raise Invalid(f"A simulation needs {FEWEST_ROWS} different rows with an outcome, not {rows}.")
        if self.outcomes.min() == self.outcomes.max():
            raise Invalid("Every row has the same outcome, so there is nothing to predict.")

    @classmethod
    def of(cls, table: WideTable) -> "Truth":
        """Copies of a row count once, or a held-back row could be one that the study has seen."""
        first = first_copies([str(row) for row in range(len(table.outcomes))], table.values, table.outcomes)
        rows = (first == np.arange(len(first))) & ~np.isnan(table.outcomes)
        return cls(table.outcome_question, table.outcomes[rows], table.questions, table.values[rows])

    @property
    def study_outcome(self) -> Outcome:
        return Outcome(name="the outcome", type="yes_no" if self.outcome.type == "yes_no" else "number")

    def split(self, seed: int) -> tuple[Indices, Indices]:
        """The rows that the study may use, and the rows held back from it, each in a random order."""
        order = np.random.default_rng(seed).permutation(len(self.outcomes))
        held_back = min(round(HELD_BACK_SHARE * len(order)), MOST_HELD_BACK)
        return order[held_back:], order[:held_back]


def tamed(values: Floats) -> Floats:
    """Each absurd value is moved to the nearest that is not, so that it cannot own a sum of squares."""
    return np.clip(values, *label_limits(values, is_trait=lambda _: False))


def size_within(asked: int | None, default: int, available: int, what: str) -> int:
    """A row is never used twice, since copies would flatter the score."""
    if asked is not None and asked > available:
        raise Invalid(f"This table can supply {available:,} {what}, not {asked:,}.")
    return asked or min(default, available)
