"""Draws a participant's next survey question from the scheduler's weights."""

import hashlib
from bisect import bisect
from itertools import accumulate, filterfalse

from hunchwork_shared.questions import Question
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Participant, Study

NEW_QUESTION_WEIGHT = 1.0


class Draw:
    """Made once for everyone, so that a draw does not walk the study's columns."""

    def __init__(self, study: Study, routing: Routing | None) -> None:
        """With no weights published, the questions are equally likely."""
        self._asked = {column.question.id: column.question for column in study.open_columns()}
        self._core = [name for name, question in self._asked.items() if question.core]
        weights = routing.weights if routing else {}
        self._weights = {
            name: weights.get(name, NEW_QUESTION_WEIGHT)
            for name, each in self._asked.items()
            if not each.core
        }
        self._most = routing.most_per_person if routing else None

    def next_question(self, participant: Participant) -> Question | None:
        """Core questions come first, in order."""
        has_seen = participant.entries.__contains__
        for name in filterfalse(has_seen, self._core):
            return self._asked[name]
        unseen = list(filterfalse(has_seen, self._weights))
        if not unseen or (self._most is not None and len(self._weights) - len(unseen) >= self._most):
            return None
        totals = list(accumulate(map(self._weights.__getitem__, unseen)))
        return self._asked[unseen[bisect(totals, _luck(participant) * totals[-1], hi=len(unseen) - 1)]]


def _luck(participant: Participant) -> float:
    """Uniform from 0 to 1, and unchanged until they reply: reloading a page does not redraw."""
    seed = f"{participant.id}.{len(participant.entries)}".encode()
    return int.from_bytes(hashlib.blake2b(seed, digest_size=6).digest()) / 2**48
