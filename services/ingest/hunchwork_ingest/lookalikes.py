"""Finds participants of a survey whose answers are all the same, where chance does not explain it."""

import math

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.ledger import Cells

# The expected number of groups found by chance, were the answers to different questions independent.
CHANCE = 0.01


def identical_groups(cells: Cells) -> list[list[int]]:
    """The rows of each such group.

    With n people, and a set of answers of probability p, about n (np)^(k-1) / (k-1)! people would find
    k - 1 others with the very same set. So common answers need a large group, and rare ones only a pair.
    """
    given = ~np.isnan(cells.values)
    rows, columns, values = cells.rows[given], cells.columns[given], cells.values[given]
    if not len(rows):
        return []
    answers = _hashed(columns, values)
    fingerprints = np.zeros(rows.max() + 1, np.uint64)
    np.add.at(fingerprints, rows, answers)
    people = np.flatnonzero(fingerprints)
    people = people[np.argsort(fingerprints[people], kind="stable")]
    _, starts, sizes = np.unique(fingerprints[people], return_index=True, return_counts=True)
    starts, sizes = starts[sizes > 1], sizes[sizes > 1]
    if not len(starts):
        return []
    # One member's answers give the probability for their whole group.
    sample = np.isin(rows, people[starts], kind="table")
    kinds, copies = np.unique(answers, return_counts=True)
    shares = copies[np.searchsorted(kinds, answers[sample])] / np.bincount(columns)[columns[sample]]
    log_ps, log_n = np.bincount(rows[sample], np.log(shares))[people[starts]], math.log(len(people))
    return sorted(
        people[start : start + size].tolist()
        for start, size, log_p in zip(starts.tolist(), sizes.tolist(), log_ps.tolist(), strict=True)
        if log_n + (size - 1) * (log_n + log_p) - math.lgamma(size) < math.log(CHANCE)
    )


def _hashed(columns: NDArray[np.int32], values: NDArray[np.float64]) -> NDArray[np.uint64]:
    """SplitMix64, with a stream for each column, so that sums of different answers do not collide."""
    bits = (columns.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits += (values + 0.0).view(np.uint64)  # adding 0 turns -0 into 0
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return bits
