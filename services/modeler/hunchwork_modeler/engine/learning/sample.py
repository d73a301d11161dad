"""What a model learns from, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices, Mask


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

    def group_numbers(self) -> Indices:
        """Each row's group, numbered from 0 without gaps."""
        if self.groups is None:
            return np.arange(len(self))
        return np.unique(self.groups, return_inverse=True)[1]

    def folds(self, count: int, seed: int) -> Indices:
        """Each row's fold, from 0, drawn without a look at the labels."""
        group = self.group_numbers()
        return np.asarray(np.random.default_rng(seed).permutation(group.max(initial=-1) + 1)[group] % count)

    def without_copies(self) -> "Sample":
        """One row for each group, with its mean label and, in each cell, the first answer that it has."""
        group = self.group_numbers()
        copies = np.bincount(group)
        if len(copies) == len(self):
            return self
        last = len(self) - 1
        giver = np.full((len(copies), self.X.shape[1]), last)
        np.minimum.at(giver, group, np.where(np.isnan(self.X), last, np.arange(len(self))[:, None]))
        own = group[giver] == np.arange(len(copies))[:, None]
        X = np.where(own, np.take_along_axis(self.X, giver, axis=0), np.nan)
        variance = None if self.variance is None else np.take_along_axis(self.variance, giver, axis=0)
        return Sample(X, np.bincount(group, self.y) / copies, self.categorical, variance)


@dataclass(frozen=True)
class Forecast:
    """Predictions, each with the likely size of its error. Validation calibrates those sizes."""

    value: Floats
    spread: Floats
    # From -1 to 1: errors reach `spread * (1 + lean)` above the value and `spread * (1 - lean)` below.
    lean: Floats | float = 0.0


class Fitted(ABC):
    """A trained model. `X` and `variance` have the columns of the sample it was trained on."""

    # One for each question, from a model that has them. NaN for a choice.
    coefficients: Floats | None = None

    @abstractmethod
    def forecast(self, X: Floats, variance: Floats | None = None) -> Forecast: ...

    def predict(self, X: Floats, variance: Floats | None = None) -> Floats:
        return self.forecast(X, variance).value


Learner = Callable[[Sample], Fitted]
