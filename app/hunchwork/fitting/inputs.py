"""Turns a table that was read from a file into what the engine is given."""

from dataclasses import dataclass, replace

import numpy as np

from hunchwork.fitting.votes import Unlabelled, Voters, agreed_labels
from hunchwork_modeler.engine.table import Answers, Table
from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables.long import LongTable
from hunchwork_shared.tables.wide import WideTable
from hunchwork_shared.text import some_of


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
    voters = Voters.of(read)
    agreed = agreed_labels(read, voters)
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
    if names := [read.participants[at] for at in np.flatnonzero(voters.distrusted)]:
        note = f"Votes were set aside from those who often disagree widely with the others: {some_of(names)}."
        read = replace(read, notes=[*read.notes, note])
    return Input(table, read, unlabelled)


def _require_questions(read: WideTable | LongTable) -> None:
    if not read.questions:
        raise Invalid(" ".join([f"The table has no question to predict {read.outcome!r} from.", *read.notes]))
