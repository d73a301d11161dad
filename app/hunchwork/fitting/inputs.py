"""Turns a table that was read from a file into what the engine is given."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median

import numpy as np
from msgspec import Struct

from hunchwork_modeler.engine.table import Answers, Table
from hunchwork_shared.consensus import agreed_label, default_tolerance
from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables import LongTable, WideTable


class Unlabelled(Struct, frozen=True):
    """An example whose votes gave no label. It is neither learned from nor predicted."""

    example: str
    votes: list[float]
    reason: str


@dataclass(frozen=True)
class Input:
    table: Table
    read: WideTable | LongTable
    unlabelled: list[Unlabelled]


def wide_input(read: WideTable) -> Input:
    _require_questions(read)
    # A row whose outcome was set aside is no target: nobody asked for it to be predicted.
    spoiled = [cell.row - 1 for cell in read.set_aside if cell.column is None]
    rows = np.delete(np.arange(len(read.outcomes)), spoiled)
    table = Table(
        examples=[str(row + 1) for row in rows.tolist()],
        questions=read.questions,
        labels=read.outcomes[rows],
        cells=read.values[rows] if spoiled else read.values,
        names=read.columns,
    )
    return Input(table, read, [])


def long_input(read: LongTable) -> Input:
    _require_questions(read)
    agreed = _agreed_labels(read)
    labels = np.full(len(read.examples), np.nan)
    is_kept = np.ones(len(read.examples), bool)
    unlabelled = []
    for example, label in agreed.items():
        if isinstance(label, Unlabelled):
            is_kept[example] = False
            unlabelled.append(label)
        else:
            labels[example] = label
    given = read.answers
    kept = is_kept[given.example]
    answers = Answers(
        example=(np.cumsum(is_kept) - 1)[given.example[kept]],
        question=given.question[kept],
        value=given.value[kept],
        participant=given.participant[kept],
        source=given.source[kept],
        participants=read.participants,
        sources=read.sources,
    )
    table = Table(
        examples=[read.examples[at] for at in np.flatnonzero(is_kept)],
        questions=read.questions,
        labels=labels[is_kept],
        cells=answers,
        names=read.columns,
    )
    return Input(table, read, unlabelled)


def _agreed_labels(read: LongTable) -> dict[int, float | Unlabelled]:
    """What came of each example that was voted on."""
    ballots: dict[int, list[float]] = defaultdict(list)
    for example, vote in zip(read.votes.example.tolist(), read.votes.value.tolist(), strict=True):
        ballots[example] += [] if np.isnan(vote) else [vote]
    # Sorted once, so that finding their quartiles for each example is cheap; a sample bounds that cost.
    middles = sorted(median(votes) for votes in ballots.values() if votes)
    middles = middles[:: 1 + len(middles) // 500]
    labels: dict[int, float | Unlabelled] = {}
    for example, votes in ballots.items():
        if not votes:
            labels[example] = Unlabelled(read.examples[example], votes, "Every vote was set aside.")
            continue
        tolerance = 0 if read.outcome_question.type == "yes_no" else default_tolerance(votes, middles)
        label = agreed_label(votes, tolerance)
        reason = f"The votes run from {min(votes):.15g} to {max(votes):.15g} and do not agree."
        labels[example] = Unlabelled(read.examples[example], votes, reason) if label is None else label
    return labels


def _require_questions(read: WideTable | LongTable) -> None:
    if not read.questions:
        raise Invalid(" ".join([f"The table has no question to predict {read.outcome!r} from.", *read.notes]))
