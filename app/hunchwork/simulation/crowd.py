"""Simulated people: what each of them says about a row of the table, and when they leave."""

import math
import random
from dataclasses import dataclass

import numpy as np

from hunchwork.simulation.plan import Habits, Lie
from hunchwork.simulation.truth import Truth, tamed
from hunchwork_modeler.engine.arrays import Floats
from hunchwork_shared.questions import LARGEST_NUMBER, Question

# Voters are shown the evidence for a label, so they err less than those who fill a cell.
VOTE_NOISE = 0.25


class Fact:
    """One column of the table, and the ways to get it wrong that its question allows."""

    def __init__(self, question: Question, values: Floats, outcomes: Floats) -> None:
        self.values, self.question = values, question
        is_known = ~np.isnan(values)
        self._known, outcomes = values[is_known], outcomes[is_known]
        self._middle = self._spread = self._uphill = self._best_option = 0.0
        if self._known.size:
            usual = tamed(self._known)
            self._middle, self._spread = float(usual.mean()), float(usual.std())
            self._uphill = float(np.sign((usual - self._middle) @ tamed(outcomes)))
        if self._known.size and question.type == "choice":
            options, chosen = np.unique(self._known, return_inverse=True)
            self._best_option = options[np.argmax(np.bincount(chosen, outcomes) / np.bincount(chosen))]

    def of_any_row(self, rng: random.Random) -> float:
        return float(self._known[rng.randrange(len(self._known))])

    def blurred(self, value: float, noise: float, rng: random.Random) -> float:
        if self.question.levels:
            return self.of_any_row(rng) if rng.random() < noise**2 else value
        return self._allowed(value + rng.gauss() * noise * self._spread)

    def inverted(self, value: float) -> float:
        levels = self.question.levels
        return levels[0] + levels[-1] - value if levels else self._allowed(2 * self._middle - value)

    def pushed(self, value: float, push: float) -> float:
        return float(self._best_option) or self._allowed(value + push * self._uphill * self._spread)

    def _allowed(self, value: float) -> float:
        question = self.question
        if levels := question.levels:
            return min(max(round(value), levels[0]), levels[-1])
        low = -LARGEST_NUMBER if question.min is None else question.min
        return min(max(value, low), LARGEST_NUMBER if question.max is None else question.max)


@dataclass(frozen=True)
class Person:
    habits: Habits
    lie: Lie | None
    # The share of the work that they stay for: infinite unless they drop out.
    stamina: float
    seed: str

    def answer(self, fact: Fact, row: int, is_target: bool = False) -> float | None:
        """None where the table is blank: nothing is made up."""
        value = self._say(fact, row, self.habits.noise)
        if value is not None and is_target and self.lie == "targets":
            return fact.pushed(value, self.habits.push)
        return value

    def vote(self, outcome: Fact, row: int) -> float | None:
        return self._say(outcome, row, VOTE_NOISE * self.habits.noise)

    def _say(self, fact: Fact, row: int, noise: float) -> float | None:
        value = float(fact.values[row])
        if math.isnan(value):
            return None
        # Their error on a cell is the same whatever else happens, so two runs can be compared closely.
        rng = random.Random(f"{self.seed}/{row}/{fact.question.text}")
        if self.lie == "random":
            value = fact.of_any_row(rng)
        value = fact.blurred(value, noise, rng)
        return fact.inverted(value) if self.lie == "inverted" else value


def facts_of(truth: Truth) -> list[Fact]:
    return [Fact(each, truth.values[:, at], truth.outcomes) for at, each in enumerate(truth.questions)]


def gather(people: int, habits: Habits, seed: int) -> list[Person]:
    rng = np.random.default_rng([seed, people])
    lies = rng.permutation(people) < round(habits.liars * people)
    leaves = rng.permutation(people) < round(habits.drop_outs * people)
    stamina = np.where(leaves, rng.random(people), math.inf)
    return [
        Person(habits, habits.lie if lies[at] else None, float(stamina[at]), f"{seed}/{at}")
        for at in range(people)
    ]
