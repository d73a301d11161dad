"""Proposals and the rulings on them: one round of screening, then one of review. The first wins.

A ruling does not need its proposal, which goes when its author is erased.
"""

from contextlib import suppress

from hunchwork_shared.errors import Conflict, Invalid, NotFound
from hunchwork_shared.events import (
    ExampleAccepted,
    ExampleProposed,
    ProposalAccepted,
    ProposalHeld,
    ProposalRejected,
    QuestionProposed,
    Round,
    Status,
    TaskKind,
)
from hunchwork_shared.fold.answers import enter, require_outcome
from hunchwork_shared.fold.members import require_taking_part
from hunchwork_shared.fold.tasks import require_held
from hunchwork_shared.panel import Row
from hunchwork_shared.study import Column, Ruling, Study


def admits_question(study: Study, event: QuestionProposed) -> bool:
    question = event.question
    if _repeats(study, event):
        return False
    if not question.id or question.id in study.columns or question.core or question.retired:
        raise Invalid("A proposal must be a new, ordinary question.")
    require_taking_part(study, study.participant(event.actor))
    if study.rules.kind == "panel":
        _require_request(study, event, "propose_question")
        if event.answer is not None:
            raise Invalid("In a panel nobody answers their own question. Leave out `answer`.")
        return True
    require_outcome(study, study.participant(event.actor))
    if event.answer is None:
        raise Invalid("Please give your own answer to the question.")
    question.check(event.answer)
    return True


def admits_example(study: Study, event: ExampleProposed) -> bool:
    if _repeats(study, event):
        return False
    require_taking_part(study, study.participant(event.actor))
    _require_request(study, event, "propose_example")
    if not (event.example.evidence.strip() and event.example.source.strip()):
        raise Invalid("An example needs evidence of its outcome, and a source.")
    return True


def _repeats(study: Study, event: QuestionProposed | ExampleProposed) -> bool:
    earlier = study.proposals.get(event.item.id)
    if earlier and (earlier.actor, earlier.item) != (event.actor, event.item):
        raise Conflict("This task already has another proposal.")
    return earlier is not None


def _require_request(study: Study, event: QuestionProposed | ExampleProposed, kind: TaskKind) -> None:
    task = study.panel.task_of(event.actor, event.item.id)
    if task.kind != kind:
        raise NotFound("This task asks for something else.")
    require_held(task)


def add_proposal(study: Study, event: QuestionProposed | ExampleProposed) -> None:
    study.proposals[event.item.id] = event
    if study.ruling(event.item.id).status in ("pending", "held"):
        study.waiting[event.item.id] = event
    if task := study.panel.tasks.get(event.item.id):
        study.panel.move(task, "done")


def admits_hold(study: Study, event: ProposalHeld) -> bool:
    return _admits_ruling(study, event.proposal, "screening", "held")


def hold(study: Study, event: ProposalHeld) -> None:
    study.rulings[event.proposal] = Ruling("held", event.reasons, event.time_ms)


def admits_acceptance(study: Study, event: ProposalAccepted | ExampleAccepted) -> bool:
    item_id = event.question.id if isinstance(event, ProposalAccepted) else event.example.id
    if not _admits_ruling(study, item_id, event.round, "accepted"):
        return False
    if not item_id or item_id in study.columns or item_id in study.panel.rows:
        raise Conflict("The study already has something with this id.")
    if event.round == "screening" and study.rules.moderation == "review":
        raise Conflict("In this study only a moderator accepts a proposal.")
    return True


def accept_question(study: Study, event: ProposalAccepted) -> None:
    question = event.question
    settle(study, question.id, Ruling("accepted", (), event.time_ms))
    column = study.columns[question.id] = Column(len(study.columns), question, "crowd", event.time_ms)
    proposal = study.proposals.get(question.id)
    if isinstance(proposal, QuestionProposed) and proposal.answer is not None:
        with suppress(Invalid):  # the accepted bounds may be tighter than the proposed ones
            question.check(proposal.answer)
            enter(study, study.participants[proposal.actor], column, proposal.answer)


def accept_example(study: Study, event: ExampleAccepted) -> None:
    settle(study, event.example.id, Ruling("accepted", (), event.time_ms))
    study.panel.rows[event.example.id] = Row(len(study.panel.rows), event.example, "crowd")


def admits_rejection(study: Study, event: ProposalRejected) -> bool:
    return _admits_ruling(study, event.proposal, event.round, "rejected")


def reject(study: Study, event: ProposalRejected) -> None:
    settle(study, event.proposal, Ruling("rejected", event.reasons, event.time_ms))
    if proposal := study.proposals.get(event.proposal):
        study.roster.rejections[proposal.actor] += 1
    if task := study.panel.tasks.get(event.proposal):
        study.panel.move(task, "passed")


def settle(study: Study, proposal_id: str, ruling: Ruling) -> None:
    study.rulings[proposal_id] = ruling
    study.waiting.pop(proposal_id, None)


def _admits_ruling(study: Study, proposal_id: str, in_round: Round, ruled: Status) -> bool:
    status = study.ruling(proposal_id).status
    if status == ruled:
        return False
    if status == "pending" or (status == "held" and in_round == "review"):
        return True
    raise Conflict("This proposal has already been {status}.", status=status)
