import pytest

from hunchwork_modeler.service import MODELER
from hunchwork_shared.events import OWNER
from hunchwork_shared.examples import Example
from tests.panel.builders import PanelHistory


@pytest.mark.parametrize("known", [5, 12])
def test_those_filling_cells_are_shown_no_examples_label(known):
    history, labels = PanelHistory(5), [1234.0 + 777 * number for number in range(known)]
    for number, label in enumerate(labels):
        example = Example(id=f"e{number}", description=f"Car {number}")
        history.add(history.author(OWNER).defines_example(0, example, label, {}))
    model = MODELER.step(history.study, 0)().snapshot
    assert (model.result.labels.low, model.result.labels.high) == (labels[0], labels[-1])
    shown = model.public.labels
    assert shown is None if known < 10 else labels[0] < shown.low < shown.high < labels[-1]


def test_a_mistyped_id_among_the_models_questions_is_named():
    history = PanelHistory(5, '[model]\nquestions = ["miles", "mlies"]')
    history.add(history.author(OWNER).defines_example(0, Example(id="e", description="Van"), 900, {}))
    notes = MODELER.step(history.study, 0)().snapshot.result.notes
    assert notes == ["`model.questions` lists ids that no open question has: mlies."]
