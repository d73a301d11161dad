import re
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from benchmarks.crowds import SimulatedPanel, table_of
from hunchwork_modeler.engine.cycle import run_cycle
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.pruning.order import prune
from hunchwork_shared.model_settings import ModelSettings


def survivors(table):
    material = Material(table, ModelSettings())
    return prune(material, material.labelled, material.chosen)


def gone(table, kind=None):
    return [each.name for each in survivors(table).pruned if kind in (None, each.kind)]


def linear(seed, examples, questions, noise=0.5):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(examples, questions))
    return rng, X, X[:, :3].sum(axis=1) + rng.normal(0, noise, examples)


def test_a_contradictory_example_goes_with_its_copies_and_its_values_stay_private():
    _, X, y = linear(0, 60, 3, noise=0.3)
    X[7], y[7] = 1.5, -4.0
    found = survivors(table_of(np.vstack([X, X[7]]), np.append(y, y[7])))
    assert [(each.kind, each.name) for each in found.pruned] == [("example", "7")]
    assert not re.search(r"\d", found.pruned[0].reason)
    assert not {7, 60} & set(found.rows)


def test_clean_tables_lose_no_example():
    assert not any(gone(table_of(*linear(seed, 60, 5)[1:]), "example") for seed in range(40))


def test_the_few_holders_of_a_strong_trait_stay():
    _, X, y = linear(0, 100, 6)
    X[:, 5] = np.arange(100) < 3
    assert gone(table_of(X, y + 12 * X[:, 5])) == []


def with_useless_questions(seed):
    rng, X, y = linear(seed, 60, 3)
    return np.hstack([X, rng.integers(2, size=(60, 25))]), y


def test_only_useless_questions_go_and_never_a_core_or_approved_one():
    tables = [table_of(*with_useless_questions(seed)) for seed in range(10)]
    lost = {name for table in tables for name in gone(table, "question")}
    assert lost
    assert not lost & {"q0", "q1", "q2"}
    for table in tables:
        core = [msgspec.structs.replace(question, core=True) for question in table.questions]
        assert not gone(replace(table, questions=core), "question")
        assert not gone(replace(table, approved=frozenset(table.ids)), "question")


def test_twins_and_questions_that_matter_only_together_stay():
    for seed in range(20):
        X, y = with_useless_questions(seed)
        X[:, 3] = X[:, 0] + np.random.default_rng(seed).normal(0, 0.01, 60)
        y = y + 2 * (X[:, 4] != X[:, 5])
        assert not {"q0", "q3", "q4", "q5"} & set(gone(table_of(X, y)))


@pytest.mark.parametrize("per_cell", [1, 3])
def test_whoever_cites_a_good_source_with_garbage_goes_and_the_source_stays(per_cell):
    rng, X, y = linear(0, 250, 3)
    panel = SimulatedPanel.answering(rng, X, per_cell, people=6, noise=0.1)
    vandal = panel.participant == 0
    source = np.where(vandal | (rng.random(len(vandal)) < 0.1), 0, 1)
    assert gone(table_of(panel.answers(np.where(vandal, panel.inverted(), panel.value), source), y)) == ["p0"]


@pytest.mark.parametrize("per_cell", [1, 3])
def test_a_bad_source_that_everyone_cites_goes_and_they_stay(per_cell):
    rng, X, y = linear(0, 150, 3)
    panel = SimulatedPanel.answering(rng, X, per_cell, people=12, noise=0.1)
    source = rng.integers(5, size=len(panel.value))
    assert gone(table_of(panel.answers(np.where(source == 2, panel.inverted(), panel.value), source), y)) == [
        "s2"
    ]


def test_what_was_pruned_returns_once_the_evidence_is_gone():
    _, X, y = linear(0, 60, 3)
    assert gone(table_of(X, np.append(46_575, y[1:]))) == ["0"]
    assert gone(table_of(X, y)) == []


def test_a_rare_yes_is_no_outlier():
    _, X, _ = linear(0, 200, 4)
    cycle = run_cycle(table_of(X, (np.arange(200) < 6).astype(float)))
    assert cycle.result.pruned == []
    assert cycle.predict(X).mean() == pytest.approx(0.03, abs=0.005)
