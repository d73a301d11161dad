"""Proposals and the rulings on them: one round of screening, then one of review. The first wins.

A ruling does not need its proposal, which goes when its author is erased.
"""

from contextlib import suppress

from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import ProposalAccepted, ProposalHeld, ProposalRejected, QuestionProposed, Round
from hunchwork_shared.fold.answers import enter, require_outcome
from hunchwork_shared.study import Column, Ruling, Status, Study


def admits_proposal(study: Study, event: QuestionProposed) -> bool:
    question = event.question
    if question.id in study.proposals:
        return False
    if not question.id or question.id in study.columns or question.core or question.retired:
        raise Invalid("A proposal must be a new, ordinary question.")
    require_outcome(study, study.participant(event.actor))
    question.check(event.answer)
    return True


def add_proposal(study: Study, event: QuestionProposed) -> None:
    study.proposals[event.question.id] = event


def admits_hold(study: Study, event: ProposalHeld) -> bool:
    return _admits_ruling(study, event.proposal, "screening", "held")


def hold(study: Study, event: ProposalHeld) -> None:
    study.rulings[event.proposal] = Ruling("held", event.reasons)


def admits_acceptance(study: Study, event: ProposalAccepted) -> bool:
    if not _admits_ruling(study, event.question.id, event.round, "accepted"):
        return False
    if not event.question.id or event.question.id in study.columns:
        raise Conflict("The study already has a question with this id.")
    if event.round == "screening" and study.rules.moderation == "review":
        raise Conflict("In this study only a moderator accepts a proposal.")
    return True


def accept(study: Study, event: ProposalAccepted) -> None:
    question = event.question
    study.rulings[question.id] = Ruling("accepted")
    column = study.columns[question.id] = Column(len(study.columns), question, "crowd")
    if proposal := study.proposals.get(question.id):
        with suppress(Invalid):  # the accepted bounds may be tighter than the proposed ones
            question.check(proposal.answer)
            enter(study, study.participants[proposal.actor], column, proposal.answer)


def admits_rejection(study: Study, event: ProposalRejected) -> bool:
    return _admits_ruling(study, event.proposal, event.round, "rejected")


def reject(study: Study, event: ProposalRejected) -> None:
    study.rulings[event.proposal] = Ruling("rejected", event.reasons)


def _admits_ruling(study: Study, proposal_id: str, in_round: Round, ruled: Status) -> bool:
    status = study.ruling(proposal_id).status
    if status == ruled:
        return False
    if status == "pending" or (status == "held" and in_round == "review"):
        return True
    raise Conflict(f"This proposal has already been {status}.")
