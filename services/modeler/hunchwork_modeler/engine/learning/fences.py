"""Where plausible values end and absurd ones begin, judged without the labels."""

from dataclasses import dataclass

import numpy as np

from hunchwork_modeler.engine.table import Floats

# In widths of the bulk, beyond its ends.
CLIPPED_BEYOND = 1.0
ABSURD_BEYOND = 4.0


@dataclass(frozen=True)
class Fences:
    """The bulk of each column runs from its 10th to its 90th percentile."""

    bulk_low: Floats
    bulk_high: Floats

    @classmethod
    def around(cls, X: Floats) -> "Fences":
        ordered = np.sort(X, axis=0)
        count = np.isfinite(X).sum(axis=0)
        # From five values up the extremes never count, so that one slip cannot move a fence.
        tail = np.maximum(np.round((count - 1) / 10), count >= 5).astype(np.intp)
        column = np.arange(X.shape[1])
        low, high = np.nan_to_num([ordered[tail, column], ordered[count - 1 - tail, column]])
        # A rare trait leaves the bulk no width. The few who hold it then set the scale.
        for j in np.flatnonzero(low == high):
            distance = np.abs(ordered[: count[j], j] - low[j])
            unusual = np.sort(distance[distance > 0])
            if len(unusual):
                width = unusual[(len(unusual) - 1) // 2]
                low[j], high[j] = (
                    max(low[j] - width, ordered[0, j]),
                    min(high[j] + width, ordered[count[j] - 1, j]),
                )
        return cls(low, high)

    def at(self, widths: float) -> tuple[Floats, Floats]:
        reach = widths * (self.bulk_high - self.bulk_low)
        return self.bulk_low - reach, self.bulk_high + reach

    def side(self, X: Floats) -> Floats:
        """1 for a value that is absurdly high, -1 for one absurdly low, otherwise 0."""
        low, high = self.at(ABSURD_BEYOND)
        return np.subtract(high < X, low > X, dtype=float)

    def tame(self, X: Floats) -> Floats:
        """An absurd value says nothing about the true one, so it reads as a blank. Others are clipped."""
        tamed = np.clip(X, *self.at(CLIPPED_BEYOND))
        tamed[self.side(X) != 0] = np.nan
        return tamed
