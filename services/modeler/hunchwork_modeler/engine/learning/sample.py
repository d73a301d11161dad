"""What a model learns from, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from hunchwork_modeler.engine.table import Floats, Indices

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Sample:
    """Labelled examples by questions, with NaN for a blank."""

    X: Floats
    y: Floats
    # Which questions are choices, coded from 1.
    categorical: Mask
    # How uncertain each cell's value is, where its answers disagree. NaN counts as 0.
    variance: Floats | None = None
    # Copies of one example share a group, and no split separates them.
    groups: Indices | None = None

    def __len__(self) -> int:
        return len(self.y)

    def rows(self, which: Indices | Mask) -> "Sample":
        return replace(
            self,
            X=self.X[which],
            y=self.y[which],
            variance=None if self.variance is None else self.variance[which],
            groups=None if self.groups is None else self.groups[which],
        )

    def columns(self, which: Indices | Mask) -> "Sample":
        return replace(
            self,
            X=self.X[:, which],
            categorical=self.categorical[which],
            variance=None if self.variance is None else self.variance[:, which],
        )

    def group_numbers(self) -> Indices:
        """Each row's group, numbered from 0 without gaps."""
        if self.groups is None:
            return np.arange(len(self))
        return np.unique(self.groups, return_inverse=True)[1]


@dataclass(frozen=True)
class Forecast:
    """Predictions, each with the likely size of its error. Validation calibrates those sizes."""

    value: Floats
    spread: Floats


class Fitted(ABC):
    """A trained model. `X` and `variance` have the columns of the sample it was trained on."""

    # One for each question, from a model that has them. NaN for a choice.
    coefficients: Floats | None = None

    @abstractmethod
    def forecast(self, X: Floats, variance: Floats | None = None) -> Forecast: ...

    def predict(self, X: Floats, variance: Floats | None = None) -> Floats:
        return self.forecast(X, variance).value


Learner = Callable[[Sample], Fitted]
