"""Intervals around forecasts, sized by the errors made on unseen examples."""

import math

import numpy as np

from hunchwork_modeler.engine.learning.sample import Forecast, Sample
from hunchwork_modeler.engine.table import Floats


class Intervals:
    def __init__(self, sample: Sample, unseen: Forecast) -> None:
        errors = np.abs(sample.y - unseen.value) / unseen.spread
        self._errors = np.sort(errors[np.isfinite(errors)])

    def around(self, forecast: Forecast, confidence: float) -> Floats | None:
        """Low and high, shape (rows, 2), or None if too few examples back this confidence."""
        rank = math.ceil(round(confidence * (len(self._errors) + 1), 9))
        if rank > len(self._errors):
            return None
        reach = self._errors[rank - 1] * forecast.spread
        return np.column_stack([forecast.value - reach, forecast.value + reach])
