"""What an owner's decisions do to a study, in a survey and in a panel."""

import pytest
from msgspec.structs import replace

from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.matrix import current_matrix
from hunchwork_shared.questions import Question
from tests.panel.builders import PanelHistory
from tests.studies.builders import OWNER, History, author
from tests.studies.looking import released_matrix

PUPPY = Question(id="puppy", text="Is there a dog at home?", type="yes_no")


def counted(matrix):
    return sorted(value for value in matrix.cells.values if value == value)


def with_new_consent(history, owner):
    study = history.study
    history.add(owner.defines_study(study.revision + 1, replace(study.rules, consent="New terms.")))


@pytest.mark.parametrize(("status", "why"), [("paused", "is paused"), ("closed", "has closed")])
def test_nothing_counts_while_a_survey_is_not_open(status, why):
    history = History()
    ann = history.join("ann", dog=1)
    history.add(OWNER.sets_status(0, status))
    attempts = [
        ann.replies("sleep", 0, 4),
        ann.reports(1, 30),
        ann.proposes(PUPPY, 1),
        author("bob").joins("api", 0),
    ]
    for attempt in attempts:
        with pytest.raises(Conflict, match=why):
            history.studies.admits(attempt)
    assert history.studies.admits(ann.replies("dog", 0, 1)) is False
    assert history.studies.admits(ann.erases("ann"))
    history.add(*attempts, OWNER.sets_status(1, "open"))
    assert history.answers("ann") == {"dog": 1}
    assert all(map(history.studies.admits, attempts))


def test_a_late_copy_of_a_pause_does_not_pause_again():
    history = History()
    history.add(OWNER.sets_status(0, "paused"), OWNER.sets_status(1, "open"), OWNER.sets_status(0, "paused"))
    assert history.study.status == "open"


def test_a_paused_panel_hands_out_nothing_and_finishes_once_reopened():
    history = PanelHistory(7, "examples = 4\nquestions = 2")
    owner = history.author("owner")
    history.schedule()
    history.add(owner.sets_status(0, "paused"))
    held, given = history.panel.held(), len(history.panel.tasks)
    for task in held:
        history.do_honestly(task)
    history.now_ms += 3_600_000
    history.schedule()
    assert (history.panel.held(), len(history.panel.tasks)) == (held, given)
    history.add(history.author("owner").sets_status(1, "open"))
    history.run()
    assert history.panel.ending == "size"


def test_new_consent_is_asked_for_before_anything_more_counts():
    history = History()
    ann = history.join("ann", dog=1)
    with_new_consent(history, OWNER)
    history.add(
        ann.replies("sleep", 0, 4), ann.renews_consent(0), ann.renews_consent(2), ann.replies("sleep", 0, 4)
    )
    assert history.answers("ann") == {"dog": 1}
    history.add(ann.renews_consent(1), ann.replies("sleep", 0, 4))
    assert history.answers("ann") == {"dog": 1, "sleep": 4}


def test_other_edits_and_imported_people_need_no_new_consent():
    history = History()
    history.join("ann")
    history.add(
        author("row1").joins("import", None),
        OWNER.defines_study(1, replace(history.study.rules, title="New")),
    )
    owes = history.study.owes_consent
    assert not any(map(owes, history.study.participants.values()))
    with_new_consent(history, OWNER)
    assert [each.id for each in history.study.participants.values() if owes(each)] == ["ann"]


def test_a_panel_member_agrees_again_before_their_task_counts():
    history = PanelHistory(7)
    history.schedule()
    task = history.panel.held()[0]
    with_new_consent(history, history.author("owner"))
    history.do_honestly(task)
    assert task.status == "held"
    history.add(history.author(task.participant).renews_consent(1))
    history.do_honestly(task)
    assert task.status == "done"


def test_merging_moves_answers_but_never_replaces_one():
    history = History()
    history.add(OWNER.defines_question(0, PUPPY, "browser"))
    history.join("ann", puppy=1)
    history.join("bob", puppy=1, dog=0)
    history.add(OWNER.merges("puppy", "dog"), OWNER.merges("puppy", "dog"))
    assert [history.answers(name)["dog"] for name in ("ann", "bob")] == [1, 0]
    assert history.study.columns["puppy"].question.retired
    with pytest.raises(Invalid):
        history.studies.admits(OWNER.merges("dog", "puppy"))


@pytest.mark.parametrize(
    ("details", "value", "moved"),
    [
        ({"type": "number"}, 3, {"cooking": 3}),
        ({"type": "number"}, 9, {}),
        ({"type": "number", "unit": "hours"}, 3, {}),
        ({"type": "likert"}, 3, {}),
    ],
)
def test_a_merged_proposals_answer_moves_only_where_it_means_the_same(details, value, moved):
    history = History()
    history.add(history.join("ann").proposes(Question(id="meals", text="Cooking?", **details), value))
    history.add(
        OWNER.merges("meals", "cooking"), OWNER.accepts("review", history.study.proposals["meals"].item)
    )
    assert (history.answers("ann"), history.study.ruling("meals").status) == (moved, "rejected")


def test_a_merged_panel_question_is_no_longer_asked_and_the_panel_still_finishes():
    history = PanelHistory(7, "examples = 4\nquestions = 2")

    def held_of_the_crowds():
        return [task for task in history.panel.held() if task.question not in (None, "miles")]

    history.run(until=held_of_the_crowds)
    task = held_of_the_crowds()[0]
    history.add(history.author("owner").merges(task.question, "miles"))
    assert task.status == "withdrawn"
    history.run()
    assert (history.panel.ending, len(history.study.open_columns())) == ("size", 2)


def test_exclusion_takes_people_out_of_both_matrices_until_it_is_undone():
    history = History()
    for number in range(10):
        history.join(f"p{number}", 20 + number, cooking=number % 7)
    before = [
        (counted(matrix(history.study)), matrix(history.study).labels)
        for matrix in (current_matrix, released_matrix)
    ]
    history.add(OWNER.excludes(0, ("p1", "p2"), True))
    for matrix, (values, labels) in zip((current_matrix, released_matrix), before, strict=True):
        assert len(counted(matrix(history.study))) == len(values) - 2
        assert labels.keys() - matrix(history.study).labels.keys() == {"p1", "p2"}
    history.add(OWNER.excludes(1, ("p1", "p2"), False), OWNER.excludes(0, ("p1", "p2"), True))
    assert (counted(current_matrix(history.study)), current_matrix(history.study).labels) == before[0]


def test_an_excluded_panel_members_cells_are_filled_by_others():
    history = PanelHistory(8, "examples = 4\nquestions = 2")
    history.run(until=lambda: len(history.tasks("answer")) > 10)
    cheat = history.tasks("answer")[0].participant
    theirs = [task for task in history.tasks("answer") if task.participant == cheat]
    before = len(counted(current_matrix(history.study)))
    history.add(history.author("owner").excludes(0, (cheat,), True))
    assert before - len(counted(current_matrix(history.study))) >= len(theirs)
    history.run()
    assert history.panel.ending == "size"
    assert cheat not in {task.participant for task in history.tasks("answer")}
    assert all(task.slot.statuses["done"] >= 2 for task in theirs)
    history.add(history.author("owner").excludes(1, (cheat,), False))
    assert {task.status for task in theirs} == {"done"}


@pytest.mark.parametrize(("reworded", "kept"), [(True, {"dog": 1}), (False, {})])
def test_new_wording_keeps_answers_only_if_it_is_vouched_for(reworded, kept):
    history = History()
    history.join("ann", dog=1)
    history.add(OWNER.defines_question(1, replace(PUPPY, id="dog"), "study_file", reworded))
    assert history.answers("ann") == kept


def test_rewording_cannot_carry_answers_into_another_type_or_past_new_bounds():
    history = History()
    history.join("ann", dog=1, cooking=6)
    history.join("bob", cooking=5)
    cooking = history.study.columns["cooking"].question
    history.add(
        OWNER.defines_question(1, Question(id="dog", text="Dogs?", type="number"), "study_file", True)
    )
    history.add(OWNER.defines_question(1, replace(cooking, text="Days?", max=5), "study_file", True))
    assert (history.answers("ann"), history.answers("bob")) == ({}, {"cooking": 5})


def test_rewording_a_panel_question_keeps_its_cells():
    history = PanelHistory(7, "examples = 4\nquestions = 1")
    history.run(until=lambda: history.tasks("answer"))
    before, miles = counted(current_matrix(history.study)), history.study.columns["miles"].question
    history.add(
        history.author("owner").defines_question(1, replace(miles, text="Mileage?"), "study_file", True)
    )
    assert counted(current_matrix(history.study)) == before != []
