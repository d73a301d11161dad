"""Decisions about work already handed out: expiries, the count of votes, and giving up on an item."""

from collections.abc import Collection, Iterator
from statistics import median

import numpy as np
from numpy.typing import NDArray

from hunchwork_scheduler.panel.crew import Crew
from hunchwork_shared.authors import Author
from hunchwork_shared.consensus import agreed_label, default_tolerance
from hunchwork_shared.errors import Invalid
from hunchwork_shared.events import (
    Event,
    LabelAgreed,
    QuestionUnanswerable,
    Retirement,
    RoundDiscarded,
    TaskExpired,
)
from hunchwork_shared.ledger import NO_COLUMN
from hunchwork_shared.panel import Row, Slot
from hunchwork_shared.study import Study
from hunchwork_shared.task_table import Tasks

# A round that disagrees grows, so that its outliers can be outvoted, before it is discarded.
ROUND_SIZES = (3, 5, 7)
VOTERS = ROUND_SIZES[0]
MOST_ROUNDS = 3
# An item without a single answer retires once this many different people did not know.
ENOUGH_DONT_KNOWS = 4
# One blank cell may be the example's fault or the question's, so either needs this many to be blamed.
FEWEST_CELLS = 3


def expiries(study: Study, author: Author) -> list[Event]:
    return [
        TaskExpired(**author.envelope(f"expiry:{task.id}"), task=task.id)
        for task in study.panel.held()
        if task.expires_ms <= author.time_ms
    ]


def votes_wanted(row: Row) -> int:
    cast = row.rounds[-1].statuses["done"]
    return next((size for size in ROUND_SIZES if size > cast), cast)


def vote_counts(study: Study, crew: Crew, author: Author) -> Iterator[Event]:
    for row in _unlabelled(study):
        example, number, slot = row.example.id, len(row.rounds) - 1, row.rounds[-1]
        if slot.statuses["held"] or slot.statuses["done"] < VOTERS:
            continue
        envelope = author.envelope(f"count:{example}.{number}")
        barred = {study.panel.author_of(example), *slot.asked()}
        if (label := _label(study, slot)) is not None:
            yield LabelAgreed(**envelope, example=example, round=number, value=label)
        elif slot.statuses["done"] >= ROUND_SIZES[-1] or all(member.id in barred for member in crew.members):
            yield RoundDiscarded(**envelope, example=example, round=number)


def _votes(study: Study, slot: Slot) -> list[float]:
    return [study.ledger.values[task.entry] for task in slot.tasks if task.status == "done"]


def _label(study: Study, slot: Slot) -> float | None:
    rules, votes = study.rules, _votes(study, slot)
    tolerance = 0 if rules.outcome.type == "yes_no" else rules.panel.label_spread
    if tolerance is None:
        # Examples still being voted on also show the scale, so that it is known from the first round.
        coming = [median(cast) for row in _unlabelled(study) if (cast := _votes(study, row.rounds[-1]))]
        tolerance = default_tolerance(votes, [*study.labels.values(), *coming])
    label = agreed_label(votes, tolerance)
    try:
        if label is not None:
            rules.outcome.check(label)
    except Invalid:  # the bounds were tightened after the votes were cast
        return None
    return label


def hopeless(study: Study, crew: Crew, author: Author, is_idle: bool) -> list[Event]:
    """Items to give up on. When the panel `is_idle`, nobody is left who could be asked about them."""
    enough = 1 if is_idle else ENOUGH_DONT_KNOWS
    retired: dict[str, Retirement] = {}
    for row in _unlabelled(study):
        statuses = row.rounds[-1].statuses
        if len(row.rounds) > MOST_ROUNDS or (is_idle and statuses["done"] >= VOTERS):
            retired[row.example.id] = "no_agreement"
        elif is_idle or (statuses["passed"] >= enough and statuses["done"] < VOTERS and not statuses["held"]):
            retired[row.example.id] = "unanswerable"
    rows, questions, tasks = list(study.panel.rows.values()), list(study.columns), crew.tasks
    for row in (rows[index] for index in _only_passed_on(tasks, tasks.rows)):
        if (
            row.origin != "target"
            and not (row.retired or row.given)
            and _nobody_knows(row.cells.values(), enough)
        ):
            retired[row.example.id] = "unanswerable"
    unanswerable = [
        question
        for question in (questions[index] for index in _only_passed_on(tasks, tasks.columns))
        if question not in study.panel.unanswerable
        and not any(question in row.given for row in rows)
        and _nobody_knows([row.cells[question] for row in rows if question in row.cells], enough)
    ]
    return [
        *(
            author.retires_example(each, study.panel.rows[each].revision, why)
            for each, why in retired.items()
        ),
        *(
            QuestionUnanswerable(**author.envelope(f"unanswerable:{each}"), question=each)
            for each in unanswerable
        ),
    ]


def _only_passed_on(tasks: Tasks, items: NDArray[np.int32]) -> list[int]:
    """The rows, or columns, in whose cells someone has passed and nobody holds or has done a task."""
    is_cell = tasks.columns != NO_COLUMN
    passed = np.bincount(items[is_cell & tasks.having("passed")])
    taken = np.bincount(items[is_cell & tasks.having("held", "done")], minlength=len(passed))
    return list(map(int, np.flatnonzero((passed > 0) & (taken[: len(passed)] == 0))))


def _nobody_knows(slots: Collection[Slot], enough: int) -> bool:
    passers = {task.participant for slot in slots for task in slot.tasks if task.status == "passed"}
    return len(slots) >= FEWEST_CELLS and len(passers) >= enough


def _unlabelled(study: Study) -> list[Row]:
    return [
        row
        for example, row in study.panel.rows.items()
        if row.origin == "crowd" and example not in study.labels and not row.retired
    ]
