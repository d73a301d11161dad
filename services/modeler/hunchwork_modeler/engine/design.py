"""Questions as columns of numbers, for the straight-line arithmetic of tests and audits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices, Mask
from hunchwork_modeler.engine.learning.sample import Sample


@dataclass(frozen=True)
class Design:
    """Centred columns of unit variance in which a blank adds nothing. A question's columns are neighbours."""

    matrix: Floats
    question: Indices


def columns_of(answers: Floats, categorical: bool) -> Iterator[Floats]:
    """The answers themselves, or for a choice a yes/no column for each option that was picked."""
    if categorical:
        yield from ((answers == option).astype(float) for option in np.unique(answers))
    else:
        yield answers


def answered_columns(sample: Sample) -> Iterator[tuple[int, Mask, Floats]]:
    """Each column's question, the rows that answered it, and their values."""
    for question, answers in enumerate(sample.X.T):
        answered = np.isfinite(answers)
        for values in columns_of(answers[answered], sample.categorical[question]):
            yield question, answered, values


def design_of(sample: Sample, transform: Callable[[Floats], Floats]) -> Design:
    """`transform` is applied to each column's values first. A column that never varies is left out."""
    columns, questions = [], []
    for question, answered, values in answered_columns(sample):
        scores = transform(values) if values.size else values
        if scores.size and scores.min() < scores.max():
            scores = scores - scores.sum() / scores.size
            column = np.zeros(len(sample))
            column[answered] = scores / np.sqrt(scores @ scores / scores.size)
            columns.append(column)
            questions.append(question)
    return Design(np.array(columns).reshape(len(columns), len(sample)).T, np.array(questions, dtype=np.intp))
