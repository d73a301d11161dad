import itertools

import numpy as np
import pytest
from scipy.special import ndtri

from benchmarks.crowds import LABELS, mixed_answers, noise_table, routed, table_of
from hunchwork_modeler.engine.cycle import run_cycle
from hunchwork_modeler.engine.evidence import betting
from hunchwork_modeler.engine.evidence.ranks import arrival_ranks
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.verdict import weigh_questions
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.questions import Question
from hunchwork_shared.stakes import EITHER_WAY, QUESTIONS_FALSE_ALARM, stakes_of


def evidence(table, live=False):
    material = Material(table, ModelSettings())
    return weigh_questions(material, material.chosen, live)


def test_arrival_ranks_match_counting():
    values = np.random.default_rng(0).integers(40, size=300).astype(float)
    below, through = arrival_ranks(values)
    assert below == pytest.approx([np.mean(values[: i + 1] < value) for i, value in enumerate(values)])
    assert through == pytest.approx([np.mean(values[: i + 1] <= value) for i, value in enumerate(values)])


def test_over_every_order_of_the_labels_a_bet_breaks_even():
    answers = np.array([1.0, 1, 0, 3, 1, 2])
    orders = (map(ndtri, arrival_ranks(np.array(order))) for order in itertools.permutations(range(6)))
    wealth = np.array([betting.wealth_of(answers, *ranks, EITHER_WAY) for ranks in orders])
    assert wealth.mean(axis=0) == pytest.approx(1)
    assert wealth.max() > 3


def test_stakes_total_under_one_and_do_not_change_as_questions_arrive():
    questions = [
        Question(text="A", type="choice", options=("x", "y", "z")),
        Question(text="B", type="number"),
    ]
    stakes = stakes_of(questions * 5000)
    assert 0.99 < stakes @ np.tile([3, 1], 5000) < 1
    assert np.array_equal(stakes[:2], stakes_of(questions))


def test_the_door_is_open_at_some_look_exactly_when_the_whole_record_says_so():
    rng = np.random.default_rng(3)
    X = mixed_answers(rng, 70, 6)
    y = X[:, 0] + rng.normal(size=70)
    table = table_of(X, y)
    material = Material(table, ModelSettings())
    sample = material.sample(material.cells, material.labelled, np.arange(6))
    total, _ = betting.place_bets(sample, stakes_of(table.questions))
    first = np.argmax(total >= 1 / QUESTIONS_FALSE_ALARM) + 1
    looks = [evidence(table_of(X[:n], y[:n]), live=True).is_open for n in range(1, first + 1)]
    assert looks == [False] * (first - 1) + [True]


@pytest.mark.parametrize("labels", LABELS)
def test_noise_seldom_opens_the_door_of_a_finished_table(labels):
    rng = np.random.default_rng(0)
    assert np.mean([evidence(noise_table(rng, 30, 12, labels)).is_open for _ in range(200)]) <= 0.06


@pytest.mark.parametrize("labels", LABELS)
def test_noise_seldom_opens_the_door_of_a_routed_live_study(labels):
    rng = np.random.default_rng(0)
    studies = ((mixed_answers(rng, 150, 10), LABELS[labels](rng, 150)) for _ in range(100))
    assert (
        np.mean([evidence(table_of(routed(rng, X, y, 4), y), live=True).is_open for X, y in studies]) <= 0.05
    )


@pytest.mark.parametrize(("live", "examples"), [(False, 20), (True, 40)])
def test_a_strong_question_is_found_early_and_brings_no_others_along(live, examples):
    rng = np.random.default_rng(0)
    found = []
    for _ in range(50):
        X = rng.normal(size=(examples, 10))
        found.append(evidence(table_of(X, 0.8 * X[:, 3] + rng.normal(0, 0.6, examples)), live).significant)
    assert np.mean(found, axis=0)[3] >= 0.85
    assert np.delete(found, 3, axis=1).any(axis=1).mean() <= 0.1


@pytest.mark.parametrize("live", [False, True])
def test_a_curve_that_no_line_shows_is_signal(live):
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (200, 3))
    table = table_of(X, X[:, 0] ** 2 + rng.normal(0, 0.05, 200))
    assert not evidence(table, live).is_open
    assert run_cycle(table, live=live).result.verdict == "signal"
