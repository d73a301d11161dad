"""Screens each new proposal, then accepts it or holds it for a person. Only a person rejects."""

from collections import Counter
from functools import partial

from hunchwork_moderation.screening import Context, context_of, screen, screen_example
from hunchwork_shared.authors import Author
from hunchwork_shared.events import Event, Reason
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.service import Job, Owed, Service
from hunchwork_shared.snapshots import Rulings
from hunchwork_shared.study import Study

# Screening holds up answers while it runs. Each ruling moves the study, and so brings the next step.
MOST_PER_STEP = 20


def step(study: Study, now_ms: int) -> Owed | Job:
    author = Author(study.id, Rulings.service, now_ms)
    oldest = [each for each in study.waiting if each not in study.rulings][:MOST_PER_STEP]
    pending = [(study.proposals[each].item, context_of(study, before=each)) for each in oldest]
    statuses = Counter(study.ruling(proposal_id).status for proposal_id in study.proposals)
    snapshot = Rulings(position=study.position, statuses=dict(statuses))
    job = partial(rule_on_all, pending, study.rules.moderation, author, snapshot)
    # The embedding model would hold up answers, so it is only ever loaded in another process.
    return job if pending and study.rules.embeddings else job()


def rule_on_all(
    pending: list[tuple[Question | Example, Context]], moderation: str, author: Author, snapshot: Rulings
) -> Owed:
    return Owed(snapshot, [rule_on(item, context, moderation, author) for item, context in pending])


def rule_on(item: Question | Example, context: Context, moderation: str, author: Author) -> Event:
    if isinstance(item, Example):
        flags = screen_example(item.description, item.evidence, item.source, context)
    else:
        flags = screen(item, context)
    if flags or moderation == "review":
        return author.holds(item.id, tuple(Reason(flag.rule, flag.reason) for flag in flags))
    return author.accepts("screening", item)


MODERATION = Service(
    Rulings.service, lambda study: study.position, step, interval_s={"survey": 0.1, "panel": 0.1}
)
