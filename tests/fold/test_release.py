"""What a survey's public figures may rest on."""

import math

from hypothesis import given
from hypothesis import strategies as st

from hunchwork_shared.matrix import current_matrix
from tests.studies.builders import OWNER, History, author
from tests.studies.looking import released_matrix


def as_dict(matrix):
    cells = {
        (row, column): value
        for row, column, value in zip(*matrix.cells, strict=True)
        if not math.isnan(value)
    }
    return cells | {(name, "outcome"): label for name, label in matrix.labels.items()}


@given(
    st.lists(
        st.tuples(st.integers(0, 11), st.sampled_from(["cooking", "sleep", "outcome"]), st.integers(1, 5)),
        min_size=40,
        max_size=120,
    )
)
def test_released_data_moves_only_after_five_people_wrote_to_it(writes):
    history, shown = History(), {}
    since = {"cooking": set(), "sleep": set(), "outcome": set(), "any": set()}
    places = {"cooking": 0, "sleep": 2, "outcome": "outcome"}

    def write(name, what, event):
        nonlocal shown
        history.add(event)
        since[what].add(name)
        since["any"].add(name)
        before, shown = shown, as_dict(released_matrix(history.study))
        moved = {place for (_, place), _ in shown.items() ^ before.items()}
        for each in [each for each, place in places.items() if place in moved] + ["any"] * bool(moved):
            assert len(since[each]) >= 5
            since[each].clear()

    for number, what, value in writes:
        name = f"p{number}"
        if name not in history.study.participants:
            write(name, "outcome", history.join(name, outcome=None).reports(0, 20))
        person = history.study.participants[name]
        if what == "outcome":
            write(name, what, author(name).reports(person.next_outcome_edit, 20 + value))
        else:
            write(name, what, author(name).replies(what, history.study.next_edit(person, what), value))


def test_the_public_is_never_far_behind():
    history = History()
    for number in range(40):
        history.join(f"p{number}", dog=1, cooking=3)
    released = released_matrix(history.study)
    assert min(len(released.labels), len(released.cells.values) / 2) >= 32


def test_an_exclusion_takes_people_out_of_every_figure_until_it_is_undone():
    history = History()
    for number in range(20):
        history.join(f"p{number}", dog=number % 2)
    before = [as_dict(view(history.study)) for view in (current_matrix, released_matrix)]
    history.add(OWNER.excludes(0, ("p0", "p1"), True))
    for view, whole in zip((current_matrix, released_matrix), before, strict=True):
        assert whole.keys() - as_dict(view(history.study)).keys() == {
            (0, 1),
            (1, 1),
            ("p0", "outcome"),
            ("p1", "outcome"),
        }
    history.add(OWNER.excludes(1, ("p0", "p1"), False))
    assert [as_dict(view(history.study)) for view in (current_matrix, released_matrix)] == before
