"""The terms of the bets by which a live study's questions come to hold."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.questions import Question

QUESTIONS_FALSE_ALARM = 0.04

# A stake is split evenly between bets on these correlations. They crowd at the strong end, where a
# larger share brings a finding sooner; a weak link needs so many examples that its share hardly matters.
RISING = np.array([0.05, 0.14, 0.28, 0.42, 0.53, 0.62, 0.68, 0.74, 0.8, 0.88])
EITHER_WAY = np.concatenate([RISING, -RISING])
# The first this many questions hold half of the stake, and all that can ever follow share the rest.
EARLY_QUESTIONS = 10


def stakes_of(questions: Sequence[Question]) -> NDArray[np.float64]:
    """The stake on each question, or on each option of a choice. However many follow, they total under 1."""
    place = np.arange(len(questions)) + float(EARLY_QUESTIONS)
    bets = np.array([len(question.options) or 1 for question in questions])
    return np.asarray(EARLY_QUESTIONS / (place * (place + 1)) / bets)
