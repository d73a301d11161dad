from dataclasses import replace

import msgspec
import numpy as np
import pytest
from scipy.stats import linregress

from benchmarks.crowds import table_of
from hunchwork_modeler.engine.cycle import run_cycle
from hunchwork_modeler.engine.effects import dominates, effects_of
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.questions import Question

NUMBER = Question(text="A", type="number")


def by_name(table, **settings):
    return {each.name: each for each in run_cycle(table, ModelSettings(**settings)).result.questions}


def study(examples=80, questions=4, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(examples, questions))
    return rng, X, 2 * X[:, 0] + rng.normal(size=examples)


def test_on_clean_answers_r2_and_effect_are_those_of_least_squares():
    _, X, y = study()
    X[:20, 0] = np.nan
    found, line = by_name(table_of(X, y))["q0"], linregress(X[20:, 0], y[20:])
    assert (found.answers, found.r2, found.effect.size) == pytest.approx((60, line.rvalue**2, line.slope))
    assert found.significant


def test_effect_intervals_cover_the_truth_when_scatter_is_unequal():
    rng = np.random.default_rng(0)
    covered = []
    for x in rng.normal(size=(600, 80)):
        (effect,) = effects_of(NUMBER, x, 3 * x + x * rng.normal(size=80), np.empty((80, 0)), 0.9)
        covered.append(effect.low < 3 < effect.high)
    assert 0.85 < np.mean(covered) < 0.94


def test_adjusting_for_a_core_question_removes_what_it_explains():
    rng, X, y = study(200)
    X[:, 1] = X[:, 0] + rng.normal(size=200)
    table = table_of(X, y)
    core, *others = table.questions
    found = by_name(replace(table, questions=[msgspec.structs.replace(core, core=True), *others]))
    proxy = found["q1"]
    assert proxy.effect.low > 0.5
    assert proxy.adjusted_effect.size == pytest.approx(
        np.linalg.lstsq(np.c_[X[:, :2], np.ones(200)], y)[0][1]
    )
    assert proxy.added_r2 < 0.01 < 0.3 < found["q0"].added_r2
    assert found["q0"].adjusted_effect is None


def test_neither_a_handful_of_answers_nor_one_bad_answer_tops_the_ranking():
    rng, X, _ = study(100, 5)
    y = 0.35 * X[:, 0] + rng.normal(size=100)
    X[:, 1:3] = np.nan
    X[:3, 1], X[:5, 2] = y[:3], y[:5]
    X[:, 3] = rng.integers(2, size=100)
    X[50:, 3], X[0, 3], y[0] = np.nan, 11, 5
    assert linregress(X[:50, 3], y[:50]).rvalue ** 2 > 0.2
    ranked = run_cycle(table_of(X, y)).result.questions
    assert (ranked[0].name, ranked[-1].name, ranked[-1].status) == ("q0", "q1", "too_few_answers")
    assert next(each.r2 for each in ranked if each.name == "q3") < 0.06


@pytest.mark.parametrize("live", [False, True])
def test_a_choice_is_not_read_as_a_scale(live):
    rng = np.random.default_rng(0)
    fuel = rng.integers(1, 4, 90).astype(float)
    question = Question(id="fuel", text="Fuel?", type="choice", options=("gas", "wood", "oil", "coal"))
    result = run_cycle(
        table_of(fuel[:, None], 5 * (fuel == 2) + rng.normal(size=90), [question]), live=live
    ).result
    (found,) = result.questions
    assert found.significant
    assert min(found.r2, found.added_r2, result.skill.r2) > 0.7
    assert (found.effect.option, found.effect.size) == ("wood", pytest.approx(5, abs=0.5))
    assert [each.option for each in found.options] == ["gas", "wood", "oil"]


def test_a_model_can_be_limited_to_chosen_or_well_answered_questions():
    _, X, y = study()
    X[30:, 0] = np.nan
    for settings, status in (
        (ModelSettings(questions=("q1", "q2")), "not_chosen"),
        (ModelSettings(min_answers=31), "too_few_answers"),
    ):
        cycle = run_cycle(table_of(X, y), settings)
        assert cycle.result.verdict == "no_signal"
        assert next(each.status for each in cycle.result.questions if each.name == "q0") == status
        assert np.array_equal(cycle.predict(X), cycle.predict(X * [-1, 1, 1, 1]))


def test_the_linear_model_reports_its_coefficients():
    _, X, y = study()
    found = by_name(table_of(X, y), name="linear", questions=("q0", "q2"))
    slopes = np.linalg.lstsq(np.c_[X[:, [0, 2]], np.ones(80)], y)[0]
    assert [found[name].coefficient for name in ("q0", "q2")] == pytest.approx(slopes[:2])
    assert found["q1"].coefficient is None


def test_a_dominant_question_is_kept_out_until_approved_and_then_disclosed():
    _, X, y = study()
    proposed = replace(table_of(X, y), proposed=frozenset({"q0", "q1"}))
    held = run_cycle(proposed).result
    assert (held.questions[-1].name, held.questions[-1].status, held.verdict) == (
        "q0",
        "dominant",
        "no_signal",
    )
    approved = run_cycle(replace(proposed, approved=frozenset({"q0"}))).result
    assert (approved.questions[0].name, approved.questions[0].status, approved.verdict) == (
        "q0",
        "used",
        "signal",
    )
    assert "depends heavily on “Question 0”" in approved.notes[0]
    assert by_name(replace(proposed, awaiting=frozenset({"q1"})))["q1"].status == "dominant"
    assert by_name(proposed, dominant_r2=0.95)["q0"].status == "used"


def test_dominance_is_judged_with_the_sample_size_and_sees_through_a_curve():
    x = np.tile([0.0, 0, 1, 1], 50)
    y = x + np.tile([-0.35, 0.35], 100)
    assert not dominates(NUMBER, x[:12], y[:12], 0.5)
    assert dominates(NUMBER, x, y, 0.5)
    steep = np.linspace(0, 40, 30)
    assert dominates(NUMBER, np.exp(steep), steep, 0.5)
