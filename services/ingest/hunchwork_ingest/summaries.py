"""One group's answers to one question, summed up so that watching the figure shows nobody's answer.

The release lets five people's answers through together, but they may fall into five different bands.
So each figure also waits for five newcomers of its own, and for five who do not all agree.
"""

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.release import FEWEST_PEOPLE, coarse_digits
from hunchwork_shared.snapshots import Summary

SHARE_STEPS = 20


def summarise(
    people: NDArray[np.int32], replies: NDArray[np.float64], levels: range | None
) -> Summary | None:
    """`replies` are in order of release, changes and skips (NaN) included. None means masked."""
    end = _end_of_last_block(people, replies)
    _, latest = np.unique(people[:end][::-1], return_index=True)
    values = replies[:end][::-1][latest]
    values = np.sort(values[~np.isnan(values)])
    if len(values) < FEWEST_PEOPLE or values[0] == values[-1]:
        return None
    if levels is None:
        return Summary(mean=_tamed_mean(values))
    chosen = np.bincount(values.astype(int), minlength=levels.stop)[levels.start :]
    shares = [rough_share(each / len(values)) for each in chosen.tolist()]
    return Summary(mean=shares[1] if levels.start == 0 else round(float(values.mean()), 1), shares=shares)


def rough_share(share: float) -> float:
    """To the nearest 5%, but a few are never none, and most are never all."""
    return min(max(round(share * SHARE_STEPS), share > 0), SHARE_STEPS - 1) / SHARE_STEPS


def _end_of_last_block(people: NDArray[np.int32], replies: NDArray[np.float64]) -> int:
    answers = np.flatnonzero(~np.isnan(replies))
    firsts = np.sort(answers[np.unique(people[answers], return_index=True)[1]])
    blocks = firsts[: len(firsts) - len(firsts) % FEWEST_PEOPLE].reshape(-1, FEWEST_PEOPLE)
    mixed = blocks[np.ptp(replies[blocks], axis=1) > 0]
    return int(mixed[-1, -1]) + 1 if len(mixed) else 0


def _tamed_mean(rising: NDArray[np.float64]) -> float:
    """A plain mean would show one absurd answer, divided by the size of the group."""
    trimmed = max(1, len(rising) // 20)
    low, high = rising[trimmed], rising[-trimmed - 1]
    mean = float(np.clip(rising, 2 * low - high, 2 * high - low).mean())
    return round(mean, coarse_digits(high - low) + 1)
