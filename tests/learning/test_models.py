import pickle
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from hunchwork_modeler.engine.learning.additive import fit_additive
from hunchwork_modeler.engine.learning.sparse_forest import MOST_MEMBERS
from hunchwork_shared.model_settings import ModelName
from tests.learning.samples import fit, linear_table, r2, sample_of

MODELS = [*get_args(ModelName), SVR(), make_pipeline(StandardScaler(), Ridge()), RandomForestRegressor(20)]
AWKWARD = st.sampled_from([np.nan, 0, 1, 2, 0.1, -7, 1e-9, 1e15, -1e15])


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_every_model_learns_from_blanks_and_choices_and_repeats_itself(model):
    rng = np.random.default_rng(0)
    X, y = linear_table(rng, 600, questions=5)
    X[:, 4] = rng.choice([1, 2, 3, np.nan], 600)
    y += 3 * (X[:, 4] == 2)
    first, second = (fit(X[:300], y[:300], model, choices=[4]) for _ in range(2))
    assert r2(y[300:], first.predict(X[300:])) > 0.4
    assert np.array_equal(pickle.loads(pickle.dumps(first)).predict(X), second.predict(X))


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_every_model_gives_a_disputed_row_a_wider_error(model):
    X, y = linear_table(np.random.default_rng(0), 60, questions=3, blank=0)
    fitted = fit(X, y, model, variance=np.full(X.shape, 0.01))
    assert fitted.forecast(X, np.ones(X.shape)).spread.mean() > 1.1 * fitted.forecast(X).spread.mean()


@st.composite
def awkward_tables(draw):
    rows, questions = draw(st.integers(1, 12)), draw(st.integers(0, 4))
    X = draw(arrays(float, (rows + 3, questions), elements=AWKWARD, fill=st.nothing() | AWKWARD))
    y = draw(arrays(float, rows, elements=AWKWARD.filter(np.isfinite)))
    return X, y


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, deadline=None, max_examples=400)
@given(awkward_tables(), st.sampled_from(["crowd", "crowd", "linear", "sparse-neighbours"]), st.booleans())
def test_any_table_gets_finite_forecasts(table, model, binary):
    X, y = table
    y = (y > 0).astype(float) if binary else y
    forecast = fit(X[: len(y)], y, model, binary).forecast(X)
    assert np.isfinite([forecast.value, forecast.spread]).all()
    assert (forecast.spread >= 0).all()
    assert (np.abs(forecast.lean) < 1).all()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, deadline=None, max_examples=200)
@given(awkward_tables())
def test_any_table_gets_an_additive_model_that_stays_among_the_labels(table):
    X, y = table
    model = fit_additive(sample_of(X[: len(y)], y), "abcd")
    answers = [(name, value) for name, value in zip("abcd", X[-1], strict=False) if np.isfinite(value)]
    assert y.min() <= model.predict(answers) <= y.max()


def test_linear_is_least_squares_with_zeros_for_blanks():
    X, y = linear_table(np.random.default_rng(0), 50)
    ours, theirs = fit(X + 3, y, "linear"), LinearRegression().fit(np.nan_to_num(X + 3), y)
    assert ours.coefficients == pytest.approx(theirs.coef_)
    assert ours.predict(X) == pytest.approx(theirs.predict(np.nan_to_num(X)))
    assert fit(X, y).coefficients is None


def test_a_choice_has_no_single_coefficient():
    X, y = linear_table(np.random.default_rng(0), 200, questions=2, blank=0, noise=0)
    X = np.column_stack([np.arange(200) % 3 + 1, X])
    assert fit(X, y, "linear", choices=[0]).coefficients == pytest.approx([np.nan, 2, -1], nan_ok=True)


def test_a_disputed_row_weighs_less_in_a_plain_model():
    X, y = linear_table(np.random.default_rng(0), 200, questions=2, blank=0, noise=0)
    variance = np.repeat([0.0, 9.0], 200).reshape(200, 2)
    X[100:] = X[100:][::-1]
    assert (
        2 > fit(X, y, "linear", variance=variance).coefficients[0] > 1.2 * fit(X, y, "linear").coefficients[0]
    )


def test_boosting_is_scikit_learns_with_its_defaults():
    X, y = linear_table(np.random.default_rng(0), 100)
    assert fit(X, y, "boosting").predict(X) == pytest.approx(
        HistGradientBoostingRegressor().fit(X, y).predict(X)
    )


def test_a_pipeline_with_its_own_imputer_sees_the_blanks():
    X, y = linear_table(np.random.default_rng(0), 100)
    pipeline = make_pipeline(StandardScaler(), SimpleImputer(strategy="constant", fill_value=9), Ridge())
    assert fit(X, y, pipeline).predict(X) == pytest.approx(pipeline.fit(X, y).predict(X))


def test_the_sparse_forest_visits_every_subset_of_a_narrow_table():
    X, y = linear_table(np.random.default_rng(0), 100, questions=5)
    forest = fit(X, y, "sparse-ridge")
    assert len({tuple(member.columns) for member in forest.members}) == 2**5 - 1
    assert forest.predict(np.full((1, 5), np.nan)) == pytest.approx(y.mean())


def test_the_sparse_forest_is_bounded_on_a_wide_table():
    X, y = linear_table(np.random.default_rng(0), 900, questions=200, blank=0.5)
    forest = fit(X[:600], y[:600], "sparse-ridge")
    assert len(forest.members) <= MOST_MEMBERS
    assert r2(y[600:], forest.predict(X[600:])) > 0.2


def test_the_additive_model_predicts_from_any_subset_of_answers():
    rng = np.random.default_rng(0)
    X, y = linear_table(rng, 500, questions=4)
    X[:, 3] = rng.choice([1, 2, 4], 500)
    y += 3 * (X[:, 3] == 2)
    X[0, 0], y[1] = 200_000, 46_575
    model = fit_additive(sample_of(X, y, choices=[3]), ["a", "b", "useless", "choice"])
    usual = model.predict([])
    assert usual == pytest.approx(21, abs=0.3)
    changes = {
        ("a", 1): 2,
        ("b", 1): -1,
        ("useless", 1): 0,
        ("choice", 1): -1,
        ("choice", 2): 2,
        ("choice", 3): 0,
    }
    for answer, change in changes.items():
        assert model.predict([answer]) - usual == pytest.approx(change, abs=0.5)
    assert model.predict([("a", 200_000)]) < 28
