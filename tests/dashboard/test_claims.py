"""What the dashboard says of chance and of the future, against the real engine and known truths."""

import numpy as np
import pytest

from hunchwork_gateway.pages.dashboard.chance import noise_ceiling, power_ceiling, power_interval
from hunchwork_gateway.pages.dashboard.outlook import bar, prospects
from hunchwork_modeler.engine.effects import power_of
from hunchwork_shared.questions import Question
from hunchwork_shared.results import QuestionResult
from hunchwork_shared.stakes import stakes_of
from tests.dashboard.trials import crowd, forecasts, judged, skill_on_noise

NUMBER = Question(text="How many?", type="number")
CHOICE = Question(text="Which?", type="choice", options=tuple("abcdef"))


def test_the_engine_stays_under_the_ceiling_on_noise_and_not_far_under():
    shares = np.array(
        [
            skill_on_noise(seed, people, 3) / noise_ceiling(people)
            for people in (40, 410)
            for seed in range(15)
        ]
    )
    assert np.sum(shares > 1) <= 2
    assert shares.max() > 0.3


@pytest.mark.parametrize(("question", "people"), [(NUMBER, 15), (NUMBER, 200), (CHOICE, 60)])
@pytest.mark.parametrize("truth", [0.02, 0.3])
def test_a_powers_interval_holds_the_truth_as_often_as_it_says(question, people, truth):
    rng, held = np.random.default_rng(people), []
    for _ in range(400):
        answers = rng.integers(1, 7, people).astype(float)
        labels = (answers - 3.5) * np.sqrt(truth * 12 / 35) + rng.normal(size=people) * np.sqrt(1 - truth)
        r2 = power_of(question, answers, labels).r2
        found = QuestionResult(name="q", text="", answers=people, r2=r2, significant=False)
        low, high = power_interval(found, question, 0.9)
        held.append(low <= truth <= high)
    assert 0.86 <= np.mean(held) <= 0.98


def test_one_unrelated_question_in_twenty_passes_its_ceiling():
    pairs = np.random.default_rng(0).normal(size=(2000, 2, 30))
    assert 0.035 < np.mean([np.corrcoef(pair)[0, 1] ** 2 > power_ceiling(30) for pair in pairs]) < 0.065


def test_the_bar_divides_the_questions_that_the_engine_lets_hold():
    agreed = []
    for seed in range(10):
        table = crowd(np.random.default_rng(seed), 150, np.linspace(0.2, 0.55, 15))
        stakes = dict(zip(table.ids, stakes_of(table.questions), strict=True))
        agreed += [
            (each.significant, each.r2**0.5 > bar(np.array([150.0]), stakes[each.name])[0])
            for each in judged(table).questions
        ]
    holds, passes = np.array(agreed).T
    assert 0.25 < holds.mean() < 0.75
    assert np.mean(holds == passes) > 0.88


def test_the_people_asked_for_settle_most_of_the_questions_named_and_far_fewer_do_not():
    links = [0.45, 0.4, 0.35, 0.3, 0, 0, 0, 0, 0]
    held = np.array([each for seed in range(30) for each in forecasts(seed, 100, links)])
    after_all, after_a_third = held.mean(axis=0)
    assert len(held) >= 30
    assert 0.5 <= after_all <= 0.9
    assert after_a_third <= after_all - 0.15


def named(table, rate=1.0):
    return prospects(judged(table), table.questions, 0.9, dict.fromkeys(table.ids, rate))


def test_on_noise_it_seldom_promises_anything():
    assert sum(bool(named(crowd(np.random.default_rng(seed), 80, [0] * 12))) for seed in range(30)) <= 2


def test_a_question_that_fewer_people_answer_needs_more_of_them():
    table = crowd(np.random.default_rng(1), 100, [0.36] * 9)
    assert named(table, 0.25)[0].more_examples >= 3 * named(table)[0].more_examples
    assert named(table, 0) == []
