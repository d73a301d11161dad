"""Correlations from incomplete columns, each believed only as far as its evidence goes.

Fisher's z of a correlation seen in n pairs is normal around the true one with variance 1 / (n - 3). The
true ones are taken to come from a mixture of centred normals, from negligible to strong, whose shares
are learnt from the table itself. Chance correlations shrink to nothing, and strong ones hardly at all.
"""

from functools import reduce

import numpy as np
from scipy.special import logsumexp

from hunchwork_modeler.engine.arrays import Floats, blocks, zero_blanks

STRENGTHS = np.array([0.0007, 0.025, 0.15, 0.6])
AMONG_QUESTIONS = np.array([0.4, 0.25, 0.25, 0.1])
WITH_OUTCOME = np.array([0.2, 0.3, 0.3, 0.2])
MOSTLY_NONE = np.array([0.85, 0.1, 0.04, 0.01])
ONE_IN_A_HUNDRED = np.array([0.99, 0.006, 0.003, 0.001])
# The expected shares weigh as much as this many observed correlations.
PRIOR_WEIGHT = 6
ROUNDS = 4
# The share of every answer's variance that no other answer is allowed to explain.
OWN_VARIANCE = 0.15


def _moments(A: Floats, B: Floats) -> Floats:
    in_A, in_B = np.isfinite(A).astype(float), np.isfinite(B).astype(float)
    A, B = zero_blanks(A), zero_blanks(B)
    return np.array([A.T @ B, (A * A).T @ in_B, in_A.T @ (B * B), in_A.T @ in_B])


class _Evidence:
    """About the correlation of each column of A with each of B. Both are centred, with NaN for a blank."""

    def __init__(self, A: Floats, B: Floats) -> None:
        products, A_squares, B_squares, pairs = reduce(
            np.add, (_moments(A[each], B[each]) for each in blocks(len(A)))
        )
        r = products / np.sqrt(A_squares * B_squares + 1e-9)
        self.z = np.arctanh(np.clip(r, -0.995, 0.995))
        self.noise = 1 / np.maximum(pairs - 3, 0.01)
        total = STRENGTHS[:, None, None] + self.noise
        self.likelihood = np.exp(-0.5 * self.z**2 / total) / np.sqrt(total) + 1e-200
        self.kept = STRENGTHS[:, None, None] / total

    def membership(self, shares: Floats) -> Floats:
        joint = self.likelihood * shares
        return np.asarray(joint / joint.sum(axis=0))


def with_outcome(Z: Floats, outcome: Floats, expected: Floats = WITH_OUTCOME) -> tuple[Floats, Floats]:
    """For each column, the correlation to expect with the outcome, and the square to expect."""
    evidence = _Evidence(Z, outcome[:, None])
    shares = prior = expected[:, None, None]
    for _ in range(ROUNDS):
        membership = evidence.membership(shares)
        shares = (membership.sum(axis=1, keepdims=True) + PRIOR_WEIGHT * prior) / (Z.shape[1] + PRIOR_WEIGHT)
    shrunk = evidence.kept * evidence.z
    mean = (membership * shrunk).sum(axis=0)
    square = (membership * (shrunk**2 + evidence.kept * evidence.noise)).sum(axis=0)
    return np.tanh(mean[:, 0]), np.tanh(np.sqrt(square[:, 0])) ** 2


def log_odds_of_any(Z: Floats, outcome: Floats) -> float:
    """The log Bayes factor for some of the columns being correlated with the outcome, against none."""
    evidence = _Evidence(Z, outcome[:, None])
    ratios = evidence.likelihood[:, :, 0] / evidence.likelihood[0, :, 0]
    mixtures = np.array([ONE_IN_A_HUNDRED, MOSTLY_NONE, WITH_OUTCOME])
    return float(logsumexp(np.log(mixtures @ ratios).sum(axis=1), b=1 / len(mixtures)))


def among_questions(Z: Floats) -> Floats:
    """A positive definite correlation matrix.

    Each question learns shares of its own, since one that is unrelated to most is likely unrelated to all.
    """
    k = Z.shape[1]
    evidence = _Evidence(Z, Z)
    evidence.likelihood[:, np.arange(k), np.arange(k)] = 1
    shares = prior = AMONG_QUESTIONS[:, None, None]
    for _ in range(ROUNDS):
        membership = evidence.membership(shares)
        counts = membership.sum(axis=2, keepdims=True)
        overall = (counts.sum(axis=1, keepdims=True) / 2 + PRIOR_WEIGHT * prior) / (k * k / 2 + PRIOR_WEIGHT)
        own = (counts + PRIOR_WEIGHT * overall) / (k + PRIOR_WEIGHT)
        shares = own * (own / overall).transpose(0, 2, 1)
    R = np.tanh(evidence.z * (membership * evidence.kept).sum(axis=0))
    np.fill_diagonal(R, 1)
    # Pairs seen in different rows can contradict each other, which shows as negative eigenvalues.
    sizes, directions = np.linalg.eigh(R)
    root = directions * np.sqrt(np.maximum(sizes, 0))
    root /= np.linalg.norm(root, axis=1, keepdims=True)
    return np.asarray((1 - OWN_VARIANCE) * (root @ root.T) + OWN_VARIANCE * np.eye(k))
