"""Simulated tables on which the dashboard's claims are put to the real engine."""

import numpy as np

from hunchwork_gateway.pages.dashboard.outlook import prospects
from hunchwork_modeler.engine.cycle import run_cycle
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.ranking import rank_questions
from hunchwork_modeler.engine.table import Table
from hunchwork_modeler.engine.verdict import weigh_questions
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Result, Skill

NO_SKILL = Skill(method="none", examples=0, r2=None, median_abs_error=None, mad=None)


def crowd(rng, people, correlations, rate=1.0):
    """Questions that are by turns a number, yes/no and Likert, with these links before they are rounded."""
    links, labels = np.array(correlations), rng.normal(size=people)
    cells = labels[:, None] * links + rng.normal(size=(people, len(links))) * np.sqrt(1 - links**2)
    cells[:, 1::3] = cells[:, 1::3] > 0.3
    cells[:, 2::3] = np.clip(np.round(3 + 1.2 * cells[:, 2::3]), 1, 5)
    cells[rng.random(cells.shape) > rate] = np.nan
    types = ("number", "yes_no", "likert")
    questions = [Question(id=f"q{j}", text=f"Q{j}?", type=types[j % 3]) for j in range(len(links))]
    return Table([f"p{i}" for i in range(people)], questions, labels, cells)


def first(table, people):
    return Table(table.examples[:people], table.questions, table.labels[:people], table.cells[:people])


def judged(table):
    """The engine's live verdict on each question, without the cost of a model."""
    material = Material(table, ModelSettings())
    significant = weigh_questions(material, material.chosen, live=True).significant
    questions = rank_questions(material, None, ~material.chosen, significant)
    examples = len(table.labels)
    return Result(verdict="no_signal", examples=examples, model="crowd", skill=NO_SKILL, questions=questions)


def skill_on_noise(seed, people, questions, rate=0.7, model="crowd"):
    table = crowd(np.random.default_rng([seed, people, questions]), people, [0.0] * questions, rate)
    return run_cycle(table, ModelSettings(name=model)).result.skill.r2


def forecasts(seed, people, correlations, rate=0.8):
    """For each question named: whether it held after the people asked for, and after a third of them."""
    rng = np.random.default_rng([seed, people])
    table = crowd(rng, people + max(200, 5 * people), rng.permutation(correlations), rate)
    rates = {each.id: rate for each in table.questions}

    def holds(name, more):
        return next(q.significant for q in judged(first(table, people + more)).questions if q.name == name)

    named = prospects(judged(first(table, people)), table.questions, 0.9, rates)[:3]
    return [(holds(each.name, more), holds(each.name, more // 3)) for each, more in named]
