import numpy as np
import pytest

from benchmarks.crowds import table_of
from hunchwork_modeler.engine.copies import first_copies
from hunchwork_modeler.engine.cycle import run_cycle


def distinct_rows(X, y):
    return len(set(first_copies([str(row) for row in range(len(y))], X, y)))


def test_repeated_rows_are_copies_even_with_blanks_and_few_answers():
    rng = np.random.default_rng(0)
    X = np.where(rng.random((40, 4)) < 0.7, rng.integers(1, 6, (40, 4)), np.nan)
    y = rng.normal(25, 4, 40).round(1)
    assert distinct_rows(np.tile(X, (3, 1)), np.tile(y, 3)) == 40


def test_rows_that_coincide_by_chance_are_not_copies():
    X = np.random.default_rng(0).integers(2, size=(300, 4)).astype(float)
    assert distinct_rows(X, X[:, 0] + X[:, 1]) == 300


def test_rows_with_one_name_are_copies():
    assert list(first_copies(["a", "b", "a"], np.eye(3), np.arange(3.0))) == [0, 1, 0]


@pytest.mark.parametrize("live", [False, True])
def test_copies_of_noise_add_neither_skill_nor_evidence(live):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(25, 6)), rng.normal(size=25)
    result = run_cycle(table_of(np.repeat(X, 8, axis=0), np.repeat(y, 8)), live=live).result
    assert result.verdict == "no_signal"
    assert result.skill.r2 < 0.1
    assert [(question.answers, question.significant) for question in result.questions] == [(25, False)] * 6
    assert "175 rows repeating" in result.notes[0]
