"""Where plausible values end and absurd ones begin, judged without the labels."""

from dataclasses import dataclass

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices, sorted_columns

# In widths of the bulk, beyond its ends.
CLIPPED_BEYOND = 0.5
ABSURD_BEYOND = 4.0
# A long tail is not absurd. It runs on until a value lies this many times as far out as the one before.
GAP = 2.0


@dataclass(frozen=True)
class Fences:
    """A column's bulk runs from its 10th to its 90th percentile. Past `floor` or `ceiling` is absurd."""

    bulk_low: Floats
    bulk_high: Floats
    floor: Floats
    ceiling: Floats

    @classmethod
    def around(cls, X: Floats) -> "Fences":
        ordered = sorted_columns(X)
        low, high = _bulk(ordered)
        width = high - low
        floor = high - _reach(high - ordered[::-1], width)
        return cls(low, high, floor, low + _reach(ordered - low, width))

    def of_columns(self, columns: Indices) -> "Fences":
        return Fences(*(each[columns] for each in vars(self).values()))

    def at(self, widths: float) -> tuple[Floats, Floats]:
        reach = widths * (self.bulk_high - self.bulk_low)
        return self.bulk_low - reach, self.bulk_high + reach

    def side(self, X: Floats) -> Floats:
        """1 for a value that is absurdly high, -1 for one absurdly low, otherwise 0."""
        return np.subtract(self.ceiling < X, self.floor > X, dtype=float)

    def plausible(self, X: Floats) -> Floats:
        """An absurd value says nothing about the true one, so it reads as a blank."""
        plausible = X.astype(float)
        plausible[(self.floor > X) | (self.ceiling < X)] = np.nan
        return plausible

    def tame(self, X: Floats) -> Floats:
        """Plausible, and with long tails cut short."""
        plausible = self.plausible(X)
        return np.clip(plausible, *self.at(CLIPPED_BEYOND), out=plausible)


def _bulk(ordered: Floats) -> tuple[Floats, Floats]:
    count = np.isfinite(ordered).sum(axis=0)
    # From five values up the extremes never count, so that one slip cannot move a fence.
    tail = np.maximum(np.round((count - 1) / 10), count >= 5).astype(np.intp)
    column = np.arange(len(count))
    low, high = np.nan_to_num([ordered[tail, column], ordered[count - 1 - tail, column]])
    # A rare trait leaves the bulk no width. The few who hold it then set the scale.
    for j in np.flatnonzero(low == high):
        values = ordered[: count[j], j]
        unusual = np.sort(np.abs(values[values != low[j]] - low[j]))
        if len(unusual):
            width = unusual[(len(unusual) - 1) // 2]
            low[j], high[j] = max(low[j] - width, values[0]), min(high[j] + width, values[-1])
    return low, high


def _reach(distances: Floats, width: Floats) -> Floats:
    """How far plausible values go, given their rising distances from the other end of the bulk."""
    allowed = np.fmax(GAP * distances, (1 + ABSURD_BEYOND) * width)
    past_gap = np.logical_or.accumulate(distances[1:] > allowed[:-1], axis=0)
    return np.asarray(np.maximum(allowed[0], allowed[1:].max(axis=0, where=~past_gap, initial=0)))
