"""How often each question of a survey should be asked.

A question's promise is the strongest link to the outcome that its answers leave plausible. It starts
high and settles on the true strength as answers come in, so a question loses its place only on evidence.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.ledger import Ledger, by_column
from hunchwork_shared.matrix import ExampleRows, Selection, current_labels, current_selection
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Column, Study

Floats = NDArray[np.float64]

# A question keeps the highest weight until this many people with an outcome have replied to it.
TRIAL_REPLIES = 8
# The benefit of the doubt, in standard errors of a correlation.
OPTIMISM = 1.0
# A correlation is shrunk as if this many more answers had shown no link.
PRIOR_ANSWERS = 8
# Weight falls with this power of promise: one that is a fifth less promising is drawn 1/15 as often.
SHARPNESS = 12
# These pin a correlation to within 0.03. Older answers would cost time and change nothing.
LATEST_ANSWERS = 1_000
ALWAYS_SHOWN = 20
PEOPLE_PER_QUESTION_SHOWN = 2


@dataclass(frozen=True)
class Survey:
    """A copy of all that the routing depends on."""

    position: int
    ledger: Ledger
    counted: Selection
    rows: ExampleRows
    labels: dict[str, float]
    height: int
    width: int
    drawn: list[Column]

    @classmethod
    def of(cls, study: Study) -> "Survey":
        return cls(
            position=study.input_position,
            ledger=study.ledger.copy(),
            counted=current_selection(study),
            rows=ExampleRows.of(study),
            labels=current_labels(study),
            height=study.rows,
            width=len(study.columns),
            drawn=[replace(column) for column in study.open_columns() if not column.question.core],
        )

    def routing(self) -> Routing:
        cells, outcomes = self.counted.cells(self.ledger), np.full(self.height, np.nan)
        outcomes[self.rows.look_up(self.labels)] = list(self.labels.values())
        labelled = np.flatnonzero(~np.isnan(outcomes)[cells.rows])
        replies = by_column(labelled, cells.columns[labelled], self.width)
        promises = {
            column.index: _promise(column, cells.values[entries], outcomes[cells.rows[entries]])
            for column in self.drawn
            if len(entries := replies[column.index][-LATEST_ANSWERS:]) >= TRIAL_REPLIES
        }
        best = max(promises.values(), default=1.0)
        weights = {
            each.question.id: (promises.get(each.index, best) / best) ** SHARPNESS for each in self.drawn
        }
        people = int(np.count_nonzero(np.bincount(cells.rows)))
        shown = max(ALWAYS_SHOWN, people // PEOPLE_PER_QUESTION_SHOWN)
        most_per_person = shown if shown < len(self.drawn) else None
        return Routing(position=self.position, weights=weights, most_per_person=most_per_person)


def _promise(column: Column, replies: Floats, outcomes: Floats) -> float:
    answered = ~np.isnan(replies)
    answers = int(answered.sum())
    link = _link(replies[answered], outcomes[answered], is_choice=column.question.type == "choice")
    evidence = answers + PRIOR_ANSWERS
    plausible = link * answers / evidence + OPTIMISM / math.sqrt(evidence)
    # A skip costs as much of someone's patience as an answer, and explains none of the variance.
    return plausible * math.sqrt(evidence / (len(replies) + PRIOR_ANSWERS))


def _link(answers: Floats, outcomes: Floats, is_choice: bool) -> float:
    """The size of the rank correlation. On ranks, an absurd value is merely the largest."""
    outcome_ranks = _centred_ranks(outcomes)
    variation = float(outcome_ranks @ outcome_ranks)
    if not variation or answers.min() == answers.max():
        return 0.0
    if not is_choice:
        answer_ranks = _centred_ranks(answers)
        return abs(float(answer_ranks @ outcome_ranks)) / math.sqrt(np.sum(answer_ranks**2) * variation)
    _, option, counts = np.unique(answers, return_inverse=True, return_counts=True)
    explained = float(np.sum(np.bincount(option, outcome_ranks) ** 2 / counts)) / variation
    # Each option beyond the second explains this much by chance, which must not count in its favour.
    by_chance = (len(counts) - 2) / (len(answers) - 1)
    return math.sqrt(max(explained - by_chance, 0.0) / (1 - by_chance)) if len(counts) < len(answers) else 0.0


def _centred_ranks(values: Floats) -> Floats:
    """Equal values share their mean rank."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts + len(values)) / 2)[level]
