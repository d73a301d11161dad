"""Answers as columns of plain numbers: a choice becomes one yes/no column for each option."""

import numpy as np

from hunchwork_modeler.engine.arrays import Floats
from hunchwork_modeler.engine.learning.sample import Sample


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
        is_option = np.isfinite(self.option)
        if not is_option.any() and len(self.question) == X.shape[1]:
            return X
        columns = X.take(self.question, axis=1).astype(float, copy=False)
        codes = columns[:, is_option]
        columns[:, is_option] = np.where(np.isnan(codes), np.nan, codes == self.option[is_option])
        return columns
