"""Which rows are copies of one example."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices, blocks

# Identical rows are copies when the chance of any other row matching by coincidence is below this.
COINCIDENCE = 0.01


def first_copies(names: Sequence[str], values: Floats, labels: Floats) -> Indices:
    """For each row, the first row that has its name, or is identical to it beyond coincidence."""
    rows = np.arange(len(labels))
    twin = _first_equal(_fingerprints(values, labels))
    if (twin != rows).any():
        distinct = np.flatnonzero(twin == rows)
        log_chance = np.zeros(len(rows))
        for column in (*values.T, labels):
            log_chance[distinct] += _log_match_chance(column[distinct])
        chance = len(distinct) * np.exp(log_chance[twin])
        # Where rows too rare to coincide are often repeated, copying also explains the commoner ones.
        rare = distinct[chance[distinct] < COINCIDENCE]
        copied = np.sum(np.bincount(twin)[rare] > 1) / (len(rare) + 1)
        twin = np.where(chance < max(COINCIDENCE, copied), twin, rows)
    return twin[_first_equal(names)]


def _fingerprints(values: Floats, labels: Floats) -> Iterator[bytes]:
    for block in blocks(len(labels)):
        # Adding zero turns -0.0 into 0.0, and a NaN, which has many spellings in bytes, becomes infinite.
        numbers = np.fmin(np.column_stack([values[block], labels[block]]) + 0.0, np.inf, order="C")
        yield from (hashlib.sha256(row).digest() for row in numbers)


def _first_equal(keys: Iterable[Hashable]) -> Indices:
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(key, row) for row, key in enumerate(keys)], dtype=np.intp)


def _log_match_chance(column: Floats) -> Floats:
    """How likely another example is to give each of these answers. A blank is no evidence."""
    answered = np.isfinite(column)
    _, level, count = np.unique(column[answered], return_inverse=True, return_counts=True)
    total = int(answered.sum())
    log_chance = np.zeros(len(column))
    if total > 1:
        # An answer that nobody else gave is as rare as matches are in this column.
        any_match = (np.sum(count * (count - 1)) + 2) / (total * (total - 1))
        chance = np.where(count > 1, (count - 1) / (total - 1), min(any_match, 1 / total))
        log_chance[answered] = np.log(chance[level])
    return log_chance
