"""What each question says about the outcome by itself: its r², and its effect in its own units."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from hunchwork_modeler.engine.arrays import Floats
from hunchwork_modeler.engine.design import columns_of
from hunchwork_modeler.engine.evidence.ranks import normal_scores
from hunchwork_modeler.engine.extremes import tame_answers
from hunchwork_modeler.engine.material import FEWEST_ANSWERS
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Effect

FEWEST_ANSWERS_TO_DOMINATE = 10
# Standard errors by which a correlation must clear the limit.
DOMINANCE_MARGIN = 2.0
# Until a question has several times this many answers, its place in the ranking is held down.
RANKING_ANSWERS = 10


@dataclass(frozen=True)
class Power:
    """A question's own r², and what is left of it after allowing for the number of terms fitted."""

    answers: int
    r2: float
    adjusted_r2: float

    @property
    def merit(self) -> float:
        return self.adjusted_r2 * ((self.answers - 3) / (self.answers + RANKING_ANSWERS)) ** 2


def power_of(question: Question, answers: Floats, labels: Floats) -> Power | None:
    """None where too few have answered."""
    answered = np.isfinite(answers)
    answers, labels = answers[answered], labels[answered]
    count = len(answers)
    if count < FEWEST_ANSWERS:
        return None
    if labels.min() == labels.max():
        return Power(count, 0.0, 0.0)
    labels = labels - labels.mean()
    if question.type == "choice":
        _, option, size = np.unique(answers, return_inverse=True, return_counts=True)
        explained, terms = float(np.sum(np.bincount(option, labels) ** 2 / size)), len(size) - 1
    else:
        tamed = tame_answers(answers, labels)
        centred = tamed - tamed.mean()
        explained, terms = (centred @ labels) ** 2 / (centred @ centred) if np.ptp(tamed) else 0.0, 1
    r2 = min(float(explained / (labels @ labels)), 1.0)
    freedom = count - 1 - terms
    return Power(count, r2, max(0.0, 1 - (1 - r2) * (count - 1) / freedom) if freedom >= 2 else 0.0)


def dominates(question: Question, answers: Floats, labels: Floats, limit: float) -> bool:
    """Whether the question surely predicts more than `limit` alone, along a line or any steady curve."""
    answered = np.isfinite(answers)
    answers, labels = answers[answered], labels[answered]
    if len(answers) < FEWEST_ANSWERS_TO_DOMINATE:
        return False
    ranked = answers if question.type == "choice" else normal_scores(answers)
    powers = power_of(question, answers, labels), power_of(question, ranked, normal_scores(labels))
    correlation = min(max(power.adjusted_r2 for power in powers if power) ** 0.5, 1 - 1e-12)
    least = np.tanh(np.arctanh(correlation) - DOMINANCE_MARGIN / np.sqrt(len(answers) - 3))
    return bool(least > np.sqrt(limit))


def effects_of(
    question: Question, answers: Floats, labels: Floats, controls: Floats, confidence: float
) -> list[Effect]:
    """The slope of the outcome with `controls` held fixed, over the examples that answered them all.

    A choice has one for each option, in their order. A slope that the data cannot show is left out.
    """
    complete = np.isfinite(answers) & np.isfinite(controls).all(axis=1)
    if complete.sum() < FEWEST_ANSWERS or not np.ptp(labels[complete]):
        return []
    answers, labels, basis = answers[complete], labels[complete], _basis(controls[complete])
    choice = question.type == "choice"
    names = [question.options[int(code) - 1] for code in np.unique(answers)] if choice else [None]
    slopes = (
        _slope(tame_answers(values, labels), labels, basis, confidence)
        for values in columns_of(answers, choice)
    )
    return [
        Effect(size=slope[0], low=slope[0] - slope[1], high=slope[0] + slope[1], option=name)
        for slope, name in zip(slopes, names, strict=True)
        if slope
    ]


def controls_of(question: Question, answers: Floats) -> Floats:
    """A core question as columns to adjust for, with NaN where it is blank."""
    answered = np.isfinite(answers)
    columns = [tame_answers(values) for values in columns_of(answers[answered], question.type == "choice")]
    controls = np.full((len(answers), len(columns)), np.nan)
    if columns:
        controls[answered] = np.column_stack(columns)
    return controls


def _basis(controls: Floats) -> Floats:
    """Orthonormal columns that span a constant and the controls."""
    constant = np.full((len(controls), 1), len(controls) ** -0.5)
    varying = controls[:, np.ptp(controls, axis=0) > 0]
    if not varying.size:
        return constant
    vectors, sizes, _ = np.linalg.svd(
        (varying - varying.mean(axis=0)) / varying.std(axis=0), full_matrices=False
    )
    return np.hstack([constant, vectors[:, sizes > 1e-8 * sizes[0]]])


def _slope(values: Floats, labels: Floats, basis: Floats, confidence: float) -> tuple[float, float] | None:
    """The least-squares slope and the half-width of its interval."""
    freedom = len(values) - basis.shape[1] - 1
    centred = values - values.mean()
    own = centred - basis @ (basis.T @ centred)
    length = own @ own
    if freedom < 2 or not np.ptp(values) or length <= 1e-10 * (centred @ centred):
        return None
    slope = own @ labels / length
    residual = labels - basis @ (basis.T @ labels) - slope * own
    leverage = np.einsum("ij,ij->i", basis, basis) + own**2 / length
    # The first variance allows for unequal scatter (HC2); the second guards a trait that very few hold.
    robust = np.sum(own**2 * residual**2 / np.maximum(1 - leverage, 1e-9)) / length**2
    variance = max(robust, residual @ residual / freedom / length)
    return float(slope), float(stdtrit(freedom, (1 + confidence) / 2) * np.sqrt(variance))
