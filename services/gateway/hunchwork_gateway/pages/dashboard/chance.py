"""How far chance moves a figure. A correlation's Fisher z is near normal, with variance 1/(n − 3)."""

import math
from statistics import NormalDist

from hunchwork_shared.questions import Question
from hunchwork_shared.results import QuestionResult

NOISE_CONFIDENCE = 0.95
_NEARLY_ONE = 1 - 1e-12


def fisher_z(r2: float) -> float:
    return math.atanh(math.sqrt(min(r2, _NEARLY_ONE)))


def noise_ceiling(examples: float) -> float:
    """The out-of-sample R² that answers unrelated to the outcome stay under, at least 19 times in 20.

    Predictions that correlate r with the outcomes score at most r², however well they are scaled, and gain
    nothing when r is negative. So this is the square of the r that unrelated predictions seldom pass.
    In cross-validation two examples each help to predict the other, so every chance likeness counts twice,
    which doubles the variance of r.
    """
    return _r2_at(math.sqrt(2) * NormalDist().inv_cdf(NOISE_CONFIDENCE), examples)


def power_ceiling(answers: float) -> float:
    """The r² that one unrelated question stays under, 19 times in 20. Its slope may go either way."""
    return _r2_at(NormalDist().inv_cdf((1 + NOISE_CONFIDENCE) / 2), answers)


def _r2_at(standard_errors: float, count: float) -> float:
    return math.tanh(standard_errors / math.sqrt(count - 3)) ** 2 if count > 3 else 1.0


def power_interval(
    result: QuestionResult, question: Question, confidence: float
) -> tuple[float, float] | None:
    """For one question by itself, with no allowance for having been picked from many."""
    if result.r2 is None or result.answers <= 3:
        return None
    error = 1 / math.sqrt(result.answers - 3)
    z, reach = fisher_z(result.r2), NormalDist().inv_cdf((1 + confidence) / 2) * error
    # Each option beyond the second adds this much by chance.
    by_chance = max(len(result.options or question.options) - 2, 0) * error**2
    low, high = (
        math.tanh(math.sqrt(max(end**2 - by_chance, 0))) ** 2 for end in (max(z - reach, 0), z + reach)
    )
    return low, max(high, result.r2)
