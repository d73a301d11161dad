"""Simulated crowds: tables of pure noise, panels with liars, and surveys routed as they grow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hunchwork.simulation.truth import Truth
from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_modeler.engine.table import Answers, Table
from hunchwork_shared.questions import Question

Generator = np.random.Generator

LABELS: dict[str, Callable[[Generator, int], Floats]] = {
    "normal": lambda rng, n: rng.normal(size=n),
    "skewed": lambda rng, n: rng.lognormal(0, 1.5, n),
    "yes/no": lambda rng, n: (rng.random(n) < 0.25).astype(float),
}


def table_of(cells: Floats | Answers, labels: Floats, questions: Sequence[Question] = ()) -> Table:
    """Examples are named 0, 1, …, and unless given the questions are numbers named q0, q1, …."""
    if not questions:
        questions = _numbers(cells.question.max() + 1 if isinstance(cells, Answers) else cells.shape[1])
    return Table([str(row) for row in range(len(labels))], questions, labels, cells)


def truth_of(X: Floats, y: Floats) -> Truth:
    """What a simulated crowd knows, with the questions of `table_of`."""
    return Truth(Question(text="Outcome", type="number"), y, _numbers(X.shape[1]), X)


def _numbers(count: int) -> list[Question]:
    return [Question(id=f"q{j}", text=f"Question {j}", type="number") for j in range(count)]


def mixed_answers(rng: Generator, examples: int, questions: int) -> Floats:
    """In turn a normal number, a yes/no, a skewed number, a Likert level and a rare trait."""
    kinds = (
        lambda: rng.normal(size=examples),
        lambda: rng.integers(2, size=examples),
        lambda: rng.lognormal(0, 1.5, examples),
        lambda: rng.integers(1, 6, examples),
        lambda: rng.random(examples) < 0.1,
    )
    return np.column_stack([kinds[j % len(kinds)]() for j in range(questions)]).astype(float)


def noise_table(rng: Generator, examples: int, questions: int, labels: str) -> Table:
    """Normal labels get full normal answers. The others get mixed answers, 40% of them blank."""
    if labels == "normal":
        X = rng.normal(size=(examples, questions))
    else:
        X = mixed_answers(rng, examples, questions)
        X[rng.random(X.shape) < 0.4] = np.nan
    return table_of(X, LABELS[labels](rng, examples))


def routed(rng: Generator, X: Floats, y: Floats, each: int, seeds: int = 5) -> Floats:
    """Each person answers `each` questions, drawn by Thompson sampling on the correlations so far.

    The study opens with `seeds` questions, and the others arrive evenly over its first half.
    """
    examples, questions = X.shape
    asked = np.full(X.shape, np.nan)
    count, x, xx, label, labels_squared, product = np.zeros((6, questions))
    for row in range(examples):
        opened = min(questions, seeds + 2 * row * questions // examples)
        spread = (count * xx - x**2) * (count * labels_squared - label**2)
        correlation = (count * product - x * label) / np.sqrt(np.maximum(spread, 1e-9))
        draw = np.abs(correlation * count / (count + 4) + rng.normal(size=questions) / np.sqrt(count + 4))
        picked = np.argsort(-draw[:opened])[:each]
        values = asked[row, picked] = X[row, picked]
        for total, term in (
            (count, 1),
            (x, values),
            (xx, values**2),
            (label, y[row]),
            (labels_squared, y[row] ** 2),
            (product, values * y[row]),
        ):
            total[picked] += term
    return asked


@dataclass
class SimulatedPanel:
    """Honest answers to every cell of `truth`, each from another person, which liars then overwrite."""

    truth: Floats
    people: int
    example: Indices
    question: Indices
    participant: Indices
    value: Floats

    @classmethod
    def answering(
        cls, rng: Generator, truth: Floats, per_cell: int | Indices, people: int = 30, noise: float = 0.3
    ) -> "SimulatedPanel":
        """`per_cell` may differ by example. People's noise varies around `noise` standard deviations."""
        order = rng.random((*truth.shape, people)).argsort(axis=2)
        example, question, participant = np.nonzero(order < np.reshape(per_cell, (-1, 1, 1)))
        care = noise * rng.lognormal(0, 0.2, people)
        errors = rng.normal(size=len(example)) * care[participant] * truth.std(axis=0)[question]
        return cls(truth, people, example, question, participant, truth[example, question] + errors)

    def at_random(self, rng: Generator) -> Floats:
        """For each answer, the truth about some other example."""
        return self.truth[rng.integers(len(self.truth), size=len(self.value)), self.question]

    def inverted(self) -> Floats:
        return 2 * self.truth.mean(axis=0)[self.question] - self.value

    def pushed(self, direction: Floats) -> Floats:
        """`direction` holds the push on each question, in standard deviations."""
        return self.value + (direction * self.truth.std(axis=0))[self.question]

    def answers(self, value: Floats | None = None, source: Indices | None = None) -> Answers:
        """People are named p0, p1, … and sources s0, s1, …."""
        source = np.full(len(self.value), -1) if source is None else source
        return Answers(
            self.example,
            self.question,
            self.value if value is None else value,
            self.participant,
            source,
            [f"p{person}" for person in range(self.people)],
            [f"s{number}" for number in range(source.max() + 1)],
        )
