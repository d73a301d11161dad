"""Whole studies, through the gateway and the real services."""

from dataclasses import replace

import numpy as np
import pytest

from hunchwork.simulation.panel import simulate_panel
from hunchwork.simulation.plan import Habits, PanelPlan, SurveyPlan
from hunchwork.simulation.survey import simulate_survey
from hunchwork_shared.questions import Question
from tests.simulation.tables import small_truth


async def last_look(truth, **plan):
    return (await simulate_survey(truth, SurveyPlan(looks=1, **plan))).looks[-1]


async def test_adaptive_routing_beats_random_routing_with_three_times_the_answers():
    truth = small_truth(useless=20)
    adaptive, random = (
        await last_look(truth, patience=3),
        await last_look(truth, patience=9, routing="random"),
    )
    assert (adaptive.answers, random.answers) == (360, 1_080)
    assert adaptive.held_back_r2 > max(0.6, random.held_back_r2)
    assert adaptive.verdict == "signal"


async def test_held_back_rows_never_reach_the_study():
    truth = small_truth(80)
    outcomes, held_back = truth.outcomes.copy(), truth.split(0)[1]
    outcomes[held_back] = 100 - outcomes[held_back]
    plain, altered = await last_look(truth), await last_look(replace(truth, outcomes=outcomes))
    assert plain.r2 == altered.r2 > 0.8
    assert altered.held_back_r2 < 0 < plain.held_back_r2


async def test_routing_finds_nothing_in_noise():
    truth, looks = small_truth(useless=12), []
    for seed in range(4):
        shuffled = replace(truth, outcomes=np.random.default_rng(seed).permutation(truth.outcomes))
        looks.append(await last_look(shuffled, patience=4, people=80, seed=seed))
    assert {(look.verdict, look.significant_questions) for look in looks} == {("no_signal", 0)}
    assert np.mean([look.r2 for look in looks]) < 0.02


async def test_blanks_are_skipped_and_drop_outs_answer_less():
    truth = small_truth(60)
    truth.values[:, 2] = np.nan
    assert (await last_look(truth)).answers == 3 * 45
    assert 45 < (await last_look(truth, habits=Habits(drop_outs=0.5))).answers < 2.5 * 45


async def test_five_honest_people_finish_a_panel_and_price_its_target():
    shares = []
    report = await simulate_panel(small_truth(), PanelPlan(people=5, examples=20, looks=2), shares.append)
    (target,) = report.panel.targets
    assert (report.panel.ending, report.looks[-1].examples, report.panel.honest_pruned) == ("size", 20, 0)
    assert report.looks[-1].held_back_r2 > 0.6
    assert target.low < target.actual < target.high
    assert shares == sorted(shares)
    assert shares[-1] > 0.8


async def test_a_panel_outlives_its_drop_outs_unless_too_few_remain():
    plan = PanelPlan(people=10, examples=12, looks=1, habits=Habits(drop_outs=0.3))
    assert (await simulate_panel(small_truth(), plan)).panel.ending == "size"
    deserted = replace(plan, habits=Habits(drop_outs=1))
    assert (await simulate_panel(small_truth(), deserted)).panel.ending is None


async def test_a_panel_that_answers_at_random_cannot_agree():
    plan = PanelPlan(examples=20, looks=1, habits=Habits(liars=1))
    truth = small_truth()
    far_apart = replace(truth, outcomes=np.exp(truth.outcomes - 40))
    assert (await simulate_panel(far_apart, plan)).panel.ending == "no_agreement"


@pytest.mark.parametrize(
    ("simulate", "plan"),
    [(simulate_survey, SurveyPlan(looks=1, people=40)), (simulate_panel, PanelPlan(looks=1, examples=30))],
)
async def test_the_outcome_may_be_yes_or_no(simulate, plan):
    truth = small_truth()
    is_high = (truth.outcomes > np.median(truth.outcomes)).astype(float)
    truth = replace(truth, outcome=Question(text="High?", type="yes_no"), outcomes=is_high)
    assert (await simulate(truth, plan)).looks[-1].held_back_r2 > 0.4
