import pickle
import re
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.dummy import DummyRegressor

from benchmarks.crowds import table_of
from hunchwork_modeler.engine.cycle import run_cycle
from hunchwork_modeler.engine.forward import look_forward
from hunchwork_modeler.engine.learning.models import learner_for
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.table import Answers, Table
from hunchwork_modeler.engine.training import Trainer, additive_model
from hunchwork_shared.errors import Invalid
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Result


def study(examples=80, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(examples, 5))
    y = 500 + 100 * (X[:, 0] + 0.6 * X[:, 1] + rng.normal(0, 0.7, examples))
    X[rng.random(X.shape) < 0.1] = np.nan
    return X, y


def survives_json(result):
    """NaN would be encoded as null, and a numpy scalar refused."""
    return msgspec.json.decode(msgspec.json.encode(result), type=Result) == result


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    ("X", "y"),
    [
        (np.empty((0, 0)), np.empty(0)),
        (np.empty((0, 3)), np.empty(0)),
        (np.empty((30, 0)), np.arange(30.0)),
        (np.eye(2), np.full(2, np.nan)),
        (np.eye(2), np.array([3, np.nan])),
        (np.full((30, 2), np.nan), np.arange(30.0)),
        (study(30)[0], np.full(30, 0.1)),
        (study(5)[0], study(5)[1]),
    ],
)
def test_empty_and_tiny_tables_have_too_little_data(X, y, live):
    result = run_cycle(table_of(X, y), live=live).result
    assert result.verdict == "too_little_data"
    assert survives_json(result)


QUESTIONS = [
    Question(id="n", text="N", type="number", core=True),
    Question(id="m", text="M", type="number"),
    Question(id="y", text="Y", type="yes_no"),
    Question(id="c", text="C", type="choice", options=("a", "b", "c"), core=True),
]
ODD_VALUES = st.lists(st.sampled_from([0, 1, 2, 3, 0.1, -7.5, 1e-9, 1e15, np.nan]), min_size=1, max_size=6)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 45), ODD_VALUES, ODD_VALUES, st.integers(0, 3), st.booleans(), st.integers(0, 99))
# A ResourceWarning comes from whichever earlier test's garbage happens to be collected now.
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_any_table_gives_a_result_in_plain_numbers(examples, labels, values, per_cell, live, seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice(values, (examples, 4)).astype(float)
    if per_cell:
        count = 4 * examples * per_cell
        example, question, person, source = rng.integers([examples or 1, 4, 4, 3], size=(count, 4)).T
        cells = Answers(
            example, question, rng.choice(values, count).astype(float), person, source - 1, "abcd", "st"
        )
    table = replace(
        table_of(cells, rng.choice(labels, examples).astype(float), QUESTIONS), proposed=frozenset("m")
    )
    assert survives_json(run_cycle(table, live=live).result)


def test_a_cycle_is_repeatable_picklable_and_predicts_its_targets():
    X, y = study()
    y[70:] = np.nan
    cycle = pickle.loads(pickle.dumps(run_cycle(table_of(X, y))))
    assert cycle.result == run_cycle(table_of(X, y)).result
    assert (cycle.result.verdict, cycle.result.examples) == ("signal", 70)
    listed = np.array([(each.value, each.low, each.high) for each in cycle.result.predictions])
    assert [each.example for each in cycle.result.predictions] == [str(row) for row in range(70, 80)]
    assert listed == pytest.approx(
        np.c_[cycle.predict(X[70:]), cycle.predictor.predict_interval(X[70:], 0.9)]
    )


def test_there_is_no_prediction_without_labels_and_no_result_for_an_infinite_one():
    with pytest.raises(Invalid, match="no example has an outcome"):
        run_cycle(table_of(np.eye(2), np.full(2, np.nan))).predict(np.eye(2))
    with pytest.raises(Invalid, match="too large"):
        run_cycle(table_of(np.eye(2), np.array([1, np.inf])))


def test_free_text_can_name_the_questions():
    X, y = study(30)
    table = Table(
        list(map(str, range(30))), [Question(text="?", type="number")] * 2, y, X[:, :2], names=["a b", "é"]
    )
    ranked = run_cycle(table, ModelSettings(questions=("é",))).result.questions
    assert [(each.name, each.status) for each in ranked] == [("é", "used"), ("a b", "not_chosen")]


def test_a_yes_no_outcome_gets_probabilities():
    X, y = study(120)
    cycle = run_cycle(table_of(X, (y > 520).astype(float)))
    assert cycle.result.verdict == "signal"
    assert np.all(np.abs(cycle.predict(10 * X) - 0.5) <= 0.5)


@pytest.mark.parametrize("live", [False, True])
def test_an_absurd_outcome_does_no_harm_stays_in_the_score_and_is_disclosed(live):
    X, y = study(200)
    clean = run_cycle(table_of(X, y), live=live).result
    y[30] = 46_575
    result = run_cycle(table_of(X, y), live=live).result
    assert (result.verdict, result.skill.examples) == ("signal", 200)
    assert result.skill.r2 == pytest.approx(clean.skill.r2, abs=0.07)
    assert [each.name for each in result.questions[:2]] == ["q0", "q1"]
    assert result.questions[0].r2 == pytest.approx(clean.questions[0].r2, abs=0.07)
    assert result.labels == msgspec.structs.replace(clean.labels, median=result.labels.median)
    assert re.search(r"1 outcome far beyond.*face value, R² is -?0\.0", result.notes[0])


@pytest.mark.parametrize(("examples", "height", "blur"), [(67, 1, 0), (300, 50, 1)])
def test_an_enormous_effect_of_a_rare_trait_is_not_taken_for_absurd(examples, height, blur):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(examples, 6))
    trait = np.arange(examples) % 34 == 0
    X[:, 0] = height * trait + blur * X[:, 0]
    cycle = run_cycle(table_of(X, X[:, 1] + 80 * trait + rng.normal(size=examples)))
    assert not cycle.result.pruned
    assert cycle.result.labels.high > 78
    found = next(each for each in cycle.result.questions if each.name == "q0")
    assert found.r2 > 0.9
    assert found.effect.size * height == pytest.approx(80, rel=0.05)
    assert cycle.predict(X[trait]).mean() > 60


def test_a_useless_model_is_never_signal():
    result = run_cycle(table_of(*study()), regressor=DummyRegressor(strategy="constant", constant=0)).result
    assert (result.verdict, result.model) == ("no_signal", "DummyRegressor")
    assert result.questions[0].significant
    assert "does not yet beat the average" in result.notes[0]


class Recaller(RegressorMixin, BaseEstimator):
    """Perfect on a row that it was trained on, and says 0 about any other."""

    def fit(self, X, y):
        self.known_ = {row.tobytes(): label for row, label in zip(X, y, strict=True)}
        return self

    def predict(self, X):
        return np.array([self.known_.get(row.tobytes(), 0.0) for row in X])


def test_no_score_comes_from_an_example_or_a_copy_that_the_model_had_seen():
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(40, 2)), (2, 1)), np.tile(rng.normal(size=40), 2)
    cycle = run_cycle(table_of(X, y), live=True, regressor=Recaller())
    assert cycle.predict(X) == pytest.approx(y)
    assert cycle.result.skill.median_abs_error == pytest.approx(np.median(np.abs(y)))
    assert cycle.result.forward.median_abs_error == pytest.approx(np.median(np.abs(y[10:40])))


def test_a_forward_prediction_knows_neither_its_own_label_nor_any_later():
    X, y = study(60)

    def forward(labels):
        material = Material(table_of(X, labels), ModelSettings())
        trainer = Trainer(material, material.chosen, learner_for("crowd", 0, False))
        return look_forward(material, trainer.train).predicted

    before, after = forward(y), forward(np.r_[y[:23], -y[23:]])
    assert np.array_equal(before[:24], after[:24], equal_nan=True)
    assert not np.isclose(before[-1], after[-1])


def test_progress_rises_to_its_total():
    steps = []
    run_cycle(table_of(*study(40)), live=True, progress=lambda done, total: steps.append((done, total)))
    total = steps[0][1]
    assert steps == [(done, total) for done in range(total + 1)]


def test_the_additive_model_reads_only_its_own_rows_and_the_allowed_questions():
    X, y = study()
    rows, limited = np.arange(50), ModelSettings(questions=("q0", "q1", "q2"))
    table = replace(table_of(X, y), proposed=frozenset({"q0", "q1"}), awaiting=frozenset({"q1"}))
    model = additive_model(table, rows, limited)
    assert model == additive_model(replace(table, labels=np.r_[y[:50], 1e6 * X[50:, 0]]), rows, limited)
    assert {"q0"} <= set(model.terms) <= {"q0", "q2"}
    assert model.predict([("q0", 1.0)]) > model.predict([]) + 50
    assert additive_model(table, rows[:0], limited) is None
