import pytest
from msgspec.structs import replace

from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Conflict, Halted, Invalid, NotFound
from hunchwork_shared.questions import Question
from tests.studies.builders import OWNER, STUDY, History, author

TEA = Question(id="tea", text="Cups of tea a day?", type="number", min=0, max=20)
MODERATION = author("moderation")


@pytest.fixture
def history():
    return History()


def test_a_retry_counts_once_even_after_a_change(history):
    ann = history.join("ann", cooking=3)
    history.add(ann.replies("cooking", 1, 5), ann.replies("cooking", 0, 3))
    assert history.answers("ann") == {"cooking": 5}
    assert history.studies.admits(ann.replies("cooking", 0, 3)) is False
    assert history.study.ledger.cells().values.tolist() == [5]


@pytest.mark.parametrize(
    ("question", "edit", "value", "error", "cause"),
    [
        ("cooking", 0, 4, Conflict, "fresh task"),
        ("cooking", 0, None, Conflict, "fresh task"),
        ("cooking", 2, 4, NotFound, "not been given"),
        ("cooking", -1, 4, NotFound, "not been given"),
        ("cooking", 1, 8, Invalid, "between 0 and 7, not 8"),
        ("dog", 0, 11, Invalid, r"0 \(no\) or 1 \(yes\)"),
        ("sleep", 0, 0, Invalid, "from 1 to 5"),
        ("sleep", 0, 2.5, Invalid, "whole number"),
        ("commute", 0, 4, Invalid, "from 1 to 3"),
        ("unknown", 0, 1, NotFound, "no such question"),
    ],
)
def test_what_does_not_count_has_a_reason(history, question, edit, value, error, cause):
    event = history.join("ann", cooking=3).replies(question, edit, value)
    with pytest.raises(error, match=cause):
        history.studies.admits(event)
    history.add(event)
    assert history.answers("ann") == {"cooking": 3}


def test_a_skip_withdraws_an_answer(history):
    history.add(history.join("ann", dog=1).replies("dog", 1, None))
    assert history.answers("ann") == {}


@pytest.mark.parametrize(("ask", "counted"), [("first", {}), ("later", {"dog": 1})])
def test_the_owner_decides_whether_the_outcome_comes_first(ask, counted):
    history = History(STUDY.replace("max = 80", f'max = 80\nask = "{ask}"'))
    history.join("ann", outcome=None, dog=1)
    assert history.answers("ann") == counted


def test_a_corrected_outcome_keeps_its_place_in_the_order(history):
    ann = history.join("ann", 20)
    history.join("bob", 30)
    history.add(ann.reports(1, 21), ann.reports(2, 500))
    assert list(history.study.labels.items()) == [("ann", 21), ("bob", 30)]


def test_the_authors_own_answer_counts_once_the_question_is_accepted(history):
    history.add(history.join("ann").proposes(TEA, 4))
    assert history.answers("ann") == {}
    history.add(MODERATION.accepts("screening", TEA))
    assert history.answers("ann") == {"tea": 4}


def test_the_first_ruling_of_a_round_wins(history):
    history.add(history.join("ann").proposes(TEA, 4), MODERATION.holds("tea", ()))
    history.add(MODERATION.accepts("screening", TEA))
    assert history.study.ruling("tea").status == "held"
    history.add(OWNER.rejects("review", "tea", ()), OWNER.accepts("review", TEA))
    assert history.study.ruling("tea").status == "rejected"
    assert "tea" not in history.study.columns


def test_a_stale_worker_cannot_accept_what_now_needs_review(history):
    history.add(history.join("ann").proposes(TEA, 4))
    history.edit(STUDY.replace('"auto"', '"review"'))
    history.add(MODERATION.accepts("screening", TEA))
    assert history.study.ruling("tea").status == "pending"


@pytest.mark.parametrize("approved", [True, False])
def test_a_reviewed_question_is_not_flagged_again(history, approved):
    flag = author("modeler").flags_dominance("dog")
    history.add(flag, OWNER.reviews_dominance("dog", approved), flag)
    column = history.study.columns["dog"]
    assert (column.dominance, column.question.retired) == (
        ("approved", False) if approved else ("refused", True)
    )


def test_an_answer_that_races_an_edit_is_dropped_rather_than_misread(history):
    edited = replace(history.study.columns["dog"].question, text="Do you have a cat?")
    history.join("ann", dog=1, cooking=3)
    history.add(OWNER.defines_question(1, edited, "study_file"))
    assert history.answers("ann") == {"cooking": 3}


def test_a_repeated_event_cannot_revive_a_revoked_credential(history):
    issued = OWNER.holds_token("secret")
    history.add(issued, OWNER.revokes(issued.digest), issued)
    assert history.study.credentials[issued.digest] is None
    assert b"secret" not in encode(issued)


@pytest.mark.parametrize(
    "record",
    [b"", b"\xff\xfe", b"[1]", b'{"type":"answer_given"}', b'{"format":1,"study":"bmi"}', b"[" * 50_000],
)
def test_an_undecodable_record_is_skipped_and_counted(history, record):
    history.studies.fold_record(record, 99)
    history.join("ann", dog=1)
    assert (history.studies.undecodable, history.answers("ann")) == (1, {"dog": 1})


@pytest.mark.parametrize("known_type", [True, False])
def test_a_newer_format_halts_its_own_study_only(history, known_type):
    history.add(author("owner", "other").defines_study(0, history.study.rules))
    newer = encode(author("ann").joins("api", 0)).replace(b'"format":1', b'"format":99')
    history.studies.fold_record(newer if known_type else newer.replace(b"_joined", b"_teleported"), 99)
    history.add(history.events[0])
    with pytest.raises(Halted, match="format 99"):
        history.studies.get("bmi")
    assert history.studies.get("other").revision == 0
