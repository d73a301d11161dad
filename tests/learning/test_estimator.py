import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.utils.estimator_checks import estimator_checks_generator

from hunchwork import CrowdRegressor
from hunchwork_shared.errors import Invalid
from tests.learning.samples import linear_table, r2

# The array API check runs only under a SciPy switch, and the estimator claims nothing but NumPy.
CHECKS = [
    check
    for _, check in estimator_checks_generator(CrowdRegressor())
    if "array_api" not in check.func.__name__
]


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.func.__name__)
def test_scikit_learn_check(check):
    check(CrowdRegressor())


@pytest.fixture(scope="module")
def table():
    return linear_table(np.random.default_rng(0), 400)


def test_one_fit_is_the_whole_cycle(table):
    X, y = table
    model = CrowdRegressor().fit(X[:100], y[:100])
    assert model.verdict_ == "signal"
    assert model.skill_ == pytest.approx(r2(y[100:], model.predict(X[100:])), abs=0.15)
    assert model.result_.questions[0].name == "x0"
    narrow, wide = (model.predict_interval(X[100:], confidence) for confidence in (0.5, 0.9))
    ordered = np.column_stack([wide[:, 0], narrow[:, 0], model.predict(X[100:]), narrow[:, 1], wide[:, 1]])
    assert (np.diff(ordered) > 0).all()


def test_the_same_seed_gives_the_same_result_and_a_pickle_keeps_it(table):
    X, y = table
    first, second = CrowdRegressor().fit(X, y), pickle.loads(pickle.dumps(CrowdRegressor().fit(X, y)))
    assert first.result_ == second.result_
    assert np.array_equal(first.predict_interval(X), second.predict_interval(X))
    assert CrowdRegressor(random_state=1).fit(X, y).skill_ != first.skill_


@pytest.mark.parametrize(("model", "name"), [("linear", "linear"), (Ridge(), "Ridge")])
def test_another_model_can_be_named_or_passed(table, model, name):
    fitted = CrowdRegressor(model).fit(*table)
    assert fitted.result_.model == name
    assert fitted.skill_ > 0.5


def test_a_frame_may_hold_words_categories_booleans_and_blanks():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "heating": rng.choice(["Gas", "gas ", "Oil", "Wood", None], 200),
            "district": pd.Categorical(rng.choice([10, 20, 30], 200)),
            "has pool": pd.array(rng.choice([True, False, None], 200), dtype="boolean"),
            "rooms": pd.array(rng.choice([1, 2, 5, None], 200), dtype="Int64"),
            "country": "US",
            "serial": [f"house {number}" for number in range(200)],
        }
    )
    y = 4 * frame["heating"].eq("Oil") + 3 * frame["district"].eq(20) + 2 * frame["has pool"].fillna(False)
    untouched = frame.copy()
    model = CrowdRegressor().fit(frame, y.to_numpy(float) + 0.3 * rng.normal(size=200))
    assert frame.equals(untouched)
    assert model.result_.questions[0].name == "heating"
    asked = frame.iloc[[0] * 4].assign(
        heating=["OIL", "gas", "coal", None], district=20.0, **{"has pool": True}
    )
    predicted = model.predict(asked)
    assert predicted[:2] == pytest.approx([9, 5], abs=0.6)
    assert predicted[2] == pytest.approx(predicted[3])
    with pytest.raises(Invalid, match="“rooms” must hold numbers"):
        model.predict(asked.assign(rooms="many"))


def test_too_few_examples_give_no_interval_and_no_skill():
    model = CrowdRegressor().fit(np.eye(2), [3, 5])
    assert model.verdict_ == "too_little_data"
    assert np.isnan(model.skill_)
    with pytest.raises(Invalid, match="too few examples for a 90% interval"):
        model.predict_interval(np.eye(2))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"model": "magic"}, "one of crowd, linear"),
        ({"min_answers": -1}, "min_answers"),
        ({"random_state": 0.5}, "random_state"),
    ],
)
def test_a_bad_option_is_named(table, options, complaint):
    with pytest.raises(Invalid, match=complaint):
        CrowdRegressor(**options).fit(*table)


def test_confidence_is_a_share_and_not_a_percentage(table):
    with pytest.raises(Invalid, match="between 0 and 1"):
        CrowdRegressor().fit(*table).predict_interval(table[0], confidence=90)
