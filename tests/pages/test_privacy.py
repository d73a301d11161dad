"""An observer watches a survey's public figures, and tries to read one person from their differences."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hunchwork_ingest.bands import band_edges
from hunchwork_ingest.service import INGEST
from hunchwork_ingest.summaries import summarise
from hunchwork_modeler.service import MODELER
from tests.pages.crowd import crowd, person
from tests.studies.builders import OWNER, STUDY, History, author


def public(history):
    return INGEST.owed(history.study, 0).snapshot.public


def with_question(name, extra=""):
    return f'[[questions]]\nid = "{name}"\ntext = "Is it {name}?"\ntype = "yes_no"\n{extra}\n'


def test_nothing_moves_while_one_person_joins_answers_and_changes_their_mind():
    history = History()
    history.add(*crowd(60))
    history.add(*person("last", 25, cooking=1, dog=1))
    before = public(history)
    assert before.bands
    assert before.questions["cooking"].everyone
    victim = author("victim")
    changes = [victim.replies("cooking", edit, edit) for edit in range(1, 8)]
    for event in [*person("victim", 79, cooking=0, dog=1), *changes, victim.reports(1, 11)]:
        history.add(event)
        assert public(history) == before


@pytest.mark.parametrize("seed", range(3))
def test_a_bands_figure_moves_only_after_five_of_its_own_people_did(seed):
    """Outcomes and answers arrive in any order, and answers are changed. The two bands never split."""
    yes_no = STUDY.replace("min = 10\nmax = 80", 'type = "yes_no"\nask = "later"')
    history, rng = History(yes_no), random.Random(seed)
    outcomes = {f"p{number}": number % 2 for number in range(90)}
    history.add(*(author(name).joins("api", 0) for name in outcomes))
    steps = [(name, what) for name in outcomes for what in ("outcome", "answer", "answer")]
    rng.shuffle(steps)
    answered, shown, moves = set(), [None, None], [0, 0]
    for name, what in steps:
        edit = history.study.next_edit(history.study.participants[name], "cooking")
        by = author(name)
        history.add(
            by.reports(0, outcomes[name])
            if what == "outcome"
            else by.replies("cooking", edit, rng.uniform(0, 7))
        )
        answered |= {name} if what == "answer" else set()
        for band, figure in enumerate(public(history).questions["cooking"].bands):
            moves[band] += figure != shown[band]
            shown[band] = figure
            members = [each for each in answered & history.study.labels.keys() if outcomes[each] == band]
            assert 5 * moves[band] <= len(members)
    assert min(moves) >= 4


@pytest.mark.parametrize(
    ("answers", "mean"),
    [
        ([0, 1, 1, 0], None),
        ([1] * 12, None),
        ([0, 1, 1, 0, 1], 0.6),
        ([0, 1, 1, 0, 1, 0, 0, 0, 1], 0.6),
        # The difference from the figure before would show that all five newcomers said no.
        ([0, 1, 1, 0, 1, 0, 0, 0, 0, 0], None),
        ([0, 1] * 20 + [0] * 5, 0.5),
        ([1] + [0] * 33, None),
        ([0, 1, 1, 0, 1, 0, 0, 0, 0, 1], 0.4),
        ([0] + [1] * 4 + [1] * 90 + [1, 1, 1, 1, 0], 0.95),
        ([1] + [0] * 98 + [1], 0.05),
    ],
)
def test_few_or_unanimous_answers_are_masked(answers, mean):
    summary = summarise(np.arange(len(answers)), np.array(answers, float), range(2))
    assert (summary and summary.mean) == mean


@given(st.lists(st.sampled_from([0.0, 0.0, 0.0, 1.0]), min_size=5, max_size=200))
def test_a_share_that_is_shown_is_close_to_that_of_every_whole_five(answers):
    summary = summarise(np.arange(len(answers)), np.array(answers), range(2))
    assert summary is None or abs(summary.mean - np.mean(answers[: len(answers) // 5 * 5])) <= 0.1


def test_an_absurd_answer_cannot_be_read_from_a_mean():
    means = {
        summarise(np.arange(5), np.array([2, 3, 4, 5, absurd], float), None).mean for absurd in (90, 200_000)
    }
    assert means == {4.2}


@given(st.lists(st.floats(10, 80), min_size=20, max_size=150), st.integers(0, 150))
def test_bands_hold_ten_people_and_newcomers_never_move_an_edge(outcomes, earlier):
    edges = band_edges(np.array(outcomes))
    assert np.bincount(np.searchsorted(edges, outcomes, side="right"), minlength=len(edges) + 1).min() >= 10
    assert set(band_edges(np.array(outcomes[:earlier]))) <= set(edges)


def test_an_edge_is_a_round_number_and_nobodys_outcome():
    outcomes = np.random.default_rng(0).normal(27, 5, 500)
    edges = band_edges(outcomes)
    assert len(edges) == 7
    assert all(edge == round(edge, 2) and edge not in outcomes for edge in edges)


def test_excluded_people_are_in_no_public_figure():
    history = History()
    history.add(*crowd(30))
    history.add(OWNER.excludes(0, tuple(history.study.participants), True))
    figures = public(history)
    assert (figures.participants, figures.bands, figures.questions["dog"].everyone) == (0, [], None)


async def test_no_figure_tells_of_a_sensitive_rare_or_barely_answered_question(blank_site):
    extra = with_question("secret", "sensitive = true") + with_question("rare") + with_question("new")
    site = await blank_site.serve(STUDY + extra)
    await site.replica.append(
        person("odd", 70, rare=1) + crowd(40, secret=0.5, rare=0) + crowd(4, 1, new=0.5)
    )
    me = await site.join()
    await me.post("/me/answers", json={"task": "secret.0", "value": 1})
    await site.step(INGEST, MODELER)
    for_owner = {each.name: each for each in site.gateway.result(site.study, for_owner=True).questions}
    assert for_owner["secret"].r2 is not None
    questions = (await me.get("/model")).json()["questions"]
    assert questions[0]["effect"]
    assert [(each["name"], each["r2"], each["effect"]) for each in questions[-3:]] == [
        (name, None, None) for name in ("secret", "rare", "new")
    ]
    figures = (await me.get("/figures")).json()["questions"]
    assert "secret" not in figures
    assert figures["new"]["everyone"] is None
    assert (await me.get("/me/feedback/secret")).json() is None
    peers = (await me.get("/me/place")).json()["peers"]
    assert {name for group in peers for name in group["answers"]} & {"cooking", "secret", "new"} == {
        "cooking"
    }
