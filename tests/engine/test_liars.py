import numpy as np
import pytest

from benchmarks.crowds import SimulatedPanel, table_of
from hunchwork_modeler.engine.cycle import run_cycle

LABELLED, LIARS = 60, 9


def world(seed, targets):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(LABELLED + targets, 6))
    return rng, X, X.sum(axis=1) + rng.normal(0, 1.5, len(X))


def fit(panel, value, y):
    return run_cycle(table_of(panel.answers(value), np.where(np.arange(len(y)) < LABELLED, y, np.nan))).result


def r2(result, y):
    errors = y[LABELLED:] - [prediction.value for prediction in result.predictions]
    return 1 - np.mean(errors**2) / y[LABELLED:].var()


def pruned_people(result):
    return {int(each.name[1:]) for each in result.pruned if each.kind == "participant"}


def test_nine_liars_of_thirty_leave_most_of_the_skill_and_only_liars_are_pruned():
    rng, X, y = world(0, targets=100)
    panel = SimulatedPanel.answering(rng, X, 3)
    clean = fit(panel, panel.value, y)
    assert not pruned_people(clean)
    on_targets = np.where(panel.example >= LABELLED, panel.pushed(np.full(6, 2)), panel.value)
    for lies in (panel.at_random(rng), panel.inverted(), on_targets):
        result = fit(panel, np.where(panel.participant < LIARS, lies, panel.value), y)
        assert r2(result, y) > 0.9 * r2(clean, y)
        assert set() < pruned_people(result) <= set(range(LIARS))


@pytest.mark.parametrize("push", [0.5, 2])
def test_pushing_a_single_target_moves_it_little_and_its_unweighted_prediction_more(push):
    weighted, unweighted = [], []
    for seed in range(4):
        rng, X, y = world(seed, targets=1)
        panel = SimulatedPanel.answering(rng, X, np.append(np.full(LABELLED, 3), 15))
        lying = (panel.participant < LIARS) & (panel.example == LABELLED)
        (clean,) = fit(panel, panel.value, y).predictions
        (moved,) = fit(panel, np.where(lying, panel.pushed(np.full(6, push)), panel.value), y).predictions
        half_width = (clean.high - clean.low) / 2
        weighted.append(abs(moved.value - clean.value) / half_width)
        unweighted.append((moved.unweighted - clean.unweighted) / half_width)
    assert np.mean(weighted) < min(0.25, 0.7 * np.mean(unweighted))


def test_the_largest_shift_is_that_of_a_cycle_without_the_participant():
    rng, X, y = world(0, targets=1)
    panel = SimulatedPanel.answering(rng, X, 1, people=4, noise=0)
    (whole,) = fit(panel, panel.value, y).predictions
    without = (fit(panel, np.where(panel.participant == each, np.nan, panel.value), y) for each in range(4))
    moves = [abs(result.predictions[0].value - whole.value) for result in without]
    assert whole.largest_shift == pytest.approx(max(moves))


@pytest.mark.parametrize("guesses", ["apart", "alike"])
def test_one_expert_among_six_guessers_is_heard(guesses):
    rng, X, y = world(2, targets=60)
    panel = SimulatedPanel.answering(rng, X, 7, people=7, noise=0.1)
    rumour = panel.value + (rng.normal(size=X.shape) - X)[panel.example, panel.question]
    guess = panel.at_random(rng) if guesses == "apart" else rumour
    result = fit(panel, np.where(panel.participant == 0, panel.value, guess), y)
    assert 0 not in pruned_people(result)
    assert result.verdict == "signal"
    assert r2(result, y) > 0.75 * r2(fit(panel, panel.value, y), y)
