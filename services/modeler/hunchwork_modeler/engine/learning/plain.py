"""Models that take the answers as they are: the paper's regression, and any scikit-learn regressor."""

from abc import abstractmethod

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.impute import SimpleImputer
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from hunchwork_modeler.engine.arrays import Floats, mean_and_deviation, varies, zero_blanks
from hunchwork_modeler.engine.learning.columns import Columns
from hunchwork_modeler.engine.learning.sample import Fitted, Forecast, Sample


class PlainModel(Fitted):
    """A row whose cells are disputed weighs less in the fit, and gets a wider interval."""

    def __init__(self, sample: Sample) -> None:
        self._columns = Columns(sample)
        self._deviation = mean_and_deviation(self._columns.of(sample.X))[1]
        self._spread = float(sample.y.std())

    def _training(self, sample: Sample) -> tuple[Floats, Floats, Floats | None]:
        """The columns, the labels and the rows' weights."""
        weight = None if sample.variance is None else 1 / self._relative_variance(sample.variance)
        return self._columns.of(sample.X), sample.y, weight

    @abstractmethod
    def _predict(self, columns: Floats) -> Floats: ...

    def _relative_variance(self, variance: Floats) -> Floats:
        dispute = zero_blanks(variance)[:, self._columns.question] / self._deviation**2
        return np.asarray(1 + np.minimum(dispute, 1).sum(axis=1) / max(len(self._deviation), 1))

    def forecast(self, X: Floats, variance: Floats | None = None) -> Forecast:
        widening = np.ones(len(X)) if variance is None else np.sqrt(self._relative_variance(variance))
        value = self._predict(self._columns.of(X)) if len(X) else np.empty(0)
        return Forecast(value, self._spread * widening)


class ZeroFilledRegression(PlainModel):
    """Least squares with 0 for a blank, as in Bongard et al. Where many fits tie, the shortest."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        columns, y, weight = self._training(sample)
        filled = zero_blanks(columns)
        root = np.ones(len(y)) if weight is None else np.sqrt(weight)
        centre, level = np.average(filled, axis=0, weights=root**2), np.average(y, weights=root**2)
        self._slopes = np.linalg.lstsq((filled - centre) * root[:, None], (y - level) * root)[0]
        self._intercept = level - centre @ self._slopes
        self.coefficients = np.full(len(sample.categorical), np.nan)
        self.coefficients[~sample.categorical] = self._slopes[np.isnan(self._columns.option)]

    def _predict(self, columns: Floats) -> Floats:
        return zero_blanks(columns) @ self._slopes + self._intercept


def fitted_copy(regressor: BaseEstimator, X: Floats, y: Floats, weight: Floats | None) -> BaseEstimator:
    weighted = weight is not None and has_fit_parameter(regressor, "sample_weight")
    return clone(regressor).fit(X, y, **({"sample_weight": weight} if weighted else {}))


def seeded(regressor: BaseEstimator, seed: int) -> BaseEstimator:
    """A copy in which every random state left unset, at any depth, follows the seed."""
    parameters = regressor.get_params()
    unset = [
        name for name in parameters if name.split("__")[-1] == "random_state" and parameters[name] is None
    ]
    return clone(regressor).set_params(**dict.fromkeys(unset, seed))


def _takes_blanks(regressor: BaseEstimator) -> bool:
    """A pipeline does if blanks can travel to its end, or to an imputer of its own."""
    for _, step in getattr(regressor, "steps", [("", regressor)]):
        if hasattr(step, "missing_values"):
            return True
        if isinstance(step, BaseEstimator) and not get_tags(step).input_tags.allow_nan:
            return False
    return True


class AnyRegressor(PlainModel):
    """A regressor that refuses NaN is shown each blank as its question's median, and a flag beside it."""

    def __init__(self, sample: Sample, regressor: BaseEstimator) -> None:
        super().__init__(sample)
        columns, y, weight = self._training(sample)
        self._varies, self._mean, self._imputer = varies(columns), y.mean(), None
        if not self._varies.any():
            return
        if not _takes_blanks(regressor):
            self._imputer = SimpleImputer(strategy="median", add_indicator=True).fit(columns[:, self._varies])
        self._regressor = fitted_copy(regressor, self._shown(columns), y, weight)

    def _shown(self, columns: Floats) -> Floats:
        columns = columns[:, self._varies]
        return self._imputer.transform(columns) if self._imputer else columns

    def _predict(self, columns: Floats) -> Floats:
        if not self._varies.any():
            return np.full(len(columns), self._mean)
        return np.asarray(self._regressor.predict(self._shown(columns)), float).ravel()
