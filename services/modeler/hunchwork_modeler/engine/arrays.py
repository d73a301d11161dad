"""The engine's kinds of array, and arithmetic on columns in which NaN is a blank."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

BLOCK_ROWS = 256


def blocks(rows: int) -> list[slice]:
    """Runs of rows short enough for their temporaries to stay in the processor's cache."""
    return [slice(start, start + BLOCK_ROWS) for start in range(0, rows, BLOCK_ROWS)]


def zero_blanks(X: Floats) -> Floats:
    # Several times as fast as `where`, which takes a branch for each cell.
    return np.fmax(X, 0.0) + np.fmin(X, 0.0)


def sorted_columns(X: Floats) -> Floats:
    """Each column rising, with its blanks last. Of the rows that are then all blank, at most one is kept."""
    columns = X.T.copy()
    columns.sort()
    return columns[:, : np.isfinite(X).sum(axis=0).max(initial=0) + 1].T.copy()


def column_means(X: Floats) -> Floats:
    """Ignoring blanks, and 0 where there is nothing else."""
    total = sum(zero_blanks(X[block]).sum(axis=0) for block in blocks(len(X)))
    return np.asarray(total / np.maximum(np.isfinite(X).sum(axis=0), 1))


def mean_and_deviation(X: Floats) -> tuple[Floats, Floats]:
    """Of each column, ignoring blanks. Where nothing varies the deviation is infinite: all scores are 0."""
    mean = column_means(X)
    deviation = np.sqrt(column_means((X - mean) ** 2))
    return mean, np.where(varies(X) & (deviation > 0), deviation, np.inf)


def varies(X: Floats) -> Mask:
    """Which columns hold two different values."""
    return np.asarray(np.fmax.reduce(X, axis=0) > np.fmin.reduce(X, axis=0))


def ratio(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """The quotient, or 0 where there is nothing to divide by."""
    quotient = np.zeros(numerator.shape)
    np.divide(numerator, denominator, out=quotient, where=denominator > 0)
    return quotient
