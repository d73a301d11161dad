"""Draws a participant's next survey question from the scheduler's weights."""

import hashlib
from bisect import bisect
from itertools import accumulate

from hunchwork_shared.questions import Question
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Participant, Study

NEW_QUESTION_WEIGHT = 1.0


def next_question(study: Study, participant: Participant, routing: Routing | None) -> Question | None:
    """Core questions come first, in order. With no weights published, the rest are equally likely."""
    seen = participant.entries
    unseen = [
        column.question
        for question_id, column in study.columns.items()
        if question_id not in seen and not column.question.retired
    ]
    if not unseen:
        return None
    for question in unseen:
        if question.core:
            return question
    if routing and _has_seen_enough(study, participant, routing.most_per_person):
        return None
    weights = routing.weights if routing else {}
    totals = list(accumulate([weights.get(question.id, NEW_QUESTION_WEIGHT) for question in unseen]))
    return unseen[bisect(totals, _luck(participant) * totals[-1], hi=len(unseen) - 1)]


def _has_seen_enough(study: Study, participant: Participant, most: int | None) -> bool:
    if most is None or len(participant.entries) < most:
        return False
    seen = [study.columns[question_id].question for question_id in participant.entries]
    return len([question for question in seen if not (question.core or question.retired)]) >= most


def _luck(participant: Participant) -> float:
    """Uniform from 0 to 1, and unchanged until they reply: reloading a page does not redraw."""
    seed = f"{participant.id}.{len(participant.entries)}".encode()
    return int.from_bytes(hashlib.blake2b(seed, digest_size=6).digest()) / 2**48
