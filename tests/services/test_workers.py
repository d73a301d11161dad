"""Given these events, each service owes this."""

import pytest

from hunchwork_ingest.service import INGEST
from hunchwork_moderation.service import MODERATION
from hunchwork_shared.questions import Question
from hunchwork_shared.snapshots import Distribution
from tests.studies.builders import STUDY, History


def test_ingest_counts_each_persons_latest_word():
    history = History()
    ann = history.join("ann", 20, dog=1, cooking=1, commute=3)
    history.join("bob", 30, dog=1, cooking=None)
    history.add(ann.replies("dog", 1, 0), ann.is_refused("sleep", 9))
    counts = INGEST.owed(history.study, 0).snapshot
    assert (counts.participants, counts.answers, counts.outcome.percentiles[2]) == (2, 4, 25)
    assert counts.questions == {
        "cooking": Distribution(answers=1, skips=1, percentiles=[1] * 5),
        "dog": Distribution(answers=2, levels=[1, 1]),
        "sleep": Distribution(answers=0, refused=1, levels=[0] * 5),
        "commute": Distribution(answers=1, levels=[0, 0, 1]),
    }


@pytest.mark.parametrize(
    ("moderation", "text", "status", "reasons"),
    [
        ("auto", "Do you drink tea?", "accepted", 0),
        ("review", "Do you drink tea?", "held", 0),
        ("auto", "Is your BMI over 30?", "held", 1),
        ("auto", "Hi, I am Jane Doe. Do you drink tea?", "held", 1),
    ],
)
def test_moderation_rules_once_on_each_proposal(moderation, text, status, reasons):
    history = History(STUDY.replace("auto", moderation))
    history.add(history.join("ann").proposes(Question(id="new", text=text, type="yes_no"), 1))
    history.add(*MODERATION.step(history.study, 0).decisions)
    ruling = history.study.ruling("new")
    assert (ruling.status, len(ruling.reasons)) == (status, reasons)
    assert not MODERATION.step(history.study, 0).decisions
