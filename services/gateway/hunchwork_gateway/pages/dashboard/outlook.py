"""How many more examples would let an open question hold.

A question holds once its bets have won enough (hunchwork_shared.stakes), which comes to its correlation
passing a bar that falls as answers arrive. The best of many questions looks stronger than it is, so the
correlation to expect from new answers is first shrunk by what all the study's questions show.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hunchwork_gateway.pages.dashboard.chance import fisher_z
from hunchwork_shared.questions import Question
from hunchwork_shared.results import QuestionResult, Result
from hunchwork_shared.stakes import EITHER_WAY, QUESTIONS_FALSE_ALARM, RISING, stakes_of

Floats = NDArray[np.float64]

# The chance aimed for. Picking the most promising questions leaves the real one lower: docs/method.md.
LIKELY = 0.7
# With fewer answers a question's correlation says next to nothing.
FEWEST_ANSWERS = 10
# A forecast reaches this many times the study's size, and at least this many examples.
HORIZON_GROWTH, LEAST_HORIZON = 5, 200
MOST_CANDIDATES = 20
# The true strengths that are considered, as Fisher's z.
STRENGTHS = np.linspace(-1.5, 1.5, 121)
# Before any answer, a link is taken to be absent or else of about this strength.
USUAL_STRENGTH = 0.2
# That belief weighs as much as this many questions.
PRIOR_QUESTIONS = 3
ROUNDS = 5
# Φ(x) is within 0.01 of the logistic function of this many times x.
_LOGISTIC_SLOPE = 1.702


class Prospect(NamedTuple):
    question: QuestionResult
    more_examples: int


def prospects(
    result: Result, questions: Sequence[Question], confidence: float, rates: Mapping[str, float]
) -> list[Prospect]:
    """The open questions that are likely to hold within the horizon, soonest first.

    `questions` are the model's, in order. `rates` holds the share of newcomers who answer each.
    """
    stakes = dict(zip((each.id for each in questions), stakes_of(questions), strict=True))
    tried = [
        each
        for each in result.questions
        if each.name in stakes and each.answers >= FEWEST_ANSWERS and each.status in ("used", "pruned")
    ]
    if not tried:
        return []
    observed = np.array([_strength(each, confidence) for each in tried])
    beliefs = _beliefs(observed, np.array([each.answers for each in tried]))
    steps = _round_numbers(max(LEAST_HORIZON, HORIZON_GROWTH * result.examples))
    candidates = [at for at, each in enumerate(tried) if not each.significant and rates.get(each.name)]
    found = []
    for at in candidates[:MOST_CANDIDATES]:
        each = tried[at]
        chances = _chances(
            observed[at], each.answers, beliefs[at], steps * rates[each.name], stakes[each.name]
        )
        if (enough := steps[chances >= LIKELY]).size:
            found.append(Prospect(each, int(enough[0])))
    return sorted(found, key=lambda prospect: prospect.more_examples)


def bar(answers: Floats, stake: float) -> Floats:
    """The correlation at which the best of a question's bets has won enough, after this many answers.

    A bet on ρ gains (ρr − ρ²)/(1 − ρ²) − ½ log(1 − ρ²) in log wealth for each answer, where r is observed.
    """
    needed = math.log(len(EITHER_WAY) / (stake * QUESTIONS_FALSE_ALARM)) / answers[:, None]
    unexplained = 1 - RISING**2
    return np.asarray(((needed + np.log(unexplained) / 2) * unexplained / RISING + RISING).min(axis=1))


def _strength(question: QuestionResult, confidence: float) -> float:
    """Fisher's z, without its sign. A choice bets on each option, so its clearest option stands for it."""
    effect = question.effect
    if not (effect and effect.option and effect.high > effect.low):
        return fisher_z(question.r2 or 0)
    t = NormalDist().inv_cdf((1 + confidence) / 2) * 2 * effect.size / (effect.high - effect.low)
    return fisher_z(t**2 / (t**2 + question.answers - 2))


def _beliefs(observed: Floats, answers: Floats) -> Floats:
    """Questions by `STRENGTHS`: empirical Bayes, with a symmetric prior fitted by EM."""
    misfit = (answers[:, None] - 3) * (observed[:, None] - STRENGTHS) ** 2 / 2
    likelihood = np.exp(misfit.min(axis=1, keepdims=True) - misfit)
    usual = np.exp(-np.abs(STRENGTHS) / USUAL_STRENGTH)
    prior = usual = (usual / usual.sum() + np.isclose(STRENGTHS, 0)) / 2
    for _ in range(ROUNDS):
        beliefs = likelihood * prior
        beliefs /= beliefs.sum(axis=1, keepdims=True)
        # A question is left out of its own prior, or a lucky one would vouch for itself.
        others = beliefs.sum(axis=0) - beliefs
        prior = (others + others[:, ::-1]) / 2 + PRIOR_QUESTIONS * usual
    return np.asarray(beliefs)


def _chances(observed: float, answers: int, belief: Floats, more: Floats, stake: float) -> Floats:
    """For each number of further answers, the chance that old and new together pass the bar."""
    total = answers + more
    shortfall = total * np.arctanh(np.minimum(bar(total, stake), 0.999)) - answers * observed
    lead = (np.outer(more, STRENGTHS) - shortfall[:, None]) / np.sqrt(more)[:, None]
    return np.asarray((1 + np.tanh(_LOGISTIC_SLOPE * lead / 2)) / 2 @ belief)


def _round_numbers(most: int) -> Floats:
    numbers = np.outer(10 ** np.arange(len(str(most))), [10, 15, 20, 25, 30, 40, 50, 60, 80]).ravel()
    return np.asarray(numbers[numbers <= most], dtype=float)
