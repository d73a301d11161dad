"""Each closed form against refitting the ridge model once for every example left out."""

import numpy as np
import pytest

from hunchwork_modeler.engine.learning.sample import Sample
from hunchwork_modeler.engine.pruning.audit import PENALTIES, Audit


def jackknife(Z, y, penalty):
    errors = []
    for held in np.eye(len(y), dtype=bool):
        centre, mean = Z[~held].mean(axis=0), y[~held].mean()
        seen = Z[~held] - centre
        slopes = np.linalg.solve(seen.T @ seen + penalty * np.eye(Z.shape[1]), seen.T @ (y[~held] - mean))
        errors.extend(y[held] - mean - (Z[held] - centre) @ slopes)
    return np.array(errors)


@pytest.fixture(params=[(30, 5), (9, 12)], ids=["tall", "wide"])
def audit(request):
    rng = np.random.default_rng(0)
    X = rng.normal(size=request.param)
    X[:, 2] = rng.integers(1, 5, len(X))
    y = X[:, 0] + (X[:, 2] == 2) + rng.normal(size=len(X))
    X[rng.random(X.shape) < 0.2] = np.nan
    return Audit.of(Sample(X, y, np.arange(X.shape[1]) == 2))


def test_the_jackknife_and_its_best_penalty(audit):
    Z, y = audit.design.matrix, audit.labels
    assert audit.errors == pytest.approx(jackknife(Z, y, audit.penalty))
    assert audit.penalty == min(PENALTIES * Z.shape[1], key=lambda each: np.sum(jackknife(Z, y, each) ** 2))


def test_removing_an_example(audit):
    for row in range(len(audit.labels)):
        Z, y = np.delete(audit.design.matrix, row, axis=0), np.delete(audit.labels, row)
        assert audit.errors_without_example(row) == pytest.approx(jackknife(Z, y, audit.penalty))


def test_removing_a_question_with_all_its_options(audit):
    assert np.sum(audit.design.question == 2) > 1
    for question, errors in zip(*audit.errors_without_each_question(), strict=True):
        Z = audit.design.matrix[:, audit.design.question != question]
        assert errors == pytest.approx(jackknife(Z, audit.labels, audit.penalty))
