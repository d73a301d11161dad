"""The fold over random histories, with hostile and repeated events among them."""

import math

from hypothesis import given
from hypothesis import strategies as st

from hunchwork_shared.questions import Question
from tests.studies.builders import OWNER, History, author

NAMES = ["ann", "bob", "cat"]
PROPOSED = {name: Question(id=f"by_{name}", text=f"Question {name}?", type="yes_no") for name in NAMES}

people = st.sampled_from(NAMES).map(author)
proposed = st.sampled_from(list(PROPOSED.values()))
question_ids = st.sampled_from(["cooking", "dog", "by_ann", "by_bob"])
edit_counts = st.sampled_from([0, 0, 1, 2])
values = st.sampled_from([0.0, 1.0, 1.0, 3.0, 99.0, None])
replies = st.builds(lambda who, *reply: who.replies(*reply), people, question_ids, edit_counts, values)
others = st.one_of(
    st.builds(
        lambda who, *report: who.reports(*report), people, edit_counts, st.sampled_from([0.0, 20.0, 30.0])
    ),
    st.builds(lambda who: who.proposes(PROPOSED[who.actor], 1.0), people),
    st.builds(lambda question: author("moderation").holds(question.id, ()), proposed),
    st.builds(lambda question: OWNER.accepts("review", question), proposed),
    st.builds(lambda question: OWNER.rejects("review", question.id, ()), proposed),
)
histories = st.lists(
    st.booleans().flatmap(lambda reply: replies if reply else others), min_size=15, max_size=60
)


def folded(random_events, names=NAMES):
    history = History()
    for name in names:
        history.join(name, outcome=None if name == "cat" else 25.0)
    history.add(*random_events)
    return history


def seen(history, names=NAMES):
    study = history.study
    return list(study.columns), {name: (study.labels.get(name), history.answers(name)) for name in names}


@given(histories, st.data())
def test_repeating_events_that_counted_changes_nothing(random_events, data):
    once, counted = folded([]), []
    retried = folded([])
    for event in random_events:
        if once.studies.fold(event, 0):
            counted.append(event)
        retried.add(event, *data.draw(st.lists(st.sampled_from(counted), max_size=2)) if counted else [])
    assert seen(retried) == seen(once)


@given(histories, st.sampled_from(NAMES))
def test_leaving_one_person_out_changes_nothing_for_the_others(random_events, gone):
    others = [name for name in NAMES if name != gone]
    without = folded([event for event in random_events if event.actor != gone], others)
    assert seen(without, others) == seen(folded(random_events), others)


@given(histories)
def test_the_matrix_holds_each_persons_latest_possible_answers(random_events):
    history = folded(random_events)
    columns = list(history.study.columns.values())
    matrix = {name: {} for name in NAMES}
    for row, column, value in zip(*history.study.ledger.cells(), strict=True):
        question = columns[column].question
        assert question.id not in matrix[NAMES[row]]
        if not math.isnan(value):
            question.check(value)
            matrix[NAMES[row]][question.id] = value
    assert matrix == {name: history.answers(name) for name in NAMES}
