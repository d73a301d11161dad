import pytest

from hunchwork.example_import import example_events
from hunchwork.table_import import read_for_study
from hunchwork_shared.errors import Conflict
from hunchwork_shared.events import OWNER
from tests.panel.builders import PanelHistory


@pytest.fixture
def history():
    return PanelHistory(0)


@pytest.fixture
def load(history, tmp_path):
    """Imports these rows, and gives the labels of the examples that are then in use."""

    def load(*rows):
        path, study = tmp_path / "known.csv", history.study
        path.write_text("\n".join(["description,price,miles", *rows]))
        history.add(*example_events(path, study, read_for_study(path, study, None, None)))
        return [label for each, label in study.labels.items() if not study.panel.rows[each].retired]

    return load


def test_examples_that_differ_only_in_their_answers_are_both_kept(load):
    rows = ["Van,900,10", "Van,900,20", "Van,900,20", "Coupe,500,30"]
    assert load(*rows) == load(*rows) == [900, 900, 500]
    assert load(*rows, "Van,700,40") == [900, 900, 500, 700]


@pytest.mark.parametrize(("corrected", "label"), [("Van,950,10", 950), ("Van,900,15", 900)])
def test_a_corrected_row_is_neither_ignored_nor_counted_twice(history, load, corrected, label):
    load("Van,900,10", "Coupe,500,30")
    with pytest.raises(Conflict, match="line 2: an example with this description"):
        load(corrected, "Coupe,500,30")
    history.add(history.author(OWNER).retires_example(next(iter(history.study.labels)), 0, "removed"))
    assert load(corrected, "Coupe,500,30") == [500, label]
