"""Participants and sources, judged by their agreement with the others and by what removing them does."""

from collections.abc import Callable, Iterator

import numpy as np

from hunchwork_modeler.engine.agreement import discord_of, discordant, record_of
from hunchwork_modeler.engine.arrays import Floats, Indices, Mask
from hunchwork_modeler.engine.cells import Cells
from hunchwork_modeler.engine.material import Panel
from hunchwork_modeler.engine.pruning.audit import Audit, improvement, threshold
from hunchwork_shared.results import Pruned

FEWEST_EXAMPLES_TOUCHED = 8
# A change must also matter: it has to lower the loss by this share.
LEAST_IMPROVEMENT = 0.02
# Whoever lowers it by this share, when allowed to outvote the others in a cell, is given that weight.
EXPERT_IMPROVEMENT = 0.1
EXPERT_WEIGHT = 50.0
# Each trial recombines every answer, so a large table tries only its most active contributors.
ANSWERS_TO_RECOMBINE = 1_000_000
FEWEST_TRIALS = 10

DISCORDANT = "The answers disagree with the others in the same cells, too often and too far to be chance."
DISCORDANT_ON_TARGETS = (
    "The answers about the targets disagree with the others, too often and too far to be chance."
)
HARMFUL = "The known outcomes are predicted significantly better without these answers."


class Contributors:
    """The weight of every answer, as the labels of one set of rows revise it."""

    def __init__(self, panel: Panel, rows: Indices, audit: Audit, audit_of: Callable[[Cells], Audit]) -> None:
        self._opinions, self._agreement, self._cells = panel.opinions, panel.agreement, panel.cells
        self._labelled: Mask = np.isin(self._opinions.example, rows)
        self._audit_of, self.audit = audit_of, audit
        self._weight = self._agreement.weight.copy()
        self._kept: Mask = np.ones(len(self._labelled), dtype=bool)

    @property
    def answer_weights(self) -> Floats:
        return self._agreement.of_answers(self._weight) * self._kept

    def prune_participants(self) -> Iterator[Pruned]:
        owner, names = self._opinions.participant, self._opinions.participants
        active = self._active(owner)
        vindicated = self._hear_the_labels(active)
        for flagged, reason in (
            (discordant(self._agreement.overall, self._agreement.usual) & ~vindicated, DISCORDANT),
            (self._agreement.discordant_on_targets(), DISCORDANT_ON_TARGETS),
        ):
            for person in np.flatnonzero(flagged).tolist():
                if self._kept[owner == person].any():
                    self._remove(owner == person)
                    yield Pruned(kind="participant", name=names[person], reason=reason)
        for person in active:
            if self._is_harmful(owner == person, len(active)):
                self._remove(owner == person)
                yield Pruned(kind="participant", name=names[person], reason=HARMFUL)

    def prune_sources(self, audit_of: Callable[[Cells], Audit]) -> Iterator[Pruned]:
        """`audit_of` knows which questions remain. The case must hold without a source's worst citer."""
        owner, names = self._opinions.source, self._opinions.sources
        active = self._active(owner)
        self._audit_of = audit_of
        self.audit = self._try(self.answer_weights)
        for source in active:
            cited = (owner == source) & self._kept
            if self._is_discordant(cited):
                reason = DISCORDANT
            elif self._is_harmful(cited, len(active)) and self._is_harmful_beyond_one_citer(cited):
                reason = HARMFUL
            else:
                continue
            self._remove(cited)
            yield Pruned(kind="source", name=names[source], reason=reason)

    def _hear_the_labels(self, active: list[int]) -> Mask:
        """Who is right where the others differ. Agreement alone would silence an expert among guessers."""
        examples = len(self.audit.labels)
        vindicated = np.zeros(len(self._weight), dtype=bool)
        trials = {person: self._as_expert(person) for person in active}
        # The most promising go first, so that a lucky guesser has to improve on the expert.
        for person in sorted(active, key=lambda each: -trials[each][0]):
            if trials[person][0] <= LEAST_IMPROVEMENT:
                break
            share, t = self._as_expert(person) if vindicated.any() else trials[person]
            # This raises a voice and removes none, so it asks for less certainty than pruning does.
            if share > LEAST_IMPROVEMENT and t > threshold(examples, 1, chance=0.15):
                expert = share > EXPERT_IMPROVEMENT and t > threshold(examples, len(active), chance=0.5)
                vindicated[person], self._weight[person] = True, EXPERT_WEIGHT if expert else 1
                self.audit = self._try(self.answer_weights)
        return vindicated

    def _as_expert(self, person: int) -> tuple[float, float]:
        boosted = self._weight.copy()
        boosted[person] = EXPERT_WEIGHT
        share, t = improvement(self.audit.errors, self._try(self._agreement.of_answers(boosted)).errors)
        return float(share), float(t)

    def _is_discordant(self, cited: Mask) -> bool:
        weight, participant = self.answer_weights, self._opinions.participant
        discord, counts = discord_of(self._opinions, weight)
        counts = counts * np.minimum(weight, 1) * cited
        worst = np.bincount(participant, counts * (discord - self._agreement.usual)).argmax()
        record = record_of(np.zeros_like(participant), 1, discord, counts * (participant != worst))
        return bool(discordant(record, self._agreement.usual)[0])

    def _is_harmful(self, answers: Mask, trials: int, audit: Audit | None = None) -> bool:
        if not (answers & self._kept).any():
            return False
        share, t = improvement((audit or self.audit).errors, self._try(self.answer_weights * ~answers).errors)
        return bool(share > LEAST_IMPROVEMENT and t > threshold(len(self.audit.labels), trials))

    def _is_harmful_beyond_one_citer(self, cited: Mask) -> bool:
        participant = self._opinions.participant
        without_each = (
            self._try(self.answer_weights * ~(cited & (participant == person)))
            for person in self._active(np.where(cited, participant, -1))
        )
        without_worst = min(without_each, key=lambda audit: float(audit.errors @ audit.errors), default=None)
        return self._is_harmful(cited, 1, without_worst)

    def _active(self, owner: Indices) -> list[int]:
        """The owners with answers about enough of the rows, the busiest first."""
        counted = self._labelled & (owner >= 0)
        rows = self._opinions.shape[0]
        touched = np.bincount(np.unique(owner[counted] * rows + self._opinions.example[counted]) // rows)
        busiest = np.argsort(-touched, kind="stable")[
            : max(FEWEST_TRIALS, ANSWERS_TO_RECOMBINE // max(len(owner), 1))
        ]
        return list(map(int, busiest[touched[busiest] >= FEWEST_EXAMPLES_TOUCHED]))

    def _try(self, answer_weights: Floats) -> Audit:
        return self._audit_of(self._cells(answer_weights))

    def _remove(self, answers: Mask) -> None:
        self._kept &= ~answers
        self.audit = self._try(self.answer_weights)
