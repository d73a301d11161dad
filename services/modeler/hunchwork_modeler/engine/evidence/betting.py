"""Evidence from a live study, which stays valid however often it is looked at.

Each question bets, as each label arrives, on where that label will rank among the earlier ones. On noise
that rank is uniform whatever came before, so every bet is fair, and by Ville's inequality a stake of 1
ever grows to 1/α with chance at most α.
"""

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri

from hunchwork_modeler.engine.arrays import Floats, Mask
from hunchwork_modeler.engine.design import answered_columns
from hunchwork_modeler.engine.evidence.gate import Evidence
from hunchwork_modeler.engine.evidence.ranks import arrival_ranks, mean_score
from hunchwork_modeler.engine.learning.sample import Sample
from hunchwork_shared.stakes import EITHER_WAY, QUESTIONS_FALSE_ALARM, RISING

MODEL_FALSE_ALARM = 0.01
# The share of its wealth that a bet holds back, so that one wild example cannot ruin it.
RESERVE = 0.01


def betting_test(sample: Sample, stakes: Floats) -> Evidence:
    """The rows stand in the order their labels arrived."""
    total, significant = place_bets(sample, stakes)
    return Evidence(_reached(total, QUESTIONS_FALSE_ALARM), significant)


def place_bets(sample: Sample, stakes: Floats) -> tuple[Floats, Mask]:
    """The questions' total wealth after each example, and which of them won enough alone."""
    low, high = map(ndtri, arrival_ranks(sample.y))
    total = np.zeros(len(sample))
    significant = np.zeros(len(stakes), dtype=bool)
    for question, answered, values in answered_columns(sample):
        wealth = stakes[question] * np.append(1, wealth_of(values, low[answered], high[answered], EITHER_WAY))
        significant[question] |= _reached(wealth, QUESTIONS_FALSE_ALARM)
        total += wealth[np.cumsum(answered)]
    return total, significant


def predictions_win_bets(predicted: Floats, labels: Floats) -> bool:
    """The model's door. Each prediction was made before its label arrived, or is NaN."""
    return _reached(wealth_of_predictions(predicted, labels), MODEL_FALSE_ALARM)


def wealth_of_predictions(predicted: Floats, labels: Floats) -> Floats:
    low, high = map(ndtri, arrival_ranks(labels))
    made = np.isfinite(predicted)
    return wealth_of(predicted[made], low[made], high[made], RISING)


def wealth_of(values: Floats, low: Floats, high: Floats, correlations: Floats) -> Floats:
    """A stake of 1 after each example, whose label's normal score lies from `low` to `high`."""
    score = mean_score(*arrival_ranks(values))
    spread = np.sqrt(np.cumsum(score**2) / np.arange(1, len(score) + 1))
    expected = np.outer(correlations, np.clip(score / np.maximum(spread, 0.1), -3, 3))
    # The very first answers say nothing of what is high or low, and bet on nothing.
    width = np.sqrt(1 - np.outer(correlations**2, spread > 1e-9))
    chance = ndtr((high - expected) / width) - ndtr((low - expected) / width)
    payoff = RESERVE + (1 - RESERVE) * chance / (ndtr(high) - ndtr(low))
    log_wealth = logsumexp(np.cumsum(np.log(payoff), axis=1), axis=0) - np.log(len(correlations))
    return np.asarray(np.exp(np.minimum(log_wealth, 100)))


def _reached(wealth: Floats, false_alarm: float) -> bool:
    """So that it does not flicker, a finding stands until the winnings behind it have been lost again."""
    return bool(wealth.size and wealth.max() >= 1 / false_alarm and wealth[-1] >= 1)
