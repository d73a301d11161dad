import pytest

from hunchwork_shared.consensus import agreed_label, default_tolerance


@pytest.mark.parametrize(
    ("votes", "label"),
    [
        ([10], 10),
        ([10, 12], 11),
        ([10, 11, 90], None),
        ([90, 10, 11, 12], 11),
        ([-90, 10, 11, 12, 90], None),
        ([-90, 10, 11, 11, 11, 12, 90], 11),
        ([10, 10, 10, 10, 90, 90, 90], None),
    ],
)
def test_outliers_go_only_among_enough_voters(votes, label):
    assert agreed_label(votes, tolerance=2) == label


def test_the_tolerance_follows_the_other_labels_once_there_are_enough():
    assert default_tolerance([100], [1, 2]) == 20
    assert default_tolerance([100], range(1, 12)) == 3


def test_ties_do_not_narrow_the_tolerance_to_nothing_nor_a_long_tail_widen_it():
    assert default_tolerance([12], [6, 9, *[12] * 20, 15, 18]) == 1
    assert default_tolerance([5], [*range(1, 10), 90_000, 100_000]) == 3
