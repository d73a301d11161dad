"""The scales on which an outcome is modelled, and the way back to its own units."""

import numpy as np
from scipy.special import ndtri

from hunchwork_modeler.engine.arrays import Floats
from hunchwork_modeler.engine.learning.fences import Fences
from hunchwork_modeler.engine.learning.scores import Ladder

RANK_SHARE = 0.8
# Ranks count for less once the first share of the labels are equal, and for nothing from the second.
SPIKE_SHARES = (0.25, 0.45)
# In widths of the bulk, beyond its ends.
MEANINGLESS_BEYOND = 8.0
_QUANTILES = ndtri((np.arange(41) + 0.5) / 41)
EQUALLY_LIKELY_ERRORS = _QUANTILES / _QUANTILES.std()


def rank_share(y: Floats) -> float:
    """Ranks suit a long tail but not a spike, such as mostly zeros: the way back would miss the mean."""
    counts = np.unique(y, return_counts=True)[1]
    spike = counts.max() / len(y) if len(counts) > 2 else 0.0
    return float(np.interp(spike, SPIKE_SHARES, (RANK_SHARE, 0.0)))


def without_absurd(y: Floats) -> Floats:
    """An absurd label counts as the most extreme plausible one, or, if it is meaningless, as the median."""
    fences = Fences.around(y[:, None])
    plausible = fences.side(y) == 0
    low, high = fences.at(MEANINGLESS_BEYOND)
    meaningful = plausible | ((low <= y) & (y <= high))
    return np.where(meaningful, np.clip(y, y[plausible].min(), y[plausible].max()), np.median(y))


def without_lone_absurd(y: Floats) -> Floats:
    """Absurd labels stay where they have company, since a question may explain them."""
    plausible, ordered = without_absurd(y), np.sort(y)
    second_lowest, second_highest = ordered[:2].max(), ordered[-2:].min()
    in_company = np.where(y > plausible, second_highest > plausible.max(), second_lowest < plausible.min())
    return np.where(in_company & (y != plausible), np.clip(y, second_lowest, second_highest), plausible)


class OutcomeScale:
    def __init__(self, y: Floats, rank_share: float) -> None:
        self._ladder = Ladder(y, rank_share)
        self._deviation = float(y.std())
        self.scores = self._ladder.score(y)

    def label(self, scores: Floats) -> Floats:
        rungs = self._ladder.scores
        beyond = scores - np.clip(scores, rungs[0], rungs[-1])
        return np.interp(scores, rungs, self._ladder.values) + beyond * self._deviation

    def mean(self, scores: Floats, deviation: Floats) -> Floats:
        """The mean label when the score is uncertain. The label of the mean score is too low under skew."""
        return np.asarray(
            self.label(scores[:, None] + deviation[:, None] * EQUALLY_LIKELY_ERRORS).mean(axis=1)
        )
