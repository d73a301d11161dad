"""From the answers in each cell to one value and its uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hunchwork_modeler.engine.extremes import tame_answers
from hunchwork_modeler.engine.learning.sample import Mask
from hunchwork_modeler.engine.table import Answers, Floats, Indices
from hunchwork_shared.questions import LARGEST_NUMBER, Question

# An answer counts half at this many times the usual disagreement from its cell's median.
HALF_WEIGHT_DISTANCE = 2.5
# Disagreement below this share of a question's variance is treated as this much.
LEAST_NOISE = 0.01


@dataclass(frozen=True)
class Cells:
    """Examples by questions, with NaN for a blank."""

    value: Floats
    variance: Floats | None = None


def possible(questions: Sequence[Question], asked: Indices, values: Floats) -> Mask:
    """Which values their question allows. A mean of answers may lie between two levels of a scale."""
    limits = np.array([_limits(question) for question in questions]).reshape(-1, 2)
    allowed: Mask = (limits[asked, 0] <= values) & (values <= limits[asked, 1])
    choice = np.broadcast_to(choices(questions)[asked], values.shape)
    allowed[choice] &= values[choice] == np.round(values[choice])
    return allowed


def _limits(question: Question) -> tuple[float, float]:
    if levels := question.levels:
        return levels[0], levels[-1]
    low = -LARGEST_NUMBER if question.min is None else question.min
    return low, LARGEST_NUMBER if question.max is None else question.max


def choices(questions: Sequence[Question]) -> Mask:
    return np.array([question.type == "choice" for question in questions], dtype=bool)


def ratio(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """The quotient, or 0 where there is nothing to divide by."""
    quotient = np.zeros(numerator.shape)
    np.divide(numerator, denominator, out=quotient, where=denominator > 0)
    return quotient


class Opinions:
    """Every answer, sorted by cell and value, so that any weighting of them is quick to combine."""

    def __init__(self, answers: Answers, kept: Mask, examples: int, categorical: Mask) -> None:
        self.shape = (examples, len(categorical))
        place = answers.example * len(categorical) + answers.question
        order = np.flatnonzero(kept)[np.lexsort((answers.value[kept], place[kept]))]
        self.example, self.question = answers.example[order], answers.question[order]
        self.participant, self.participants = answers.participant[order], answers.participants
        self.source, self.sources = answers.source[order], answers.sources
        self.is_choice = categorical[self.question]
        self._place, self._start, self.cell = np.unique(place[order], return_index=True, return_inverse=True)
        self._given = answers.value[order].astype(float)
        # Answers of one cell and one value are neighbours, and form a camp.
        self.camp = (
            np.cumsum((np.diff(self.cell, prepend=-1) != 0) | (np.diff(self._given, prepend=0) != 0)) - 1
        )
        # Someone who answers one cell twice still has one voice in it.
        voice = self.cell * len(self.participants) + self.participant
        _, self.voice, repeats = np.unique(voice, return_inverse=True, return_counts=True)
        self.share: Floats = 1 / repeats[self.voice]
        self.tamed, self.scale = self._tame_and_measure()

    def _tame_and_measure(self) -> tuple[Floats, Floats]:
        """Each answer without extremes, and the variance of all the answers to its question."""
        tamed, scale = self._given.copy(), np.ones(len(self._given))
        ends = np.cumsum(np.bincount(self.question))
        for asked in np.split(np.argsort(self.question, kind="stable"), ends[:-1]):
            if asked.size and self.is_choice[asked[0]]:
                shares = np.unique(tamed[asked], return_counts=True)[1] / asked.size
                scale[asked] = (1 - shares @ shares) / 2 or 1.0
            elif asked.size:
                tamed[asked] = tame_answers(tamed[asked])
                scale[asked] = tamed[asked].var() or 1.0
        return tamed, scale

    def combine(self, weight: Floats) -> Cells:
        """The cells, given a weight for each answer. A cell whose answers all weigh 0 is blank.

        A choice takes the option with the most weight. Any other cell takes a mean in which an answer
        counts less the further it lies from the weighted median.
        """
        weight = weight * self.share
        total = self._sum(weight)
        voices = ratio(total**2, self._sum(weight**2))
        centre = self._centre(weight, total)
        distance = (self.tamed - self.tamed[centre][self.cell]) ** 2 / self.scale
        noise = self._pool(ratio(self._sum(weight * distance), total) * voices, voices) + LEAST_NOISE
        near = weight / (1 + distance / (HALF_WEIGHT_DISTANCE**2 * noise[self.cell]))
        # An extreme value stands where it is the cell's median: the models have their own limits.
        shift = ratio(self._sum(near * (self.tamed - self.tamed[centre][self.cell])), self._sum(near))
        choice = self.is_choice[self._start]
        value = self._given[centre] + np.where(choice, 0, shift)

        off = (self.tamed - (self.tamed[centre] + shift)[self.cell]) ** 2
        squares = ratio(self._sum(weight * off), total) * voices
        # The question's usual disagreement counts as one more answer, so a lone answer is uncertain too.
        variance = ratio(squares + self._pool(squares, voices), voices**2)
        # A cell that only distrusted people filled is little better than a blank.
        variance += np.maximum(1 - total, 0) * np.maximum(self.scale[self._start] - variance, 0)
        variance[choice] = 0
        return Cells(self._matrix(value, total > 0), self._matrix(variance, total > 0))

    def plain(self) -> Floats:
        """The cells with nobody weighted or pruned: the mean answer, or a choice's commonest option."""
        total = self._sum(self.share)
        mean = self._sum(self.share * self._given) / total
        commonest = self._given[self._centre(self.share, total)]
        return self._matrix(np.where(self.is_choice[self._start], commonest, mean), total > 0)

    def _sum(self, values: Floats) -> Floats:
        return np.bincount(self.cell, values, len(self._start)).astype(float)

    def _pool(self, squares: Floats, voices: Floats) -> Floats:
        """For each cell, the variance within all the cells of its question."""
        question = self.question[self._start]
        freedom = np.bincount(question, np.maximum(voices - 1, 0))
        return ratio(np.bincount(question, squares), freedom * (freedom > 0.5))[question]

    def _centre(self, weight: Floats, total: Floats) -> Indices:
        """The answer at each cell's weighted median, or for a choice its weighted mode."""
        running = np.cumsum(weight)
        below = (running - weight)[self._start]
        short = running - below[self.cell] < total[self.cell] * (0.5 - 1e-6)
        last = np.append(self._start, len(weight))[1:] - 1
        centre: Indices = np.minimum(self._start + self._sum(short.astype(float)).astype(np.intp), last)
        if self.is_choice.any():
            support = np.bincount(self.camp, weight)[self.camp]
            mode = np.lexsort((-support, self.cell))[self._start]
            centre = np.where(self.is_choice[self._start], mode, centre)
        return centre

    def _matrix(self, values: Floats, filled: Mask) -> Floats:
        matrix = np.full(self.shape, np.nan)
        matrix.flat[self._place[filled]] = values[filled]
        return matrix
