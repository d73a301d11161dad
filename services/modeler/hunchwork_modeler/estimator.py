"""The modelling cycle as a scikit-learn estimator."""

from typing import Self, cast, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from hunchwork_modeler.engine.arrays import Floats
from hunchwork_modeler.engine.cycle import run_cycle
from hunchwork_modeler.engine.table import Table
from hunchwork_modeler.frames import Coding
from hunchwork_shared.errors import Invalid
from hunchwork_shared.model_settings import ModelName, ModelSettings

ANSWERS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class CrowdRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts from a sparse, dirty table, and says honestly how well. NaN is a blank.

    In a DataFrame, a column of text or categories is a choice question, and one of booleans is yes/no.
    If every label is 0 or 1, the predictions are probabilities.

    Parameters
    ----------
    model : a model's name, as in a study file, or any scikit-learn regressor.
    min_answers : a question with fewer answers is left out.
    random_state : the seed. The same table and seed give the same result.

    Attributes
    ----------
    skill_ : R² on examples that the model had not seen, or NaN if there were too few to tell.
    verdict_ : "signal", "no_signal" or "too_little_data".
    result_ : everything that the cycle found, including each question's effect and what was pruned.
    """

    def __init__(
        self, model: ModelName | BaseEstimator = "crowd", *, min_answers: int = 0, random_state: int = 0
    ) -> None:
        self.model = model
        self.min_answers = min_answers
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """One whole cycle: prune, fit, validate and give the verdict."""
        settings = self._settings()
        self._coding = Coding(X)
        cells, labels = validate_data(self, self._coding.numbers(X), y, y_numeric=True, **ANSWERS)
        names = [str(name) for name in getattr(X, "columns", [f"x{j}" for j in range(cells.shape[1])])]
        table = Table(
            examples=[str(row + 1) for row in range(len(labels))],
            questions=[self._coding.question(j, name) for j, name in enumerate(names)],
            labels=labels.astype(float),
            cells=cells,
            names=names,
        )
        cycle = run_cycle(table, settings, regressor=None if isinstance(self.model, str) else self.model)
        self.result_, self._predictor = cycle.result, cycle.predictor
        self.verdict_ = self.result_.verdict
        self.skill_ = np.nan if self.result_.skill.r2 is None else self.result_.skill.r2
        return self

    def predict(self, X: ArrayLike) -> Floats:
        cells = self._cells(X)
        return self._predictor.predict(cells)

    def predict_interval(self, X: ArrayLike, confidence: float = 0.9) -> Floats:
        """Low and high, shape (rows, 2). Raises Invalid if too few examples back this confidence."""
        cells = self._cells(X)
        if not 0 < confidence < 1:
            raise Invalid(f"The confidence must lie between 0 and 1, such as 0.9, not {confidence}.")
        bounds = self._predictor.predict_interval(cells, confidence)
        if bounds is None:
            raise Invalid(f"There are too few examples for a {100 * confidence:g}% interval.")
        return bounds

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _settings(self) -> ModelSettings:
        if not hasattr(self.model, "fit") and self.model not in get_args(ModelName):
            names = ", ".join(get_args(ModelName))
            raise Invalid(
                f"The model must be a scikit-learn regressor or one of {names}, not {self.model!r}."
            )
        for name in ("min_answers", "random_state"):
            value = getattr(self, name)
            if not isinstance(value, int | np.integer) or not 0 <= value < 2**32:
                raise Invalid(f"`{name}` must be a whole number from 0 to {2**32 - 1}, not {value!r}.")
        name = cast(ModelName, self.model) if isinstance(self.model, str) else "crowd"
        return ModelSettings(name=name, min_answers=int(self.min_answers), seed=int(self.random_state))

    def _cells(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, self._coding.numbers(X), reset=False, **ANSWERS))
