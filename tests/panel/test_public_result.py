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
