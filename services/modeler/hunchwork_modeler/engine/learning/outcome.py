"""The scales on which an outcome is modelled, and the way back to its own units."""

import numpy as np
from scipy.special import ndtri

from hunchwork_modeler.engine.learning.fences import Fences
from hunchwork_modeler.engine.learning.scores import Ladder
from hunchwork_modeler.engine.table import Floats

RANK_SHARE = 0.8
ABSURD_BEYOND = 3.0
_QUANTILES = ndtri((np.arange(41) + 0.5) / 41)
EQUALLY_LIKELY_ERRORS = _QUANTILES / _QUANTILES.std()


def without_absurd(y: Floats) -> Floats:
    """An absurd label counts as the most extreme of the plausible ones."""
    (low,), (high,) = Fences.around(y[:, None]).at(ABSURD_BEYOND)
    return np.clip(y, y[y >= low].min(), y[y <= high].max())


def without_lone_absurd(y: Floats) -> Floats:
    """Extreme labels stay, in case a question explains them, but none goes further than a second one does."""
    plausible, ordered = without_absurd(y), np.sort(y)
    return np.clip(y, min(plausible.min(), ordered[:2].max()), max(plausible.max(), ordered[-2:].min()))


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
