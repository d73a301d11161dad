"""What participants really receive: the scheduler's weights, drawn from by the gateway."""

import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import chisquare, spearmanr

from hunchwork.simulation.deployment import STUDY_ID, deploy
from hunchwork_gateway.participation.next_question import Draw
from hunchwork_scheduler import survey
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Participant
from hunchwork_shared.study_file import parse_study
from tests.studies.builders import History, author

HEAD = 'id = "bmi"\nkind = "survey"\ntitle = "Routing"\n[outcome]\nname = "BMI"\nask = "later"\n'
NUMBER = 'type = "number"'
COLOURS = 'type = "choice"\noptions = ["a", "b", "c", "d", "e", "f"]'
NEWCOMERS = 2_000


def route(study):
    return SCHEDULER.owed(study, 0).snapshot


def study_file(names, **kinds):
    return HEAD + "".join(
        f'[[questions]]\nid = "{name}"\ntext = "{name}?"\n{kinds.get(name, NUMBER)}\n' for name in names
    )


def answered(outcomes, columns, **kinds):
    history = History(study_file(columns, **kinds))
    for row, outcome in enumerate(outcomes):
        replies = {name: None if np.isnan(each[row]) else float(each[row]) for name, each in columns.items()}
        history.join(f"p{row}", None if np.isnan(outcome) else float(outcome), **replies)
    return history


def shown(study, routing, name="newcomer", most=10_000):
    person, draw = Participant(name, 0, imported=False, simulated=False), Draw(study, routing)
    while len(person.entries) < most and (question := draw.next_question(person)):
        person.entries[question.id] = 0
    return list(person.entries)


def received(study, routing=None, most=1):
    """The share of newcomers who get each question among their first."""
    routing = routing or route(study)
    counts = Counter(each for n in range(NEWCOMERS) for each in shown(study, routing, f"n{n}", most))
    return {name: counts[name] / NEWCOMERS for name in study.columns}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def outcomes(rng):
    return rng.normal(size=150)


@pytest.fixture
def noise(rng):
    return {f"noise{n}": rng.normal(size=150) for n in range(10)}


@pytest.fixture
def strong(rng, outcomes):
    return rng.normal(size=150) - outcomes


def test_questions_are_drawn_in_proportion_to_their_weights():
    study = History(study_file("abcd")).study
    shares = received(study, Routing(position=0, weights={"a": 0.5, "b": 0.25, "c": 0.25}))
    expected = np.array([0.25, 0.125, 0.125, 0.5])
    assert chisquare(NEWCOMERS * np.array(list(shares.values())), NEWCOMERS * expected).pvalue > 0.01


def test_before_any_answer_or_snapshot_every_question_is_equally_likely():
    study = History(study_file("abcd")).study
    assert list(received(study).values()) == pytest.approx([0.25] * 4, abs=0.03)
    assert all(shown(study, None, name) == shown(study, route(study), name) for name in "xyz")


def test_people_get_the_predictive_questions_first(rng, outcomes, noise, strong):
    columns = {
        **noise,
        "strong": 4 * outcomes + rng.normal(size=150),
        "weaker": strong - rng.normal(size=150),
    }
    study = answered(outcomes, columns).study
    assert received(study)["strong"] > 0.9
    assert received(study, most=2)["weaker"] > 0.95
    assert sorted(shown(study, route(study))) == sorted(columns)


def test_a_new_question_is_asked_as_often_as_the_best_until_its_trial_ends(rng, outcomes, noise, strong):
    history = answered(outcomes, {**noise, "strong": strong})
    history.edit(study_file([*noise, "strong", "new"]))
    before_its_snapshot = route(history.study)
    del before_its_snapshot.weights["new"]
    assert received(history.study, before_its_snapshot)["new"] == pytest.approx(0.5, abs=0.03)
    for number in range(survey.TRIAL_REPLIES - 1):
        history.join(f"early{number}", float(number), new=1.0)
    assert received(history.study)["new"] == pytest.approx(0.5, abs=0.03)
    for number in range(60):
        history.join(f"late{number}", rng.normal(), new=rng.normal())
    assert received(history.study)["new"] < 0.01


def test_answers_without_an_outcome_do_not_use_up_a_trial(noise):
    study = answered(np.full(150, np.nan), noise).study
    assert set(route(study).weights.values()) == {1}


def test_a_choice_is_judged_by_its_options_and_not_by_their_order_or_number(rng, noise):
    colour, other = rng.integers(1, 7, (2, 150))
    outcomes = np.isin(colour, (2, 5)) + rng.normal(0, 0.5, 150)
    study = answered(
        outcomes, {**noise, "colour": colour, "other": other}, colour=COLOURS, other=COLOURS
    ).study
    assert received(study)["colour"] > 0.99
    assert received(study, most=2)["other"] < 0.5


@pytest.mark.parametrize(("answer", "outcome"), [(1e15, 1e15), (1e15, 0.0), (0.0, -1e15)])
def test_one_absurd_person_does_not_steer_anyone(outcomes, noise, strong, answer, outcome):
    history = answered(outcomes, {**noise, "strong": strong})
    history.join("absurd", outcome, noise0=answer, strong=answer)
    assert received(history.study)["strong"] > 0.99


def test_a_question_that_most_people_skip_gives_way(outcomes, strong):
    private = np.where(np.arange(150) % 4, np.nan, strong)
    study = answered(outcomes, {"open": strong, "private": private, "nobody": np.full(150, np.nan)}).study
    assert received(study)["open"] > 0.99
    assert received(study, most=2)["private"] > 0.99


def test_weights_stay_usable_when_nothing_varies():
    columns = {"same": np.ones(9), "choice": np.arange(9) % 6 + 1, "number": np.arange(9)}
    for outcomes in (np.ones(9), np.arange(9)):
        weights = route(answered(outcomes, columns, choice=COLOURS).study).weights
        assert 0 < min(weights.values()) <= max(weights.values()) == 1


def test_a_changed_answer_counts_only_as_it_now_stands(outcomes, noise, strong):
    history = answered(outcomes, {"fixed": noise["noise0"], "other": noise["noise1"]})
    for row, value in enumerate(strong.tolist()):
        history.add(author(f"p{row}").replies("fixed", 1, value))
    expected = route(answered(outcomes, {"fixed": strong, "other": noise["noise1"]}).study)
    assert route(history.study).weights == pytest.approx(expected.weights)


def test_the_link_is_the_rank_correlation_with_ties(rng):
    answers, outcomes = rng.integers(2, size=40).astype(float), rng.integers(9, size=40).astype(float)
    expected = abs(spearmanr(answers, outcomes).statistic)
    assert survey._link(answers, outcomes, is_choice=False) == pytest.approx(expected)
    assert survey._link(answers, outcomes, is_choice=True) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("questions", "people", "expected"),
    [(20, 1, 20), (57, 0, 20), (57, 64, 32), (57, 114, 57), (200, 64, 32)],
)
def test_people_are_shown_fewer_as_questions_approach_them_in_number(questions, people, expected):
    history = History(study_file([f"q{n}" for n in range(questions)]))
    for number in range(people):
        history.join(f"p{number}", q0=1.0)
    assert len(shown(history.study, route(history.study))) == expected


async def test_someone_who_has_been_shown_their_share_can_still_change_an_answer():
    file = replace(parse_study(study_file([f"q{n}" for n in range(30)])), id=STUDY_ID)
    async with deploy(file, seed=0) as deployment:
        await deployment.step(SCHEDULER)
        me = await deployment.join()
        while task := me.next_task():
            await me.reply(task.id, 1)
        first = next(iter(me.participant.entries))
        await me.reply(me.task_for(first).id, 2)
        assert list(deployment.study.answers(me.participant).values()) == [2] + [1] * 19
        assert me.next_task() is None


def test_core_questions_come_first_in_order_and_are_outside_the_limit():
    core = NUMBER + "\ncore = true"
    study = History(study_file("abcde", e=core, c=core)).study
    for name in "wxyz":
        questions = shown(study, replace(route(study), most_per_person=2), name)
        assert (questions[:2], len(questions)) == (["c", "e"], 4)


def test_a_retired_question_is_not_asked_and_frees_its_place():
    history = History(study_file("abc"))
    history.join("ann", a=1.0)
    routing, ann = Routing(position=0, most_per_person=1), history.study.participants["ann"]
    assert Draw(history.study, routing).next_question(ann) is None
    history.edit(study_file("abc", a=NUMBER + "\nretired = true", b=NUMBER + "\nretired = true"))
    assert Draw(history.study, routing).next_question(ann).id == "c"
    assert list(route(history.study).weights) == ["c"]


def test_the_scheduler_does_without_scikit_learn():
    code = "import sys, hunchwork_scheduler.service; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_job_routes_alike_from_a_copy(rng):
    outcomes = rng.normal(size=40)
    history = answered(outcomes, {"strong": outcomes + rng.normal(size=40), "noise": rng.normal(size=40)})
    expected = route(history.study)
    job = SCHEDULER.step(history.study, 0)
    history.join("late", 99.0, noise=99.0)
    assert pickle.loads(pickle.dumps(job))().snapshot == expected != route(history.study)
