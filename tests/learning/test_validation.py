import numpy as np
import pytest

from hunchwork_modeler.engine.learning.intervals import Intervals
from hunchwork_modeler.engine.learning.models import learner_for
from hunchwork_modeler.engine.learning.sample import Forecast
from hunchwork_modeler.engine.learning.validation import skill_of, validate
from tests.learning.samples import fit, linear_table, sample_of


def validated(sample, model="crowd"):
    def fit_on(rows):
        fitted = learner_for(model, 0, False)(sample.rows(rows))
        return lambda held: fitted.forecast(sample.X[held])

    return validate(sample, fit_on, seed=0)


def intervals_of(errors, **rest):
    count = len(errors)
    return Intervals(
        sample_of(np.empty((count, 0)), errors, **rest), Forecast(np.zeros(count), np.ones(count))
    )


AT_ZERO = Forecast(np.zeros(1), np.ones(1))


@pytest.mark.parametrize(
    ("examples", "method", "fits"), [(12, "jackknife", 12), (64, "folds", 10), (900, "folds", 5)]
)
def test_every_row_is_predicted_once_without_any_of_its_copies(examples, method, fits):
    groups = 7 * np.tile(np.arange(examples), 2)
    held_out = []

    def fit_on(rows):
        def forecast(held):
            assert not np.isin(groups[held], groups[rows]).any()
            assert len(held) + len(rows) == len(groups)
            held_out.append(held)
            return Forecast(np.zeros(len(held)), np.ones(len(held)))

        return forecast

    sample = sample_of(np.empty((len(groups), 0)), groups.astype(float), groups=groups)
    assert validate(sample, fit_on, seed=0).skill.method == method
    assert len(held_out) == fits
    assert sorted(np.concatenate(held_out)) == list(range(len(groups)))


def test_copies_merge_into_one_row_with_every_answer():
    X = np.array([[np.nan, 1, np.nan], [5, 5, 5], [2, 3, np.nan], [6, 6, 6]])
    merged = sample_of(X, np.array([1.0, 7, 3, 9]), groups=np.array([0, 1, 0, 3])).without_copies()
    assert np.array_equal(merged.X, [[2, 1, np.nan], [5, 5, 5], [6, 6, 6]], equal_nan=True)
    assert merged.y.tolist() == [2, 7, 9]


def test_skill_is_measured_against_the_baseline():
    skill = skill_of("folds", np.array([1.0, 2, 6]), np.array([2.0, 2, 3]), np.full(3, 2.0))
    assert (skill.r2, skill.median_abs_error, skill.mad) == (pytest.approx(1 - 10 / 17), 1, 1)
    assert skill_of("folds", np.ones(3), np.ones(3), np.ones(3)).r2 is None


def test_predicting_the_training_mean_has_no_skill():
    assert validated(sample_of(np.empty((9, 0)), np.arange(9.0))).skill.r2 == pytest.approx(0)


def test_two_examples_give_no_skill_and_no_interval():
    validation = validated(sample_of(np.eye(2), np.arange(2.0)))
    assert (validation.skill.method, validation.skill.r2) == ("none", None)
    assert validation.intervals.around(AT_ZERO, 0.5) is None


@pytest.mark.parametrize(("confidence", "needed"), [(0.8, 4), (0.9, 9), (0.99, 99)])
def test_an_interval_needs_enough_distinct_examples(confidence, needed):
    errors = np.random.default_rng(0).normal(size=needed)
    assert intervals_of(errors).around(AT_ZERO, confidence) is not None
    assert intervals_of(errors[1:]).around(AT_ZERO, confidence) is None
    copied = intervals_of(np.tile(errors[1:], 5), groups=np.tile(np.arange(needed - 1), 5))
    assert copied.around(AT_ZERO, confidence) is None


def test_one_absurd_error_does_not_set_the_width():
    errors = np.random.default_rng(0).normal(size=13)
    clean, dirty = (
        np.ptp(intervals_of(each).around(AT_ZERO, 0.9)) for each in (errors, np.r_[errors, 46_575])
    )
    assert dirty < 1.3 * clean


@pytest.mark.parametrize("confidence", [0.5, 0.9, 0.99])
def test_heavy_tailed_errors_are_covered_at_any_confidence(confidence):
    errors = 5 * np.random.default_rng(0).standard_t(3, size=40_000)
    ((low, high),) = intervals_of(errors[:2000]).around(AT_ZERO, confidence)
    assert np.mean((errors < low) | (errors > high)) == pytest.approx(1 - confidence, rel=0.25)


@pytest.mark.parametrize(
    ("model", "examples", "tables"),
    [("crowd", 13, 60), ("crowd", 64, 20), ("crowd", 300, 4), ("linear", 30, 60)],
)
@pytest.mark.parametrize("skewed", [False, True])
def test_ninety_percent_intervals_cover(model, examples, tables, skewed):
    rng, covered = np.random.default_rng(0), []
    for _ in range(tables):
        X, y = linear_table(rng, examples + 400, questions=5)
        y = np.exp(y / 3) if skewed else y
        intervals = validated(sample_of(X[:examples], y[:examples]), model).intervals
        low, high = intervals.around(fit(X[:examples], y[:examples], model).forecast(X[examples:]), 0.9).T
        covered.append((low <= y[examples:]) & (y[examples:] <= high))
    assert 0.87 <= np.mean(covered) <= 0.95


def test_reported_skill_is_close_to_the_skill_on_unseen_rows():
    rng, gaps = np.random.default_rng(0), []
    for _ in range(30):
        X, y = linear_table(rng, 564, questions=30, blank=0.4)
        predicted = fit(X[:64], y[:64]).predict(X[64:])
        unseen = skill_of("none", y[64:], predicted, np.full(500, y[:64].mean()))
        gaps.append(validated(sample_of(X[:64], y[:64])).skill.r2 - unseen.r2)
    assert abs(np.mean(gaps)) < 0.05
