"""Answers as columns of plain numbers: a choice becomes one yes/no column for each option."""

import numpy as np

from hunchwork_modeler.engine.learning.sample import Mask, Sample
from hunchwork_modeler.engine.table import Floats

BLOCK_ROWS = 512


class Columns:
    def __init__(self, sample: Sample) -> None:
        options = [
            np.unique(answers[np.isfinite(answers)]) if is_choice else [np.nan]
            for answers, is_choice in zip(sample.X.T, sample.categorical, strict=True)
        ]
        # For each column, the question it comes from and the option it stands for, or NaN.
        self.question = np.repeat(np.arange(len(options)), [len(each) for each in options])
        self.option: Floats = np.concatenate([[], *options])

    def of(self, X: Floats) -> Floats:
        """A blank stays blank in each of its columns."""
        columns = X.take(self.question, axis=1).astype(float, copy=False)
        is_option = np.isfinite(self.option)
        codes = columns[:, is_option]
        columns[:, is_option] = np.where(np.isnan(codes), np.nan, codes == self.option[is_option])
        return columns


def mean_and_deviation(X: Floats) -> tuple[Floats, Floats]:
    """Of each column, ignoring blanks. Where nothing varies the deviation is infinite: all scores are 0."""
    count = np.maximum(np.isfinite(X).sum(axis=0), 1)
    mean = zero_blanks(X).sum(axis=0) / count
    deviation = np.sqrt(
        sum((zero_blanks(X[block] - mean) ** 2).sum(axis=0) for block in blocks(len(X))) / count
    )
    return mean, np.where(varies(X) & (deviation > 0), deviation, np.inf)


def varies(X: Floats) -> Mask:
    """Which columns hold two different values."""
    return np.asarray(np.fmax.reduce(X, axis=0) > np.fmin.reduce(X, axis=0))


def blocks(rows: int) -> list[slice]:
    """Runs of rows short enough for their temporaries to stay in the processor's cache."""
    return [slice(start, start + BLOCK_ROWS) for start in range(0, rows, BLOCK_ROWS)]


def zero_blanks(X: Floats) -> Floats:
    return np.where(np.isnan(X), 0.0, X)
