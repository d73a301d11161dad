from dataclasses import replace

import numpy as np
import pytest

from benchmarks.crowds import SimulatedPanel, table_of
from hunchwork_modeler.engine.agreement import Agreement, discord_of
from hunchwork_modeler.engine.cells import Opinions
from hunchwork_modeler.engine.cycle import run_cycle
from hunchwork_modeler.engine.table import Answers
from hunchwork_shared.questions import Question


def opinions_on_one_question(cells, choice=False):
    """Each cell lists the answers of participants 0, 1, … in turn."""
    rows = [(row, person, value) for row, cell in enumerate(cells) for person, value in enumerate(cell)]
    example, participant, value = map(np.array, zip(*rows, strict=True))
    answers = Answers(example, 0 * example, value.astype(float), participant, 0 * example - 1, "abcdefg", [])
    return Opinions(answers, np.ones(len(rows), dtype=bool), len(cells), np.array([choice]))


def opinions_of(panel, value=None):
    examples, questions = panel.truth.shape
    return Opinions(
        panel.answers(value), np.ones(len(panel.value), bool), examples, np.zeros(questions, bool)
    )


def evenly(opinions):
    return opinions.combine(np.ones(len(opinions.cell)))


ORDINARY = [[level - 1, level, level + 1] for level in range(10, 100, 5)]


def test_a_cell_is_the_middle_of_its_answers_and_an_empty_one_is_blank():
    value = evenly(opinions_on_one_question([[49, 50, 51], [7], [], [10, 32], *ORDINARY])).value[:, 0]
    assert value[:4] == pytest.approx([50, 7, np.nan, 21], nan_ok=True, abs=0.05)


def test_one_slip_hardly_moves_a_cell():
    assert evenly(opinions_on_one_question([[20, 21, 2000], *ORDINARY])).value[0, 0] == pytest.approx(
        21, abs=1.5
    )


def test_uncertainty_grows_with_disagreement_and_shrinks_with_more_answers():
    cells = [[50] * 6, [50] * 2, [50], [30, 70], *ORDINARY]
    assert np.all(np.diff(evenly(opinions_on_one_question(cells)).variance[:4, 0]) > 0)


def test_a_choice_takes_the_option_with_the_most_weight():
    opinions = opinions_on_one_question([[1, 1, 2, 3, 4], [3, 1, 3]], choice=True)
    assert list(evenly(opinions).value[:, 0]) == [1, 3]
    assert list(opinions.combine(np.where(opinions.participant == 4, 5.0, 1)).value[:, 0]) == [4, 3]


def test_repeating_an_answer_does_not_outvote_others():
    person = np.array([0, 1, 2, 2, 2, 2])
    answers = Answers(0 * person, 0 * person, 1.0 + (person == 2), person, 0 * person - 1, "abc", [])
    assert evenly(Opinions(answers, person >= 0, 1, np.array([True]))).value[0, 0] == 1


def test_discord_matches_a_plain_loop():
    rng = np.random.default_rng(0)
    opinions = opinions_of(SimulatedPanel.answering(rng, rng.normal(size=(12, 3)), 4, people=7))
    weight = rng.uniform(0.1, 1, len(opinions.cell))
    for i, found in enumerate(discord_of(opinions, weight)[0]):
        others = (opinions.cell == opinions.cell[i]) & (opinions.participant != opinions.participant[i])
        distance = opinions.tamed[i] - np.average(opinions.tamed[others], weights=weight[others])
        assert found == pytest.approx(
            distance**2 / opinions.tamed[opinions.question == opinions.question[i]].var()
        )


def test_one_dissent_costs_nothing_and_a_habit_costs_weight():
    rng = np.random.default_rng(0)
    panel = SimulatedPanel.answering(rng, rng.normal(size=(10, 3)), 3, people=8, noise=0)
    value = np.where(panel.participant == 1, panel.at_random(rng), panel.value)
    value[np.argmax(panel.participant == 0)] += 50
    weight = Agreement(opinions_of(panel, value), np.ones(10, dtype=bool)).weight
    assert weight[0] == 1
    assert weight[1] < 0.01


def test_disagreement_about_a_target_widens_its_interval():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(62, 2))
    X[60:] = 0
    y = np.r_[X[:60].sum(axis=1) + rng.normal(0, 0.3, 60), np.nan, np.nan]
    panel = SimulatedPanel.answering(rng, X, 2, noise=0.1)
    panel.value[panel.example == 61] = [-1.5, 1.5, -1.5, 1.5]
    agreed, disputed = run_cycle(table_of(panel.answers(), y)).result.predictions
    assert disputed.high - disputed.low > 1.3 * (agreed.high - agreed.low)


def test_answers_that_their_question_rules_out_become_blanks():
    questions = [
        Question(id="a", text="A", type="yes_no"),
        Question(id="b", text="B", type="choice", options=("x", "y")),
        Question(id="c", text="C", type="number", max=7),
    ]
    X = np.tile([[0.0, 1, 2], [1, 2, 3]], (5, 1))
    X[0], X[1, 1:] = [11, 3, 8], [1.5, np.inf]
    wide = table_of(X, np.arange(10.0), questions)
    example, question = np.indices(X.shape).reshape(2, -1)
    long = replace(
        wide, cells=Answers(example, question, X.ravel(), example, 0 * example - 1, wide.examples, [])
    )
    for result in (run_cycle(wide).result, run_cycle(long).result):
        assert {question.name: question.answers for question in result.questions} == {"a": 9, "b": 8, "c": 8}
        assert "5 answers outside" in result.notes[0]
