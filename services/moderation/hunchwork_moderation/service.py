"""Screens each new proposal, then accepts it or holds it for a person. Only a person rejects."""

from collections import Counter

from hunchwork_moderation.screening import context_of, screen
from hunchwork_shared.authors import Author
from hunchwork_shared.events import Event, Reason
from hunchwork_shared.questions import Question
from hunchwork_shared.service import Owed, Service
from hunchwork_shared.snapshots import Rulings
from hunchwork_shared.study import Study


def step(study: Study, now_ms: int) -> Owed:
    author = Author(study.id, Rulings.service, now_ms)
    decisions = [
        rule_on(proposal.question, study, author)
        for proposal_id, proposal in study.proposals.items()
        if proposal_id not in study.rulings
    ]
    statuses = Counter(study.ruling(proposal_id).status for proposal_id in study.proposals)
    return Owed(Rulings(position=study.position, statuses=dict(statuses)), decisions)


def rule_on(question: Question, study: Study, author: Author) -> Event:
    flags = screen(question, context_of(study, before=question.id))
    if flags or study.rules.moderation == "review":
        return author.holds(question.id, tuple(Reason(flag.rule, flag.reason) for flag in flags))
    return author.accepts("screening", question)


MODERATION = Service(Rulings.service, lambda study: study.position, step, interval_s=0.1)
