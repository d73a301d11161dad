"""How much each column is expected to matter, which sets its share of the kernel."""

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, column_means, zero_blanks
from hunchwork_modeler.engine.learning import correlations
from hunchwork_modeler.engine.learning.blanks import Rows
from hunchwork_modeler.engine.learning.kernel import Points

# With this many examples, what a column adds to the others counts as much as what it predicts alone.
EXAMPLES_FOR_JOINT = 400
JOINT_ROUNDS = 2
# Prior variances, relative to a slope's, of a bend at a column's mean and of the questions' joint vote.
BEND, CONSENSUS = 0.25, 3.0
MOST_BENDS = 40


class Relevance:
    def __init__(self, rows: Rows, y: Floats) -> None:
        Z, expected = rows.scores, rows.expected
        alone, square = correlations.with_outcome(Z, y)
        size = np.abs(Z)
        self._usual_size = column_means(size)
        size -= self._usual_size
        # A question can matter at both its ends and have no correlation at all.
        square += correlations.with_outcome(size, y, correlations.MOSTLY_NONE)[0] ** 2
        # A question that resembles others measures something real.
        share = square * np.linalg.norm(rows.correlation, axis=0)
        share /= share.sum()
        self.slopes, joint = _joint_slopes(expected, y, share)
        trust = len(y) / (len(y) + EXAMPLES_FOR_JOINT)
        self._scale = np.sqrt((1 - trust) * share + trust * joint / joint.sum())
        self._bent = np.argsort(-self._scale)[:MOST_BENDS]
        # A handful of questions are all somebody's best hunch, so their plain vote is a good bet.
        vote = np.sqrt(CONSENSUS) / max(len(share), 5)
        self._consensus = vote * alone / (np.std(expected @ alone) + 1e-9)

    def points(self, rows: Rows) -> Points:
        Z, expected, bent = rows.scores, rows.expected, self._bent
        bends = zero_blanks(np.abs(Z[:, bent]) - self._usual_size[bent]) * self._scale[bent] * np.sqrt(BEND)
        level = np.full(len(Z), 2.0)
        return Points(expected * self._scale, np.column_stack([level, expected @ self._consensus, bends]))


def _joint_slopes(expected: Floats, y: Floats, share: Floats) -> tuple[Floats, Floats]:
    """Ridge slopes and their expected squares, with each round's squares as the next one's prior."""
    gram, moment = expected.T @ expected, y @ expected
    square, noise = share / 2, 0.6
    for _ in range(JOINT_ROUNDS):
        covariance = np.linalg.inv(gram / noise + np.diag(1 / square))
        slopes = covariance @ moment / noise
        square = slopes**2 + covariance.diagonal()
        noise = max(float(y @ y - slopes @ moment) / len(y), 0.02)
    return slopes, square
