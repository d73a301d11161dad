"""Each numerical shortcut, against the slow way."""

import numpy as np
import pytest
from scipy import integrate, stats
from sklearn.gaussian_process.kernels import Matern

from hunchwork_modeler.engine.arrays import sorted_columns
from hunchwork_modeler.engine.learning import blanks, correlations, kernel
from hunchwork_modeler.engine.learning.blanks import Rows
from hunchwork_modeler.engine.learning.kernel import KernelRidge, Points
from hunchwork_modeler.engine.learning.outcome import OutcomeScale
from hunchwork_modeler.engine.learning.sample import Sample
from hunchwork_modeler.engine.learning.scores import Scores

CERTAIN = 100.0


def correlated_scores(rng, examples, questions, blank):
    Z = rng.normal(size=(examples, 3)) @ rng.normal(size=(3, questions)) + rng.normal(
        size=(examples, questions)
    )
    Z = stats.zscore(Z)
    Z[rng.random(Z.shape) < blank] = np.nan
    return Z


@pytest.mark.parametrize("blank", [0.5, 0.85])
@pytest.mark.parametrize("disputed", [False, True])
def test_blanks_match_conditioning_each_row_by_itself(disputed, blank):
    rng = np.random.default_rng(0)
    Z = correlated_scores(rng, 600, 30, blank)
    Z[0] = np.nan
    R, slopes = correlations.among_questions(Z), rng.normal(size=30)
    noise = rng.lognormal(-1, 2, Z.shape) * disputed
    rows = Rows(Z, noise if disputed else None, R)
    for z, variances, expected, doubt in zip(Z, noise, rows.expected, rows.doubt(slopes), strict=True):
        o = np.isfinite(z)
        gain = R[:, o] @ np.linalg.inv(R[np.ix_(o, o)] + np.diag(variances[o]))
        assert expected == pytest.approx(gain @ z[o], abs=0.03)
        assert doubt == pytest.approx(slopes @ (R - gain @ R[o]) @ slopes, abs=0.03 * slopes @ R @ slopes)


def test_rows_with_their_own_correlations_match_those_that_use_them_all(monkeypatch):
    rng = np.random.default_rng(0)
    Z = correlated_scores(rng, 900, 40, blank=rng.uniform(0.6, 1, (900, 1)))
    R, noise, slopes = correlations.among_questions(Z), rng.lognormal(-1, 2, Z.shape), rng.normal(size=40)

    def solved_with(few_answers):
        monkeypatch.setattr(blanks, "FEW_ANSWERS", few_answers)
        rows = Rows(Z, noise, R)
        return np.c_[rows.expected, rows.doubt(slopes)]

    assert solved_with(1) == pytest.approx(solved_with(-1), abs=1e-8)


def test_the_kernel_is_materns():
    rng = np.random.default_rng(0)
    here, there = (Points(rng.normal(size=(rows, 4)), rng.normal(size=(rows, 2))) for rows in (5, 7))
    smooth = Matern(kernel.LENGTH, nu=1.5)(here.place, there.place) * (kernel.LENGTH**2 / 3 + 0.5)
    assert here.kernel(there) == pytest.approx(smooth + here.terms @ there.terms.T)


def test_fences_and_scores_ignore_rows_of_blanks():
    rng = np.random.default_rng(0)
    X = np.where(rng.random((200, 6)) < 0.4, np.nan, rng.lognormal(0, 2, (200, 6)))
    X[:, 0] = rng.standard_cauchy(200)
    padded = rng.permutation(np.vstack([X, np.full((300, 6), np.nan)]))
    assert np.array_equal(sorted_columns(padded), np.sort(padded, axis=0)[:201], equal_nan=True)
    short, long = (Scores(Sample(each, np.zeros(len(each)), np.zeros(6, bool))) for each in (X, padded))
    assert short.ranked(X, None)[0] == pytest.approx(long.ranked(X, None)[0], nan_ok=True)
    assert short.literal(X, None)[0] == pytest.approx(long.literal(X, None)[0], nan_ok=True)


def test_correlations_are_positive_definite_however_sparse_the_table():
    R = correlations.among_questions(correlated_scores(np.random.default_rng(0), 40, 60, blank=0.8))
    assert np.linalg.eigvalsh(R).min() > 0.1
    assert R.diagonal() == pytest.approx(1)


def test_chance_correlations_shrink_and_real_ones_stay():
    Z = np.random.default_rng(0).normal(size=(60, 30))
    Z[:, 1] = Z[:, 0] + 0.3 * Z[:, 1]
    R = correlations.among_questions(stats.zscore(Z))
    assert R[0, 1] > 0.75
    assert R[0, 2:].std() < np.corrcoef(Z.T)[0, 2:].std() / 3


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    points = Points(rng.normal(size=(700, 3)), rng.normal(size=(700, 2)))
    return points, np.sin(points.place[:, 0]) + 0.3 * rng.normal(size=700), rng.uniform(0.5, 1.5, 700)


def solved(points, y, weight, ratio, new):
    return new.kernel(points) @ np.linalg.solve(points.kernel(points) + np.diag(1 / (ratio * weight)), y)


def test_left_out_predictions_match_refitting(problem, monkeypatch):
    monkeypatch.setattr(kernel, "SIGNAL_TO_NOISE", np.array([2.0]))
    points, y, weight = (each[:40] for each in problem)
    ridge = KernelRidge(points, y, weight, np.arange(40), CERTAIN)
    for row in range(40):
        rest = np.delete(np.arange(40), row)
        refitted = solved(points[rest], y[rest], weight[rest], 2.0, points[[row]])
        assert ridge.left_out[row] == pytest.approx(refitted[0])


def test_the_average_over_penalties_matches_solving_each(problem):
    points, y, weight = (each[:40] for each in problem)
    new, belief, predictions = problem[0][40:60], [], []
    for ratio in kernel.SIGNAL_TO_NOISE:
        covariance = ratio * points.kernel(points) + np.diag(1 / weight)
        evidence = -0.5 * np.linalg.slogdet(covariance)[1] - 20 * np.log(y @ np.linalg.solve(covariance, y))
        prior = stats.norm.logpdf(np.log(ratio), np.log(kernel.USUAL_RATIO), kernel.RATIO_DEVIATION)
        belief.append(np.exp(kernel.TEMPER * evidence + prior))
        predictions.append(solved(points, y, weight, ratio, new))
    ridge = KernelRidge(points, y, weight, np.arange(40), CERTAIN)
    assert ridge.predict(new) == pytest.approx(np.average(predictions, axis=0, weights=belief))


def test_landmarks_come_close_to_using_every_row(problem):
    points, y, weight = problem
    exact = KernelRidge(points, y, weight, np.arange(700), CERTAIN)
    spanned = KernelRidge(points, y, weight, np.arange(250), CERTAIN)
    assert np.std(spanned.predict(points) - exact.predict(points)) < 0.02
    assert np.std(spanned.left_out - exact.left_out[:250]) < 0.02


def test_the_way_back_from_scores_matches_integration():
    scale = OutcomeScale(np.random.default_rng(0).lognormal(size=500), rank_share=0.8)
    scores = np.linspace(-6, 6, 4001)
    exact = integrate.trapezoid(scale.label(scores) * stats.norm.pdf(scores, 0.3, 0.8), scores)
    assert scale.mean(np.array([0.3]), np.array([0.8]))[0] == pytest.approx(exact, rel=0.02)
    assert scale.label(np.array([0.3]))[0] < 0.85 * exact
