"""An erasure leaves the state as if the person's events had never been there."""

import random

import pytest

from hunchwork_modeler.inputs import Inputs
from hunchwork_shared.errors import Conflict, NotFound
from hunchwork_shared.fold import Studies
from hunchwork_shared.questions import Question
from tests.panel.builders import PanelHistory
from tests.studies.builders import OWNER, History, author


def without(history, gone):
    studies = Studies()
    for position, event in enumerate(history.events, start=1):
        if event.actor != gone:
            studies.fold(event, position)
    return studies.get(history.id)


def seen(study):
    table = Inputs.of(study).table
    cells = table.cells.tolist() if study.rules.kind == "survey" else vars(table.cells)
    lists = (
        study.participants,
        study.columns,
        study.proposals,
        study.credentials,
        study.refused,
        study.panel.tasks,
    )
    return repr([table.examples, table.labels, cells, *map(list, lists)])


def test_a_surveys_participant_goes_and_their_accepted_question_stays():
    history = History()
    ann, tea = history.join("ann", 21.5, cooking=3, dog=1), Question(id="tea", text="Tea?", type="yes_no")
    history.add(ann.holds_token("secret"), ann.replies("cooking", 1, 4), ann.is_refused("dog", 7))
    history.add(
        ann.proposes(tea, 1), OWNER.accepts("review", tea), ann.gives_contact("email", 0, "sealed", "key")
    )
    history.join("bob", 30, cooking=1, tea=0)
    history.add(ann.erases("ann"))
    assert seen(history.study) == seen(without(history, "ann"))
    assert "ann" not in seen(history.study)
    assert (history.answers("bob"), history.study.lookups) == ({"cooking": 1, "tea": 0}, {})
    assert not {3, 4} & set(history.study.ledger.values)
    with pytest.raises(Conflict, match="erased"):
        history.studies.admits(ann.joins("api", 0))


@pytest.mark.parametrize("seed", range(8))
def test_a_panel_goes_on_without_an_erased_member(seed):
    history, rng = PanelHistory(8), random.Random(seed)
    when, gone = rng.randint(10, 150), f"p{rng.randrange(8)}"
    history.run(until=lambda: len(history.panel.tasks) > when)
    history.add(history.author("owner").erases(gone))
    history.run()
    assert history.panel.ending == "size"
    assert seen(history.study) == seen(without(history, gone))


def test_a_write_that_lands_after_an_erasure_is_swept_up_too():
    history = History()
    ann = history.join("ann")
    history.add(ann.erases("ann"))
    history.study.erased["ann"] = True
    history.add(ann.replies("dog", 0, 1))
    assert history.study.erased == {"ann": False}


def test_a_deleted_study_cannot_come_back():
    history = History()
    history.add(author("owner").deletes_study(), *history.events[:1])
    with pytest.raises(NotFound, match="deleted"):
        history.studies.get("bmi")
