"""From a model's estimates of a yes/no outcome to probabilities that come true as often as they say."""

import numpy as np
from scipy.special import expit, logit

from hunchwork_modeler.engine.arrays import Floats
from hunchwork_modeler.engine.learning.sample import Forecast

NEWTON_STEPS = 25
# The prior is Student's t, so that answers which plainly decide the outcome can overrule it.
USUAL_SLOPE, SLOPE_DEVIATION, FREEDOM = 0.9, 0.25, 4


class Calibration:
    """A logistic curve through estimates made on unseen examples (Platt's scaling).

    A prior on its slope keeps a few examples from making the curve a step, or turning it upside down.
    """

    def __init__(self, unseen: Floats, y: Floats) -> None:
        self._rate = (y.sum() + 0.5) / (len(y) + 1)
        design, prior = self._design(unseen), np.array([logit(self._rate), USUAL_SLOPE])
        self._curve = prior
        for _ in range(NEWTON_STEPS):
            surprise = (self._curve[1] - USUAL_SLOPE) / SLOPE_DEVIATION
            precision = np.diag([0.1, (FREEDOM + 1) / (FREEDOM + surprise**2) / SLOPE_DEVIATION**2])
            p = expit(design @ self._curve)
            gradient = (y - p) @ design - precision @ (self._curve - prior)
            step = np.linalg.solve(design.T * (p * (1 - p)) @ design + precision, gradient)
            self._curve = self._curve + step / max(1, np.abs(step).max())
            if np.abs(step).max() < 1e-4:
                break

    def _design(self, estimates: Floats) -> Floats:
        # Scaled so that, at an even base rate, slope 1 makes the curve tangent to the estimates.
        lift = 2 * (np.clip(estimates, -1, 2) - self._rate) / np.sqrt(self._rate * (1 - self._rate))
        return np.column_stack([np.ones(len(estimates)), lift])

    def forecast(self, estimates: Floats) -> Forecast:
        p = expit(self._design(estimates) @ self._curve)
        return Forecast(p, np.sqrt(p * (1 - p)) + 1e-9)
