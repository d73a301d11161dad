"""Simulated people err, lie and leave as they are told to, and say only what a question allows."""

import numpy as np
import pytest

from hunchwork.simulation.crowd import facts_of, gather
from hunchwork.simulation.plan import Habits
from tests.simulation.tables import QUESTIONS, small_truth

TRUTH = small_truth(600)
SIZE, COLOUR = TRUTH.values.T[:2]


def said(column, is_target=False, **habits):
    (person,), fact = gather(1, Habits(**habits), seed=0), facts_of(TRUTH)[column]
    return np.array([person.answer(fact, row, is_target) for row in range(600)])


@pytest.mark.parametrize("column", range(4))
@pytest.mark.parametrize("lie", ["random", "inverted", "targets"])
def test_every_answer_is_one_that_the_question_allows(column, lie):
    for value in said(column, is_target=True, noise=3, liars=1, lie=lie, push=5):
        QUESTIONS[column].check(value)
    assert np.array_equal(said(column), TRUTH.values[:, column])


def test_noise_is_in_standard_deviations():
    assert np.std(said(0, noise=0.2) - SIZE) == pytest.approx(0.2 * SIZE.std(), rel=0.1)
    assert np.mean(said(1, noise=0.5) != COLOUR) == pytest.approx(0.25 * 2 / 3, abs=0.04)


def test_liars_answer_at_random_or_upside_down():
    assert abs(np.corrcoef(said(0, liars=1, lie="random"), SIZE)[0, 1]) < 0.1
    assert np.corrcoef(said(0, liars=1, lie="inverted"), SIZE)[0, 1] < -0.99


def test_those_who_push_move_only_targets_and_towards_a_higher_outcome():
    pushing = {"liars": 1, "lie": "targets", "push": 0.5}
    assert np.array_equal(said(0, **pushing), SIZE)
    assert said(0, True, **pushing) == pytest.approx(np.maximum(SIZE - 0.5 * SIZE.std(), 0))
    assert set(said(1, True, **pushing)) == {2}


def test_the_shares_are_exact_and_leave_honest_people_as_they_were():
    clean, mixed = (gather(30, Habits(noise=1, liars=share, drop_outs=share / 3), 0) for share in (0, 0.3))
    assert (sum(bool(each.lie) for each in mixed), sum(each.stamina < 1 for each in mixed)) == (9, 3)
    fact = facts_of(TRUTH)[0]
    assert all(b.lie or a.answer(fact, 0) == b.answer(fact, 0) for a, b in zip(clean, mixed, strict=True))
