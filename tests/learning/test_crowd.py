import numpy as np
import pytest
from scipy.special import expit

from hunchwork_modeler.engine.learning import crowd
from tests.learning.samples import fit, linear_table, r2


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_absurd_answers_do_no_harm_in_training_or_after(rng):
    X, y = linear_table(rng, 1064)
    dirty = np.where(rng.random(X.shape) < 0.015, 200_000, X)
    clean_r2 = r2(y[64:], fit(X[:64], y[:64]).predict(X[64:]))
    assert r2(y[64:], fit(dirty[:64], y[:64]).predict(dirty[64:])) > clean_r2 - 0.04 > 0.5


@pytest.mark.parametrize(("examples", "absurd"), [(30, 1), (64, 2), (300, 6)])
def test_absurd_outcomes_do_no_harm(rng, examples, absurd):
    X, y = linear_table(rng, examples + 1000)
    dirty = np.where(np.arange(examples) < absurd, 46_575, y[:examples])
    clean_r2 = r2(y[examples:], fit(X[:examples], y[:examples]).predict(X[examples:]))
    assert r2(y[examples:], fit(X[:examples], dirty).predict(X[examples:])) > clean_r2 - 0.06


def test_a_skewed_outcome_is_predicted_at_its_mean_with_errors_that_grow_and_lean_up(rng):
    X, log_y = linear_table(rng, 3400, noise=2)
    y = np.exp(log_y / 3)
    forecast = fit(X[:400], y[:400]).forecast(X[400:])
    assert forecast.value.mean() == pytest.approx(y[400:].mean(), rel=0.1)
    high = forecast.value > np.median(forecast.value)
    assert forecast.spread[high].mean() > 1.5 * forecast.spread[~high].mean()
    assert np.mean(forecast.lean) > 0.1


@pytest.mark.parametrize("effect", [5, 40])
@pytest.mark.parametrize("answer_noise", [0, 0.02], ids=["yes_no", "number"])
def test_a_strong_trait_in_three_percent_of_rows_survives(rng, effect, answer_noise):
    X, y = linear_table(rng, 200, questions=20)
    trait = np.arange(200) < 6
    X[:, 5] = trait + answer_noise * rng.normal(size=200)
    model = fit(X, y + effect * trait)
    holders = X[6:].copy()
    holders[:, 5] = 1
    assert np.mean(model.predict(holders) - model.predict(X[6:])) == pytest.approx(effect, rel=0.3)


def test_a_long_tailed_answer_can_still_act_in_a_straight_line(rng):
    X = rng.lognormal(size=(900, 4))
    y = X @ [1, 2, 3, 0] + 0.3 * rng.normal(size=900)
    assert r2(y[400:], fit(X[:400], y[:400]).predict(X[400:])) > 0.9


@pytest.mark.parametrize(
    "shape", [lambda X: X[:, 0] ** 2, lambda X: X[:, 0] * X[:, 1]], ids=["curve", "product"]
)
def test_effects_without_any_correlation_are_found(rng, shape):
    X = rng.normal(size=(900, 10))
    y = shape(X) + 0.3 * rng.normal(size=900)
    assert r2(y[400:], fit(X[:400], y[:400]).predict(X[400:])) > 0.7


def test_noise_is_mostly_left_alone(rng):
    spreads = [
        fit(rng.normal(size=(200, 40)), rng.normal(size=200)).predict(rng.normal(size=(100, 40))).var()
        for _ in range(9)
    ]
    assert np.median(spreads) < 0.02


def test_a_choice_has_no_order(rng):
    X, y = linear_table(rng, 150)
    X[:, 7] = rng.integers(1, 6, 150)
    heights = np.array([0, 6, -4, 5, -3])
    model = fit(X, y + heights[X[:, 7].astype(int) - 1], choices=[7])
    asked = np.zeros((5, 8))
    asked[:, 7] = np.arange(1, 6)
    assert model.predict(asked) == pytest.approx(20 + heights, abs=1)


def test_a_blank_is_read_from_a_related_answer_and_widens_the_error(rng):
    X, y = linear_table(rng, 300, blank=0, noise=0.5)
    X[:, 2] = X[:, 0] + 0.3 * rng.normal(size=300)
    asked = np.zeros((3, 8))
    asked[:, [0, 2]] = [1, 1], [np.nan, 1], [np.nan, np.nan]
    forecast = fit(X, y).forecast(asked)
    assert forecast.value == pytest.approx([22, 21.8, 20], abs=0.4)
    assert forecast.spread[0] < forecast.spread[1] < forecast.spread[2] / 1.5


def test_disagreement_reaches_the_fit_and_the_error(rng):
    X, y = linear_table(rng, 1200, blank=0, noise=0.3)
    variance = np.where(rng.random(X.shape) < 0.3, 4.0, 0)
    heard = X + np.sqrt(variance) * rng.normal(size=X.shape)
    told = fit(heard[:200], y[:200], variance=variance[:200])
    assert r2(y[200:], told.predict(X[200:])) > r2(y[200:], fit(heard[:200], y[:200]).predict(X[200:])) + 0.03
    settled, disputed = (told.forecast(X[200:], np.full((1000, 8), each)) for each in (0.0, 4.0))
    assert disputed.spread.mean() > 1.3 * settled.spread.mean()
    assert disputed.value.std() < settled.value.std()


def test_copies_count_once(rng):
    X, y = linear_table(rng, 60)
    rows = np.concatenate([np.arange(60), rng.integers(60, size=100)])
    assert fit(X[rows], y[rows], groups=rows).predict(X) == pytest.approx(fit(X, y).predict(X))


def test_units_do_not_matter(rng):
    X, y = linear_table(rng, 80)
    units = np.geomspace(1e-6, 1e9, 8)
    converted = fit((X + 5) * units, y * 1e6).predict((X + 5) * units)
    assert converted / 1e6 == pytest.approx(fit(X, y).predict(X))


def test_a_very_wide_table_keeps_its_promising_questions(rng, monkeypatch):
    monkeypatch.setattr(crowd, "MOST_COLUMNS", 10)
    X, y = linear_table(rng, 500, questions=100)
    X = X[:, ::-1]
    assert r2(y[200:], fit(X[:200], y[:200], variance=np.zeros((200, 100))).predict(X[200:])) > 0.55


@pytest.mark.parametrize("model", ["crowd", "linear", "boosting"])
@pytest.mark.parametrize("offset", [0, -3], ids=["even", "rare"])
def test_probabilities_come_true_as_often_as_they_say(rng, model, offset):
    X, score = linear_table(rng, 8500, noise=0)
    y = (rng.random(8500) < expit(score - 20 + offset)).astype(float)
    p = fit(X[:500], y[:500], model, binary=True).predict(X[500:])
    assert ((p > 0) & (p < 1)).all()
    assert np.abs(np.bincount((p * 10).astype(int), p - y[500:])).sum() / len(p) < 0.05
    assert r2(y[500:], p) > 0.1


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5])
def test_an_outcome_that_is_mostly_zero_is_predicted_at_its_mean(share):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(600, 5)), (rng.random(300) < share) * rng.lognormal(6.5, 0.5, 300)
    assert fit(X[:300], y).predict(X[300:]).mean() == pytest.approx(y.mean(), rel=0.15)
