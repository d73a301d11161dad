"""Ranks as normal scores: they keep a value's order and forget its size."""

import numpy as np
from scipy.special import ndtri

from hunchwork_modeler.engine.arrays import Floats

BLOCK = 128


def normal_scores(values: Floats) -> Floats:
    ordered = np.sort(values)
    below, through = ordered.searchsorted(values, "left"), ordered.searchsorted(values, "right")
    return mean_score(below / len(values), through / len(values))


def mean_score(low: Floats, high: Floats) -> Floats:
    """The mean of a standard normal between two of its quantiles."""
    at_low, at_high = np.exp(-(ndtri(low) ** 2) / 2), np.exp(-(ndtri(high) ** 2) / 2)
    return np.asarray((at_low - at_high) / (np.sqrt(2 * np.pi) * (high - low)))


def arrival_ranks(values: Floats) -> tuple[Floats, Floats]:
    """For each value, the share of those so far (itself included) below it, and at or below it."""
    below, through = np.zeros((2, len(values)))
    earlier = values[:0]
    for start in range(0, len(values), BLOCK):
        block = values[start : start + BLOCK]
        so_far = np.tri(len(block), dtype=bool)
        here = slice(start, start + BLOCK)
        below[here] = earlier.searchsorted(block, "left") + (so_far & (block < block[:, None])).sum(axis=1)
        through[here] = earlier.searchsorted(block, "right") + (so_far & (block <= block[:, None])).sum(
            axis=1
        )
        earlier = np.sort(np.concatenate([earlier, block]), kind="stable")
    count = np.arange(1, len(values) + 1)
    return below / count, through / count
