import numpy as np
import pytest

from hunchwork_modeler.engine.extremes import label_limits, singles_out, tame_answers

RNG = np.random.default_rng(0)
RARE = np.r_[np.zeros(97), np.ones(3)]


def tame_labels(labels):
    return np.clip(labels, *label_limits(labels, lambda rows: False))


@pytest.mark.parametrize("answers", [RNG.normal(size=500), RNG.integers(1, 6, 40).astype(float), RARE])
def test_ordinary_answers_and_rare_traits_stay_as_they_are(answers):
    assert np.array_equal(tame_answers(answers), answers)


@pytest.mark.parametrize("answers", [np.tile([0.0, 1.0], 20), RARE, np.linspace(0, 1, 6)])
def test_an_absurd_answer_becomes_the_nearest_ordinary_one(answers):
    assert np.array_equal(tame_answers(np.append(answers, 11)), np.append(answers, 1))


def test_an_absurd_label_is_still_found_beyond_a_trait():
    labels = np.r_[np.linspace(0, 1, 197), 50, 51, 9000]
    holders = (labels > 1) & (labels < 100)
    assert label_limits(labels, lambda rows: singles_out(holders.astype(float), rows)) == (0, 51)


def test_absurd_labels_on_both_sides_become_the_nearest_ordinary_ones():
    ordinary = np.linspace(100, 900, 40)
    assert np.array_equal(tame_labels(np.r_[46_575, ordinary, -9e9]), np.r_[900, ordinary, 100])


@pytest.mark.parametrize("labels", [RARE, np.r_[np.zeros(99), 1], np.exp(np.linspace(0, 12, 60))])
def test_rare_outcomes_and_long_tails_stay_as_they_are(labels):
    assert np.array_equal(tame_labels(labels), labels)
