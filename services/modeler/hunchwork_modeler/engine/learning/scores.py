"""Answers on one scale, with mean 0 and variance 1, where no single answer can dominate."""

import numpy as np
from scipy.special import ndtri

from hunchwork_modeler.engine.arrays import Floats, mean_and_deviation, sorted_columns, zero_blanks
from hunchwork_modeler.engine.learning.columns import Columns
from hunchwork_modeler.engine.learning.fences import Fences
from hunchwork_modeler.engine.learning.sample import Sample

RANK_SHARE = 0.6
# Absurd values this common may be a trait rather than slips, and get a yes/no column of their own.
TRAIT_SHARE = 0.015


class Ladder:
    """An increasing map from values to standard scores: part straight line, part normal scores of ranks."""

    def __init__(self, values: Floats, rank_share: float) -> None:
        self.values, counts = np.unique(values, return_counts=True)
        share = counts / len(values)

        def standard(rungs: Floats) -> Floats:
            centred = rungs - share @ rungs
            return centred / (np.sqrt(share @ centred**2) or 1.0)

        by_rank = ndtri(np.cumsum(share) - share / 2)
        self.scores = standard(rank_share * standard(by_rank) + (1 - rank_share) * standard(self.values))

    def score(self, values: Floats) -> Floats:
        return np.interp(values, self.values, self.scores)


class Scores:
    """Ranked scores are safe from long tails. Literal ones keep a straight line straight."""

    def __init__(self, sample: Sample) -> None:
        self._columns = Columns(sample)
        # Each column is scored by itself, so a sparse table can be packed into far fewer rows.
        raw = self._columns.of(sorted_columns(sample.X))
        self._fences = Fences.around(raw)
        absurd = np.count_nonzero(self._fences.side(raw), axis=0)
        self._traits = np.flatnonzero(absurd >= np.maximum(2, TRAIT_SHARE * np.isfinite(raw).sum(axis=0)))
        self._literal_mean, self._literal_deviation = mean_and_deviation(self._plausible(raw))
        tamed = self._tamed(raw)
        self._mean, self._deviation = mean_and_deviation(tamed)
        self._least, self._most = np.fmin.reduce(tamed, axis=0), np.fmax.reduce(tamed, axis=0)
        # Ranks change nothing in a column of two values.
        graded = np.flatnonzero(((self._least < tamed) & (tamed < self._most)).any(axis=0))
        self._ladders = {j: Ladder(tamed[np.isfinite(tamed[:, j]), j], RANK_SHARE) for j in graded}

    def ranked(self, X: Floats, variance: Floats | None) -> tuple[Floats, Floats | None]:
        """The scores, with NaN for a blank, and the cells' variances on their scale."""
        scores = self._tamed(self._columns.of(X))
        columns, rows = np.nonzero(np.isfinite(scores).T)
        tamed, deviation = scores[rows, columns], self._deviation[columns]
        given = (tamed - self._mean[columns]) / deviation
        # A ladder is flat past its ends, where only the straight part carries on.
        inside = np.clip(tamed, self._least[columns], self._most[columns])
        beyond = (1 - RANK_SHARE) * (tamed - inside) / deviation
        starts = columns.searchsorted(np.arange(scores.shape[1] + 1)).tolist()
        for j, ladder in self._ladders.items():
            own = slice(starts[j], starts[j + 1])
            given[own] = ladder.score(inside[own]) + beyond[own]
        scores[rows, columns] = given
        return scores, self._noise(variance, self._deviation)

    def literal(self, X: Floats, variance: Floats | None) -> tuple[Floats, Floats | None]:
        scores = self._plausible(self._columns.of(X))
        scores -= self._literal_mean
        scores /= self._literal_deviation
        return scores, self._noise(variance, self._literal_deviation)

    def _tamed(self, raw: Floats) -> Floats:
        return self._with_traits(self._fences.tame(raw), raw)

    def _plausible(self, raw: Floats) -> Floats:
        return self._with_traits(self._fences.plausible(raw), raw)

    def _with_traits(self, columns: Floats, raw: Floats) -> Floats:
        if not self._traits.size:
            return columns
        raw = raw[:, self._traits]
        traits = np.where(np.isnan(raw), np.nan, self._fences.of_columns(self._traits).side(raw))
        return np.hstack([columns, traits])

    def _noise(self, variance: Floats | None, deviation: Floats) -> Floats | None:
        if variance is None:
            return None
        by_column = zero_blanks(variance).take(self._columns.question, axis=1)
        return np.pad(by_column, [(0, 0), (0, len(self._traits))]) / deviation**2
