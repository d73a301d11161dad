"""From the label votes of a long table to its labels.

A live panel puts a disputed label to more people. A file cannot, so one liar among three voters would
cost the example. Instead each voter is judged by their agreement with the others throughout the file,
and never by how well the labels can be predicted.
"""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median

import numpy as np
from msgspec import Struct

from hunchwork_modeler.engine.agreement import Agreement, discordant
from hunchwork_modeler.engine.arrays import Mask
from hunchwork_modeler.engine.cells import Opinions, choices
from hunchwork_modeler.engine.table import Answers
from hunchwork_shared.consensus import agreed_label, default_tolerance
from hunchwork_shared.tables.long import LongTable, Rows

# Someone whose agreement with the others earns less weight than this cannot block a label.
DOUBTED_WEIGHT = 0.25


class Unlabelled(Struct, frozen=True):
    """An example whose votes gave no label. It is neither learned from nor predicted."""

    example: str
    votes: list[float]
    reason: str


@dataclass(frozen=True)
class Voters:
    """For each participant. The votes of the distrusted never count, nor the doubted's in a dispute."""

    distrusted: Mask
    doubted: Mask

    @classmethod
    def of(cls, read: LongTable) -> "Voters":
        agreements = (
            _agreement(read, read.answers, choices(read.questions)),
            _agreement(read, read.votes, choices([read.outcome_question])),
        )
        cast = np.bincount(read.votes.participant, minlength=len(read.participants))
        distrusted = np.any([discordant(each.overall, each.usual) for each in agreements], axis=0)
        # Those who gave most of the votes are the standard: too few are left to judge them by.
        distrusted &= (cast > 0) & (2 * cast[distrusted].sum() < cast.sum())
        return cls(distrusted, np.any([each.weight < DOUBTED_WEIGHT for each in agreements], axis=0))


def _agreement(read: LongTable, rows: Rows, categorical: Mask) -> Agreement:
    answers = Answers(
        rows.example,
        rows.question,
        rows.value,
        rows.participant,
        rows.source,
        read.participants,
        read.sources,
    )
    opinions = Opinions(answers, np.isfinite(rows.value), len(read.examples), categorical)
    return Agreement(opinions, np.ones(len(read.examples), bool))


def agreed_labels(read: LongTable, voters: Voters) -> dict[int, float | Unlabelled]:
    """What came of each example that was voted on."""
    ballots: dict[int, dict[int, float]] = defaultdict(dict)
    given = read.votes
    for example, voter, vote in zip(
        given.example.tolist(), given.participant.tolist(), given.value.tolist(), strict=True
    ):
        ballots[example] |= {} if np.isnan(vote) or voters.distrusted[voter] else {voter: vote}
    # Sorted once, so that finding their quartiles for each example is cheap; a sample bounds that cost.
    middles = sorted(median(ballot.values()) for ballot in ballots.values() if ballot)
    middles = middles[:: 1 + len(middles) // 500]
    labels: dict[int, float | Unlabelled] = {}
    for example, ballot in ballots.items():
        if not (votes := [*ballot.values()]):
            labels[example] = Unlabelled(read.examples[example], votes, "Every vote was set aside.")
            continue
        tolerance = 0 if read.outcome_question.type == "yes_no" else default_tolerance(votes, middles)
        label = agreed_label(votes, tolerance)
        if label is None and (sound := [vote for voter, vote in ballot.items() if not voters.doubted[voter]]):
            label = agreed_label(sound, tolerance)
        reason = f"The votes run from {min(votes):.15g} to {max(votes):.15g} and do not agree."
        labels[example] = Unlabelled(read.examples[example], votes, reason) if label is None else label
    return labels
