"""Divides a survey's people into peer groups by their outcome.

A band is cut in two at a round number, chosen from its earliest members alone. So an edge is nobody's
own value, newcomers never move it, and a later band always lies wholly inside an earlier one.
"""

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.release import FEWEST_PEOPLE, coarse_digits

FEWEST_IN_BAND = 10
MOST_HALVINGS = 3


def band_edges(outcomes: NDArray[np.float64], halvings: int = MOST_HALVINGS) -> list[float]:
    """Rising edges for outcomes in their order of arrival. An outcome on an edge is in the band above."""
    size = 2 * FEWEST_IN_BAND
    while halvings and size <= len(outcomes):
        if (edge := _round_cut(np.sort(outcomes[:size]))) is not None:
            is_below = outcomes < edge
            lower, upper = (band_edges(outcomes[side], halvings - 1) for side in (is_below, ~is_below))
            return [*lower, edge, *upper]
        size += max(FEWEST_PEOPLE, size // 4)
    return []


def _round_cut(rising: NDArray[np.float64]) -> float | None:
    trimmed = max(FEWEST_PEOPLE - 1, len(rising) // 10)
    spread = float(rising[-trimmed - 1] - rising[trimmed])
    digits = coarse_digits(spread)
    middle, step = float(rising[len(rising) // 2]), 10.0**-digits
    nearest = [round(middle + shift, digits) + 0.0 for shift in (0, step, -step)]
    fewest, most = FEWEST_IN_BAND, len(rising) - FEWEST_IN_BAND
    return next((edge for edge in nearest if fewest <= np.searchsorted(rising, edge) <= most), None)
