"""Intervals around forecasts, sized by the errors made on unseen examples."""

import numpy as np
from scipy.special import stdtrit

from hunchwork_modeler.engine.arrays import Floats
from hunchwork_modeler.engine.learning.sample import Forecast, Sample

# With this many errors, their own quantile counts as much as the one that a bell curve would have.
ERRORS_FOR_QUANTILE = 60
# In multiples of the upper quartile of the errors.
WILD = 2.25
# How far, as a power and at most as a factor, the errors' deviation is drawn towards the forecasts' own.
PULL, MOST_PULL = 0.8, 1.3


class Intervals:
    """As in conformal prediction, each reach is stretched by what it took to cover enough of the errors."""

    def __init__(self, sample: Sample, unseen: Forecast) -> None:
        error = sample.y - unseen.value
        reach = unseen.spread * (1 + np.sign(error) * unseen.lean)
        stretch = np.divide(np.abs(error), reach, out=np.full(len(error), np.nan), where=reach > 0)
        stretch[error == 0] = 0
        # Copies of an example repeat one error.
        stretch = stretch[np.unique(sample.group_numbers(), return_index=True)[1]]
        self._stretches = np.sort(stretch[np.isfinite(stretch)])
        self._least = 0.0 if (sample.y >= 0).all() else -np.inf
        self._most = 1.0 if np.isin(sample.y, (0, 1)).all() else np.inf

    def around(self, forecast: Forecast, confidence: float) -> Floats | None:
        """Low and high, shape (rows, 2), or None if too few examples back this confidence."""
        count, value = len(self._stretches), forecast.value
        if count < max(2, round(confidence / (1 - confidence), 6)):
            return None
        reach = self._stretch(confidence) * forecast.spread
        low = np.maximum(value - reach * (1 - forecast.lean), np.minimum(self._least, value))
        high = np.minimum(value + reach * (1 + forecast.lean), np.maximum(self._most, value))
        return np.column_stack([low, high])

    def _stretch(self, confidence: float) -> float:
        """A quantile of a few errors is little more than their maximum, so a bell curve steadies it."""
        ordered, count = self._stretches, len(self._stretches)
        trust = count**2 / (count**2 + ERRORS_FOR_QUANTILE**2)
        wild = WILD * np.quantile(ordered, 0.75)
        # One wild error would otherwise set the width of every interval.
        seen = np.quantile(np.minimum(ordered, max(wild, ordered[-2])), confidence, method="weibull")
        deviation = np.sqrt(np.mean(np.minimum(ordered, wild) ** 2))
        # Forecasts state their spread as a standard deviation, so a value near 1 is probably 1.
        deviation *= np.clip(max(deviation, 1e-9) ** -PULL, 1 / MOST_PULL, MOST_PULL)
        bell = deviation * stdtrit(count, (1 + confidence) / 2)
        return float(trust * seen + (1 - trust) * bell)
