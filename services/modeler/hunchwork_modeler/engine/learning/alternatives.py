"""The models other than the default, which are built on scikit-learn."""

from collections.abc import Callable
from functools import partial
from math import isqrt

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from hunchwork_modeler.engine.arrays import Floats
from hunchwork_modeler.engine.learning.plain import AnyRegressor, ZeroFilledRegression, seeded
from hunchwork_modeler.engine.learning.probability import Calibration
from hunchwork_modeler.engine.learning.sample import Fitted, Forecast, Learner, Sample
from hunchwork_modeler.engine.learning.sparse_forest import SparseForest
from hunchwork_shared.model_settings import ModelName

CALIBRATION_FOLDS = 3


def alternative(model: ModelName | BaseEstimator, seed: int, binary: bool) -> Learner:
    learner = _plain_learner(model, seed)
    return partial(Calibrated, learner=learner, seed=seed) if binary else learner


def _plain_learner(model: ModelName | BaseEstimator, seed: int) -> Learner:
    if not isinstance(model, str):
        return partial(AnyRegressor, regressor=seeded(model, seed))
    if model == "linear":
        return ZeroFilledRegression
    if model == "boosting":
        return partial(AnyRegressor, regressor=HistGradientBoostingRegressor(random_state=seed))
    inner: dict[str, Callable[[int], BaseEstimator]] = {
        "sparse-trees": lambda rows: DecisionTreeRegressor(
            min_samples_leaf=isqrt(rows) // 2, random_state=seed
        ),
        "sparse-ridge": lambda _: Ridge(),
        "sparse-kernel": lambda _: KernelRidge(kernel="rbf"),
        "sparse-neighbours": lambda rows: KNeighborsRegressor(isqrt(rows)),
    }
    return partial(SparseForest, inner=inner[model], seed=seed)


class Calibrated(Fitted):
    """Any model of a yes/no outcome, with its estimates turned into probabilities."""

    def __init__(self, sample: Sample, learner: Learner, seed: int) -> None:
        self._model = learner(sample)
        self.coefficients = self._model.coefficients
        fold = sample.folds(CALIBRATION_FOLDS, seed)
        unseen = np.full(len(sample), sample.y.mean())
        for held in (fold == each for each in np.unique(fold) if fold.any()):
            part = sample.rows(held)
            unseen[held] = learner(sample.rows(~held)).predict(part.X, part.variance)
        self._calibration = Calibration(unseen, sample.y)

    def forecast(self, X: Floats, variance: Floats | None = None) -> Forecast:
        return self._calibration.forecast(self._model.predict(X, variance))
