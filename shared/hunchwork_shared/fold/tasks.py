"""A panel's tasks. Only assigned work counts, and separation of duties is checked on each assignment.

The scheduler works out the share cap and the size of the group, which depend on everyone's events, and
records them in the assignment. So the checks here need only decisions and the assignee's own events.
"""

import math

from hunchwork_shared.errors import Conflict, NotFound, Phrase
from hunchwork_shared.events import ParticipantReturned, TaskAnswered, TaskAssigned, TaskExpired
from hunchwork_shared.fold.members import require_taking_part
from hunchwork_shared.ledger import NO_COLUMN, NO_ENTRY
from hunchwork_shared.panel import MOST_HELD, Assignment, Slot
from hunchwork_shared.study import Study

_WHY_CLOSED = {
    "passed": Phrase("You passed on this task, and it has gone to someone else."),
    "expired": Phrase("This task has expired, and has gone to someone else."),
    "withdrawn": Phrase("This task is no longer needed."),
    "excluded": Phrase("This task is no longer needed."),
    "done": Phrase("You have already done this task."),
}


def is_needed(study: Study, task: Assignment | TaskAssigned) -> bool:
    panel = study.panel
    if panel.ending:
        return False
    if task.kind in ("propose_question", "propose_example"):
        return True
    row = panel.row(task.example or "")
    # Cells wait for the label, so that it is known who has seen the evidence.
    is_settled = row.origin == "target" or row.example.id in study.labels
    if task.kind == "vote":
        return panel.is_live(row) and not is_settled
    return panel.is_live(row) and is_settled and study.is_asked(study.column(task.question or ""))


def withdraw_needless(study: Study) -> None:
    for task in study.panel.held():
        if not is_needed(study, task):
            study.panel.move(task, "withdrawn")


def admits_assignment(study: Study, event: TaskAssigned) -> bool:
    panel = study.panel
    if event.task in panel.tasks:
        return False
    member = panel.member(event.participant)
    if not is_needed(study, event) or member.id in study.excluded:
        raise Conflict(_WHY_CLOSED["withdrawn"])
    if len(member.held) >= MOST_HELD or member.taken(event.kind) >= event.cap:
        raise Conflict("The participant has their share of work.")
    if event.kind in ("vote", "answer"):
        row = panel.row(event.example or "")
        slot = row.slot(None if event.kind == "vote" else event.question)
        if member.id in (panel.author_of(event.example), panel.author_of(event.question)):
            raise Conflict("Nobody fills or labels what they proposed.")
        if member.id in slot.asked():
            raise Conflict("Nobody is asked the same thing twice.")
        if event.kind == "answer" and not event.small_group and member.id in row.voters():
            raise Conflict("Someone who has seen an example's evidence does not fill its cells.")
    return True


def assign(study: Study, event: TaskAssigned) -> None:
    panel, line = study.panel, None
    if event.kind in ("vote", "answer"):
        row = panel.row(event.example or "")
        if event.kind == "vote":
            slot, column = row.rounds[-1], NO_COLUMN
        else:
            question = event.question or ""
            slot, column = row.cells.setdefault(question, Slot()), study.columns[question].index
        line = panel.task_table.add(row.index, column, study.participants[event.participant].row)
    else:
        slot = panel.requests[event.kind]
    subject = event.example, event.question
    panel.add(Assignment(event.task, event.kind, event.participant, *subject, event.expires_ms, slot, line))


def require_held(task: Assignment) -> None:
    if task.status != "held":
        raise Conflict(_WHY_CLOSED[task.status])


def admits_reply(study: Study, event: TaskAnswered) -> bool:
    task = study.panel.task_of(event.actor, event.task)
    if study.ledger.repeats(task.entry, event.edit, event.value):
        return False
    if not may_change(study, task):
        require_held(task)
    require_taking_part(study, study.participant(event.actor))
    if event.value is None:
        return True
    if task.kind == "answer":
        study.column(task.question or "").question.check(event.value)
    elif task.kind == "vote":
        study.rules.outcome.check(event.value)
    else:
        raise NotFound("This task asks for a proposal, not a value.")
    return True


def may_change(study: Study, task: Assignment) -> bool:
    """An answer can be changed until the study finishes, and a vote until its round is counted."""
    if task.status != "done" or task.entry == NO_ENTRY or not is_needed(study, task):
        return False
    return task.kind == "answer" or task.slot is study.panel.row(task.example or "").rounds[-1]


def reply(study: Study, event: TaskAnswered) -> None:
    task = study.panel.tasks[event.task]
    row = study.panel.rows[task.example].index if task.example else 0
    column = study.columns[task.question].index if task.question else NO_COLUMN
    task.entry = study.ledger.add(row, column, math.nan if event.value is None else event.value, task.entry)
    task.source = event.source
    study.panel.move(task, "passed" if event.value is None else "done")


def admits_expiry(study: Study, event: TaskExpired) -> bool:
    task = study.panel.tasks.get(event.task)
    return task is not None and task.status == "held"


def expire(study: Study, event: TaskExpired) -> None:
    task = study.panel.tasks[event.task]
    study.panel.move(task, "expired")
    study.panel.members[task.participant].away = True


def admits_return(study: Study, event: ParticipantReturned) -> bool:
    member = study.panel.member(event.actor)
    return member.away and event.returns == member.returns


def come_back(study: Study, event: ParticipantReturned) -> None:
    member = study.panel.members[event.actor]
    member.away, member.returns = False, member.returns + 1
