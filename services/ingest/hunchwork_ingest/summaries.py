"""One group's answers to one question, summed up so that watching the figure shows nobody's answer.

The release lets five people's answers through together, but they may fall into five different bands.
So each figure also waits for five newcomers of its own, and for five who do not all agree.
If that wait would leave it wrong, it is masked.
"""

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.release import FEWEST_PEOPLE, coarse_digits
from hunchwork_shared.snapshots import Summary

SHARE_STEPS = 20
MOST_DRIFT = 0.05


def summarise(
    people: NDArray[np.int32], replies: NDArray[np.float64], levels: range | None
) -> Summary | None:
    """`replies` are in order of release, changes and skips (NaN) included. None means masked."""
    safe_end, end = _ends_of_blocks(people, replies)
    values = _latest(people[:safe_end], replies[:safe_end])
    if len(values) < FEWEST_PEOPLE or values[0] == values[-1]:
        return None
    summary = _summary(values, levels)
    if safe_end < end and _is_stale(summary, _latest(people[:end], replies[:end]), levels):
        return None
    return summary


def _latest(people: NDArray[np.int32], replies: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each person's last word, in rising order."""
    values = replies[::-1][np.unique(people[::-1], return_index=True)[1]]
    return np.sort(values[~np.isnan(values)])


def _is_stale(summary: Summary, rising: NDArray[np.float64], levels: range | None) -> bool:
    """Whether the newcomers who all agree have taken the true figure away from this one."""
    if len(rising) < FEWEST_PEOPLE:
        return True
    fresh = _summary(rising, levels)
    if levels is None:
        return abs(fresh.mean - summary.mean) > MOST_DRIFT * abs(fresh.mean)
    return bool(np.abs(np.subtract(fresh.shares, summary.shares)).max() > 1.5 / SHARE_STEPS)


def _summary(values: NDArray[np.float64], levels: range | None) -> Summary:
    if levels is None:
        return Summary(mean=_tamed_mean(values))
    chosen = np.bincount(values.astype(int), minlength=levels.stop)[levels.start :]
    shares = [rough_share(each / len(values)) for each in chosen.tolist()]
    return Summary(mean=shares[1] if levels.start == 0 else round(float(values.mean()), 1), shares=shares)


def rough_share(share: float) -> float:
    """To the nearest 5%, but a few are never none, and most are never all."""
    return min(max(round(share * SHARE_STEPS), share > 0), SHARE_STEPS - 1) / SHARE_STEPS


def _ends_of_blocks(people: NDArray[np.int32], replies: NDArray[np.float64]) -> tuple[int, int]:
    """Where the last five newcomers who do not all agree end, and where the last five of all do."""
    answers = np.flatnonzero(~np.isnan(replies))
    firsts = np.sort(answers[np.unique(people[answers], return_index=True)[1]])
    blocks = firsts[: len(firsts) - len(firsts) % FEWEST_PEOPLE].reshape(-1, FEWEST_PEOPLE)
    mixed = blocks[np.ptp(replies[blocks], axis=1) > 0]
    return (int(mixed[-1, -1]) + 1, int(blocks[-1, -1]) + 1) if len(mixed) else (0, 0)


def _tamed_mean(rising: NDArray[np.float64]) -> float:
    """A plain mean would show one absurd answer, divided by the size of the group."""
    trimmed = max(1, len(rising) // 20)
    low, high = rising[trimmed], rising[-trimmed - 1]
    mean = float(np.clip(rising, 2 * low - high, 2 * high - low).mean())
    return round(mean, coarse_digits(high - low) + 1)
