"""System II's SparseRF: one regressor for each subset of questions, on the rows that answered all of it.

A row is predicted by the members whose questions it answered, so no blank is ever filled in. The original
visits every subset, which takes 2ᵏ fits. So does this one up to MOST_MEMBERS; past that it draws that many.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.base import BaseEstimator

from hunchwork_modeler.engine.arrays import Floats, Indices, Mask, mean_and_deviation, varies
from hunchwork_modeler.engine.learning import correlations
from hunchwork_modeler.engine.learning.fences import Fences
from hunchwork_modeler.engine.learning.plain import PlainModel, fitted_copy
from hunchwork_modeler.engine.learning.sample import Sample

MOST_MEMBERS = 127
LARGEST_DRAWN_SUBSET = 6
FEWEST_ROWS, MOST_ROWS = 4, 1000

# Makes the regressor for a member with this many rows.
Inner = Callable[[int], BaseEstimator]


@dataclass(frozen=True)
class Member:
    columns: Indices
    regressor: BaseEstimator
    vote: float


class SparseForest(PlainModel):
    def __init__(self, sample: Sample, inner: Inner, seed: int) -> None:
        super().__init__(sample)
        columns, y, weight = self._training(sample)
        rng = np.random.default_rng(seed)
        self._fences, self._mean = Fences.around(columns), y.mean()
        self._centre, self._unit = mean_and_deviation(self._fences.tame(columns))
        Z = self._standard(columns)
        self.members: list[Member] = []
        for subset in self._subsets(Z, y, rng):
            rows = rng.permutation(np.flatnonzero(np.isfinite(Z[:, subset]).all(axis=1)))[:MOST_ROWS]
            if len(rows) >= FEWEST_ROWS:
                part = Z[np.ix_(rows, subset)], y[rows] - self._mean, None if weight is None else weight[rows]
                # More questions and more rows both mean more cells of evidence.
                self.members.append(Member(subset, fitted_copy(inner(len(rows)), *part), part[0].size))

    def _standard(self, columns: Floats) -> Floats:
        return (self._fences.tame(columns) - self._centre) / self._unit

    def _subsets(self, Z: Floats, y: Floats, rng: np.random.Generator) -> list[Indices]:
        """Of columns. The options of a choice go together."""
        question = self._columns.question
        usable = np.unique(question[varies(Z)])
        if 2 ** len(usable) - 1 <= MOST_MEMBERS:
            chosen = [each for size in range(len(usable)) for each in combinations(usable.tolist(), size + 1)]
        else:
            promise = correlations.with_outcome(Z, (y - self._mean) / (y.std() or 1))[1]
            first_column = np.searchsorted(question, usable)
            best = np.maximum.reduceat(promise, first_column)
            draws = _drawn(np.isfinite(Z[:, first_column]), best, rng)
            chosen = [tuple(usable[list(each)]) for each in draws]
        return [np.flatnonzero(np.isin(question, each)) for each in chosen]

    def _predict(self, columns: Floats) -> Floats:
        Z = self._standard(columns)
        total, votes = np.zeros((2, len(Z)))
        for member in self.members:
            part = Z[:, member.columns]
            answered = np.isfinite(part).all(axis=1)
            if answered.any():
                total[answered] += member.vote * member.regressor.predict(part[answered])
                votes[answered] += member.vote
        return np.asarray(self._mean + total / np.maximum(votes, 1))


def _drawn(answered: Mask, promise: Floats, rng: np.random.Generator) -> list[tuple[int, ...]]:
    """Subsets that some row answered in full, with the promising questions drawn more often."""
    subsets = set()
    for row in rng.choice(np.flatnonzero(answered.any(axis=1)), MOST_MEMBERS):
        own = np.flatnonzero(answered[row])
        size = rng.integers(min(len(own), LARGEST_DRAWN_SUBSET)) + 1
        subsets.add(tuple(sorted(rng.choice(own, size, replace=False, p=promise[own] / promise[own].sum()))))
    return sorted(subsets)
