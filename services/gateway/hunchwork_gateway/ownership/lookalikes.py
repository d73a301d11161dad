"""Finds participants of a survey whose answers are all the same, where chance does not explain it."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from hunchwork_shared.ledger import Cells

# The expected number of groups found by chance, were the answers to different questions independent.
CHANCE = 0.01


def identical_groups(cells: Cells) -> dict[int, int]:
    """For each row in such a group, the group's first row.

    With n people, and a set of answers of probability p, about n (np)^(k-1) / (k-1)! people would find
    k - 1 others with the very same set. So common answers need a large group, and rare ones only a pair.
    """
    given = ~np.isnan(cells.values)
    rows, values = cells.rows[given], cells.values[given] + 0.0  # adding 0 turns -0 into 0
    columns = cells.columns[given]
    if not len(rows):
        return {}
    answers = _mixed(_mixed(values.view(np.uint64)) + columns.astype(np.uint64))
    _, which, copies = np.unique(answers, return_inverse=True, return_counts=True)
    people = np.flatnonzero(np.bincount(rows))
    log_p = np.bincount(rows, np.log(copies[which] / np.bincount(columns)[columns]))[people]
    fingerprints = np.zeros(people[-1] + 1, np.uint64)
    np.add.at(fingerprints, rows, answers)
    _, first, group, sizes = np.unique(
        fingerprints[people], return_index=True, return_inverse=True, return_counts=True
    )
    size, log_n = sizes[group], math.log(len(people))
    unlikely = (size > 1) & (log_n + (size - 1) * (log_n + log_p) - gammaln(size) < math.log(CHANCE))
    return dict(zip(people[unlikely].tolist(), people[first[group]][unlikely].tolist(), strict=True))


def _mixed(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser, so that sums of different answers do not collide."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
