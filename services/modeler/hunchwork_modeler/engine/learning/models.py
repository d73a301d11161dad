"""The models that a study can name."""

from functools import partial

import numpy as np
from sklearn.base import BaseEstimator

from hunchwork_modeler.engine.learning.sample import Fitted, Forecast, Learner, Sample
from hunchwork_modeler.engine.table import Floats
from hunchwork_shared.model_settings import ModelName


def learner_for(model: ModelName | BaseEstimator, seed: int, binary: bool) -> Learner:
    """With `binary`, the labels are 0 and 1 and the predictions are probabilities."""
    return partial(Ridge, binary=binary)


class Ridge(Fitted):
    def __init__(self, sample: Sample, binary: bool) -> None:
        seen = np.maximum(np.isfinite(sample.X).sum(axis=0), 1)
        self.centre = np.nansum(sample.X, axis=0) / seen
        self.scale = np.sqrt(np.nansum((sample.X - self.centre) ** 2, axis=0) / seen) + 1e-12
        Z = self._scores(sample.X)
        self.mean, self.spread, self.binary = sample.y.mean(), sample.y.std() + 1e-12, binary
        self.weights = np.linalg.solve(
            Z.T @ Z + (1 + len(Z.T)) * np.eye(len(Z.T)), Z.T @ (sample.y - self.mean)
        )

    def _scores(self, X: Floats) -> Floats:
        return np.nan_to_num(np.clip((X - self.centre) / self.scale, -3, 3))

    def forecast(self, X: Floats, variance: Floats | None = None) -> Forecast:
        value = self.mean + self._scores(X) @ self.weights
        return Forecast(np.clip(value, 0, 1) if self.binary else value, np.full(len(X), self.spread))
