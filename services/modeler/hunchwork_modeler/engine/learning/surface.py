"""The outcome, on one scale, as a smooth function of the answers."""

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_modeler.engine.learning.blanks import Rows
from hunchwork_modeler.engine.learning.correlations import log_odds_of_any
from hunchwork_modeler.engine.learning.kernel import KernelRidge
from hunchwork_modeler.engine.learning.outcome import OutcomeScale
from hunchwork_modeler.engine.learning.relevance import Relevance

# A row in doubt weighs less, but by less than theory says, since the doubt is itself an estimate.
DOUBT_IN_WEIGHT = 0.3
LEAST_OWN_NOISE = 0.3
NORMAL_95TH = 1.645


class Surface:
    def __init__(self, rows: Rows, scale: OutcomeScale, landmarks: Indices) -> None:
        self._scale, y = scale, scale.scores
        self.relevance = Relevance(rows, y)
        doubt = rows.doubt(self.relevance.slopes)
        unexplained = max(float(np.mean((y - rows.expected @ self.relevance.slopes) ** 2)), 1e-6)
        # What would be left with every cell known.
        self._own_noise = max(unexplained - float(doubt.mean()), LEAST_OWN_NOISE * unexplained)
        weight = 1 / (self._own_noise + DOUBT_IN_WEIGHT * doubt)
        self._ridge = KernelRidge(
            self.relevance.points(rows), y, weight / weight.mean(), landmarks, log_odds_of_any(rows.scores, y)
        )
        variance = self._own_noise + doubt[landmarks]
        self._inflation = min(np.mean((y[landmarks] - self._ridge.left_out) ** 2), 1) / variance.mean()
        # In the outcome's own units, for each landmark.
        self.left_out = scale.mean(self._ridge.left_out, np.sqrt(self._inflation * variance))

    def outlook(self, rows: Rows) -> Floats:
        """The mean, and how far errors reach below and above it as standard deviations: shape (3, rows)."""
        centre = self._ridge.predict(self.relevance.points(rows))
        deviation = np.sqrt(self._inflation * (self._own_noise + rows.doubt(self.relevance.slopes)))
        low, high = (self._scale.label(centre + side * NORMAL_95TH * deviation) for side in (-1, 1))
        mean = self._scale.mean(centre, deviation)
        return np.array([mean, (mean - low) / NORMAL_95TH, (high - mean) / NORMAL_95TH])
