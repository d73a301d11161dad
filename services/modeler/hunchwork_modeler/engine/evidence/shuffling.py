"""Evidence from a finished table: the real labels against the same labels dealt out at random."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp

from hunchwork_modeler.engine.arrays import Floats, Mask
from hunchwork_modeler.engine.design import design_of
from hunchwork_modeler.engine.evidence.gate import Evidence
from hunchwork_modeler.engine.evidence.ranks import normal_scores
from hunchwork_modeler.engine.learning.sample import Sample

# These rates are exact, so they total under 5%: a count over a few thousand tables then stays under it too.
QUESTIONS_FALSE_ALARM = 0.035
MODEL_FALSE_ALARM = 0.005
# Once the door is open: the chance that any unrelated question is called significant.
FALSE_QUESTION = 0.05

# Counting the real deal. Fewer make the test coarser, never less valid.
DEALS = 1000
DEALS_ON_LARGE_TABLES = 400
LARGE_TABLE = 2000
DEALS_AT_ONCE = 100
ROUNDING = 1e-9

# The priors below decide only the test's power. Each pairs a squared effect size with its chance.
EFFECT_SIZES = ((0.15, 0.9), (3.0, 0.1))
SHARES_THAT_MATTER = (0.01, 0.1, 0.3)


def shuffle_test(sample: Sample, seed: int) -> Evidence:
    """Test all the questions together, then each with a correction for their number."""
    design = design_of(sample, normal_scores)
    significant = np.zeros(len(sample.categorical), dtype=bool)
    if not design.question.size:
        return Evidence(False, significant)
    answered = np.isfinite(sample.X)[:, design.question].astype(float)
    factors = np.vstack(
        [_log_bayes_factors(deals, design.matrix, answered) for deals in _deal(sample.y, seed)]
    )
    together = logsumexp([_some_matter(factors, share) for share in SHARES_THAT_MATTER], axis=0)
    is_open = _p_value(together) <= QUESTIONS_FALSE_ALARM
    if is_open:
        significant[design.question[_step_down(factors)]] = True
    return Evidence(is_open, significant)


def predictions_beat_shuffles(predicted: Floats, labels: Floats, seed: int) -> bool:
    """The model's door. The predictions must come from one model that saw none of these labels."""
    scores = normal_scores(predicted)
    return _p_value(np.concatenate([deals @ scores for deals in _deal(labels, seed)])) <= MODEL_FALSE_ALARM


def _deal(labels: Floats, seed: int) -> Iterator[Floats]:
    """Batches of rows, each the labels' normal scores in a random order. The very first is the real order."""
    rng = np.random.default_rng([seed, len(labels)])
    scores = normal_scores(labels)
    for batch in range((DEALS if len(labels) < LARGE_TABLE else DEALS_ON_LARGE_TABLES) // DEALS_AT_ONCE):
        deals = rng.permuted(np.tile(scores, (DEALS_AT_ONCE, 1)), axis=1)
        if batch == 0:
            deals[0] = scores
        yield deals


def _p_value(statistic: Floats) -> float:
    return float(np.mean(statistic >= statistic[0] - ROUNDING))


def _log_bayes_factors(deals: Floats, matrix: Floats, answered: Floats) -> Floats:
    """Deals by columns: how much better a slope explains the answered rows than none (Zellner's g-prior)."""
    count = answered.sum(axis=0)
    spread = deals**2 @ answered - (deals @ answered) ** 2 / count
    r2 = (deals @ matrix) ** 2 / (count * np.maximum(spread, ROUNDING))
    modest, large = (
        np.log(chance)
        - np.log1p(count * size) / 2
        - (count - 1) / 2 * np.log1p(-r2 / (1 + 1 / (count * size)))
        for size, chance in EFFECT_SIZES
    )
    return np.asarray(np.logaddexp(modest, large))


def _some_matter(factors: Floats, share: float) -> Floats:
    """For each deal, the log Bayes factor of "this share of the columns matter" against "none does"."""
    return np.asarray(np.logaddexp(np.log1p(-share), np.log(share) + factors).sum(axis=1))


def _step_down(factors: Floats) -> Mask:
    """Westfall and Young's test: each column against chance's best among it and the weaker ones."""
    order = np.argsort(factors[0])
    best = np.maximum.accumulate(factors[:, order], axis=1)
    beaten = np.mean(best >= factors[0, order] - ROUNDING, axis=0) > FALSE_QUESTION
    significant = np.empty(len(order), dtype=bool)
    significant[order] = ~np.logical_or.accumulate(beaten[::-1])[::-1]
    return significant
