"""From the answers in each cell to one value and its uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices, Mask, ratio
from hunchwork_modeler.engine.extremes import tame_answers
from hunchwork_modeler.engine.table import Answers
from hunchwork_shared.questions import LARGEST_NUMBER, Question

# An answer counts half at this many times the usual disagreement from its cell's median.
HALF_WEIGHT_DISTANCE = 2.5
# Disagreement below this share of a question's variance is treated as this much.
LEAST_NOISE = 0.01
# The median lies midway between these quantiles, so that an even split favours neither side.
MIDDLE = (0.42, 0.58)


@dataclass(frozen=True)
class Cells:
    """Examples by questions, with NaN for a blank."""

    value: Floats
    variance: Floats | None = None

    def block(self, rows: Indices, columns: Indices) -> "Cells":
        block = np.ix_(rows, columns)
        return Cells(self.value[block], None if self.variance is None else self.variance[block])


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
        low, high = (self._quantile(weight, total, share) for share in MIDDLE)
        median = (self.tamed[low] + self.tamed[high]) / 2
        off = self.tamed - median[self.cell]
        near = weight
        # The first round's measure of the usual disagreement is swollen by the very answers it discounts.
        for _ in range(2):
            noise = self._disagreement(near, off)[1][self.cell] + LEAST_NOISE * self.scale
            near = weight / (1 + off**2 / (HALF_WEIGHT_DISTANCE**2 * noise))
        shift = ratio(self._sum(near * off), self._sum(near))
        # An extreme value stands where the cell's answers agree on it: the models have their own limits.
        value = np.clip(median, self._given[low], self._given[high]) + shift

        squares, usual, voices = self._disagreement(weight, off - shift[self.cell])
        # The usual disagreement counts as one more answer, so a lone answer is uncertain too.
        variance = ratio(squares + usual, voices * np.maximum(voices, total))
        # A cell that only distrusted people filled is little better than a blank.
        variance += np.maximum(1 - total, 0) * np.maximum(self.scale[self._start] - variance, 0)
        variance[self.is_choice[self._start]] = 0
        return Cells(
            self._matrix(self._with_choices(value, weight), total > 0), self._matrix(variance, total > 0)
        )

    def plain(self) -> Floats:
        """The cells with nobody weighted or pruned: the mean answer, or a choice's commonest option."""
        total = self._sum(self.share)
        return self._matrix(
            self._with_choices(self._sum(self.share * self._given) / total, self.share), total > 0
        )

    def noise(self, weight: Floats) -> Floats:
        """For each answer, the usual variance within the cells of its question."""
        weight = weight * self.share
        off = self.tamed - ratio(self._sum(weight * self.tamed), self._sum(weight))[self.cell]
        return self._disagreement(weight, off)[1][self.cell] + LEAST_NOISE * self.scale

    def _sum(self, values: Floats) -> Floats:
        return np.bincount(self.cell, values, len(self._start)).astype(float)

    def _disagreement(self, weight: Floats, off: Floats) -> tuple[Floats, Floats, Floats]:
        """For each cell: its sum of squares, its question's variance within cells, its effective voices."""
        total, question = self._sum(weight), self.question[self._start]
        voices = ratio(total**2, self._sum(weight**2))
        squares = ratio(self._sum(weight * off**2), total) * voices
        freedom = np.bincount(question, np.maximum(voices - 1, 0))
        return squares, ratio(np.bincount(question, squares), freedom * (freedom > 0.5))[question], voices

    def _quantile(self, weight: Floats, total: Floats, share: float) -> Indices:
        """The answer at which each cell's running weight reaches this share."""
        running = np.cumsum(weight)
        before = (running - weight)[self._start]
        short = running - before[self.cell] < share * total[self.cell]
        last = np.append(self._start, len(weight))[1:] - 1
        return np.asarray(np.minimum(self._start + self._sum(short.astype(float)), last), dtype=np.intp)

    def _with_choices(self, values: Floats, weight: Floats) -> Floats:
        """These values for the cells, but for a choice the option with the most weight."""
        if not self.is_choice.any():
            return values
        support = np.bincount(self.camp, weight)[self.camp]
        favourite = np.lexsort((-support, self.cell))[self._start]
        return np.where(self.is_choice[self._start], self._given[favourite], values)

    def _matrix(self, values: Floats, filled: Mask) -> Floats:
        matrix = np.full(self.shape, np.nan)
        matrix.flat[self._place[filled]] = values[filled]
        return matrix
