"""Random arrivals, skips, absences, stale schedulers and hostile clients."""

import math
import random
from collections import Counter
from itertools import count

import pytest

from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from tests.panel.builders import PanelHistory
from tests.panel.separation import assert_separation


def misbehave(history, rng):
    """Events that a client could never get past a gateway, written straight into the log."""
    name = rng.choice(list(history.panel.members))
    author, before = history.author(name), history.study.position
    others = [task.id for task in history.panel.tasks.values() if task.participant != name]
    stolen = rng.choice([*others, "invented"])
    history.add(
        author.does_task(stolen, 0, 5000.0, None),
        author.proposes(Question(id=stolen, text="Mine?", type="yes_no"), None),
        author.proposes_example(Example(id=stolen, description="Mine", evidence="e", source="s")),
        author.replies("miles", 0, 1.0),
        author.reports(0, 5000.0),
    )
    assert history.study.position == before


def act(history, rng, member):
    if member.away:
        history.add(history.author(member.id).comes_back(member.returns))
    for task in list(member.held.values()):
        if rng.random() < 0.1:
            history.reply(task, None)
        elif task.kind == "vote" and rng.random() < 0.1:
            history.reply(task, rng.uniform(100, 100_000))
        else:
            history.do_honestly(task)


@pytest.mark.parametrize("seed", range(40))
def test_no_rule_breaks_and_nothing_stalls(seed):
    rng = random.Random(seed)
    people = rng.choice([5, 5, 6, 7, 9, 14])
    history, stale = PanelHistory(rng.randint(1, people), "examples = 12\nquestions = 4"), []
    members = history.panel.members
    for turn in count():
        assert turn < 3_000
        if len(members) < people and rng.random() < 0.2:
            history.arrive(f"late{turn}")
        if rng.random() < 0.1:
            history.add(*stale)
            stale = SCHEDULER.step(history.study, history.now_ms).decisions
        history.schedule()
        if history.panel.ending:
            break
        if len(members) >= 5 and not any(each.away for each in members.values()):
            assert history.panel.held(), "stalled"
        if rng.random() < 0.2:
            misbehave(history, rng)
            assert_separation(history.study, history.events)
        history.now_ms += 60_000 if rng.random() < 0.01 else 10
        act(history, rng, rng.choice(list(members.values())))

    assert_separation(history.study, history.events)
    assert len(history.study.labels) >= 9
    for kind, planned in {"vote": 0, "answer": 0, "propose_example": 12, "propose_question": 4}.items():
        shares = Counter(task.participant for task in history.tasks(kind))
        offered = sum(task.kind == kind for task in history.panel.tasks.values())
        assert max(shares.values(), default=0) <= math.ceil(1.5 * max(offered, planned) / 5)
