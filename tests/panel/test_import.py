import pytest

from hunchwork.importing.examples import example_events
from hunchwork.importing.tables import TableFile, read_for_study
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
        history.add(*example_events(path, study, read_for_study(TableFile(path), study)))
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


@pytest.mark.parametrize(
    ("table", "notes"),
    [
        ("Description,price,miles\nVan,900,10\nCoupe,500,30", []),
        (
            "description,price,miles,source\nVan,900,10,press\nCoupe,500,30,memory\nBus,700,20,press",
            ["Left out, since nobody votes on an imported example: 'source'."],
        ),
    ],
)
def test_the_notes_name_only_what_is_left_out(history, tmp_path, table, notes):
    (path := tmp_path / "known.csv").write_text(table)
    read = read_for_study(TableFile(path), history.study)
    assert (read.columns, read.notes) == (["miles"], notes)
