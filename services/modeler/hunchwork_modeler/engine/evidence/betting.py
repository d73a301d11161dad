"""Evidence from a live study, which stays valid however often it is looked at.

Each question bets, as each label arrives, on where that label will rank among the earlier ones. On noise
that rank is uniform whatever came before, so every bet is fair, and by Ville's inequality a stake of 1
ever grows to 1/α with chance at most α.
"""

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri

from hunchwork_modeler.engine.design import answered_columns
from hunchwork_modeler.engine.evidence.gate import MODEL_FALSE_ALARM, QUESTIONS_FALSE_ALARM, Evidence
from hunchwork_modeler.engine.evidence.ranks import arrival_ranks, mean_score
from hunchwork_modeler.engine.learning.sample import Sample
from hunchwork_modeler.engine.table import Floats, Indices

# A stake is split evenly between bets on these correlations.
RISING = np.array([0.04, 0.1, 0.2, 0.32, 0.45, 0.6, 0.75, 0.88])
EITHER_WAY = np.concatenate([RISING, -RISING])
# The share of its wealth that a bet holds back, so that one wild example cannot ruin it.
RESERVE = 0.03
# The first this many questions hold half of the stake, and all that can ever follow share the rest.
EARLY_QUESTIONS = 20


def stakes(places: Indices) -> Floats:
    """The stake of the question at each place, counted from 0. Over all places they add up to 1."""
    return EARLY_QUESTIONS / ((places + EARLY_QUESTIONS) * (places + EARLY_QUESTIONS + 1.0))


def betting_test(sample: Sample, places: Indices) -> Evidence:
    """The rows stand in the order their labels arrived. `places` holds each question's place in the study."""
    low, high = map(ndtri, arrival_ranks(sample.y))
    stake = stakes(places)
    # A choice splits its stake between the options, including any that nobody has picked yet.
    gains = np.zeros(len(sample))
    significant = np.zeros(len(places), dtype=bool)
    for question, answered, values in answered_columns(sample):
        share = stake[question] / (
            len(np.unique(sample.X[answered, question])) if sample.categorical[question] else 1
        )
        wealth = share * _wealth(values, low[answered], high[answered], EITHER_WAY)
        significant[question] |= _reached(wealth, QUESTIONS_FALSE_ALARM)
        gains += np.append(share, wealth)[np.cumsum(answered)] - share
    is_open = _reached(1 + gains, QUESTIONS_FALSE_ALARM)
    return Evidence(is_open, significant & is_open)


def predictions_win_bets(predicted: Floats, labels: Floats) -> bool:
    """The model's door. Each prediction was made before its label arrived, or is NaN."""
    low, high = map(ndtri, arrival_ranks(labels))
    made = np.isfinite(predicted)
    return _reached(_wealth(predicted[made], low[made], high[made], RISING), MODEL_FALSE_ALARM)


def _wealth(values: Floats, low: Floats, high: Floats, correlations: Floats) -> Floats:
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
