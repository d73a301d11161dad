"""How far each participant, or source, is from what the others say about the same cells.

No label is read here, so it also exposes someone who lies only about the targets.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from hunchwork_modeler.engine.arrays import Floats, Indices, Mask, ratio
from hunchwork_modeler.engine.cells import LEAST_NOISE, Opinions

ROUNDS = 8
# Up to this multiple of the typical discord costs no weight.
TOLERANCE = 1.5
# Beyond it, weight falls as this power: a lie holds no information, so inverse variance is too lenient.
STEEPNESS = 4
LEAST_WEIGHT = 1e-3
# In variances of the question. It keeps a few typing errors from passing for a habit.
LARGEST_DISCORD = 6.0
FEWEST_CELLS_TO_PRUNE = 8
FALSE_ACCUSATION = 0.01


@dataclass(frozen=True)
class Record:
    """For each participant or source, over the cells that it shares with others."""

    cells: Indices
    # Mean discord without the largest, so that one dissent costs nothing, and its standard error.
    discord: Floats
    error: Floats


def discord_of(opinions: Opinions, weight: Floats) -> tuple[Floats, Floats]:
    """Each answer's squared distance from the others in its cell, and how much those others count, up to 1.

    The unit is the question's variance, so always giving the average answer scores about 1.
    """
    weight = weight * opinions.share

    def of_others(values: Floats, within: Indices) -> Floats:
        own = np.bincount(opinions.voice, values)[opinions.voice]
        return np.asarray(np.bincount(within, values)[within] - own, dtype=float)

    others = of_others(weight, opinions.cell)
    others[others < LEAST_WEIGHT**2] = 0
    distance = (opinions.tamed - ratio(of_others(weight * opinions.tamed, opinions.cell), others)) ** 2
    mismatch = 1 - ratio(of_others(weight, opinions.camp), others).clip(0, 1)
    discord = np.where(opinions.is_choice, mismatch, distance) / opinions.scale
    return np.minimum(discord, LARGEST_DISCORD), np.minimum(others, 1) * opinions.share


def record_of(owner: Indices, owners: int, discord: Floats, counts: Floats) -> Record:
    """Sum up the discord of each owner's answers. An answer whose count is 0 is left out."""
    shared = counts > 0
    owner, discord, counts = owner[shared], discord[shared], counts[shared]
    order = np.lexsort((-discord * counts, owner))
    counts[order[np.diff(owner[order], prepend=-1) != 0]] = 0
    total, first, second = (
        np.bincount(owner, counts * discord**power, owners).astype(float) for power in range(3)
    )
    mean = ratio(first, total)
    variance = np.maximum(ratio(second, total) - mean**2, 0)
    return Record(np.bincount(owner, minlength=owners), mean, np.sqrt(ratio(variance, total - 1)))


def discordant(record: Record, usual: Floats | float) -> Mask:
    """Whose answers are, beyond doubt, both unusually far off and worse than no answer."""
    judged = record.cells >= FEWEST_CELLS_TO_PRUNE
    doubt = -ndtri(FALSE_ACCUSATION / max(1, judged.sum())) * record.error
    return np.asarray(judged & (record.discord > 1) & (record.discord - doubt > TOLERANCE * usual))


def _earned(record: Record, usual: Floats | float) -> Floats:
    excess = record.discord / (TOLERANCE * usual)
    return np.asarray(np.maximum(1 / np.maximum(excess, 1) ** STEEPNESS, LEAST_WEIGHT))


class Agreement:
    """Each participant's weight. It is lower on the targets for someone who strays only there."""

    def __init__(self, opinions: Opinions, labelled: Mask) -> None:
        people = len(opinions.participants)
        self._participant, self._on_target = opinions.participant, ~labelled[opinions.example]
        self.weight, self._target_factor = np.ones((2, people))
        for _ in range(ROUNDS):
            discord, counts = discord_of(opinions, self.of_answers(self.weight))
            self.overall = record_of(opinions.participant, people, discord, counts)
            self.on_targets = record_of(opinions.participant, people, discord, counts * self._on_target)
            elsewhere = record_of(opinions.participant, people, discord, counts * ~self._on_target)
            judged = self.overall.discord[self.overall.cells > 1]
            self.usual = max(float(np.median(judged)) if judged.size else 0.0, LEAST_NOISE)
            self._own_usual = np.maximum(elsewhere.discord, self.usual)
            self.weight = _earned(self.overall, self.usual)
            self._target_factor = _earned(self.on_targets, self._own_usual)

    def of_answers(self, weight: Floats) -> Floats:
        """The weight of each answer, given one for each participant."""
        return weight[self._participant] * np.where(
            self._on_target, self._target_factor[self._participant], 1
        )

    def discordant_on_targets(self) -> Mask:
        return discordant(self.on_targets, self._own_usual)
