"""Evidence from a finished table: the real labels against the same labels dealt out at random."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import rankdata

from hunchwork_modeler.engine.design import design_of
from hunchwork_modeler.engine.evidence.gate import MODEL_FALSE_ALARM, QUESTIONS_FALSE_ALARM, Evidence
from hunchwork_modeler.engine.evidence.ranks import normal_scores
from hunchwork_modeler.engine.learning.sample import Mask, Sample
from hunchwork_modeler.engine.table import Floats

# Counting the real deal. Fewer make the test coarser, never less valid.
DEALS = 2000
DEALS_ON_LARGE_TABLES = 500
LARGE_TABLE = 2000
DEALS_AT_ONCE = 50


def shuffle_test(sample: Sample, seed: int) -> Evidence:
    """Test all the questions together, then each with a correction for their number."""
    design = design_of(sample, normal_scores)
    significant = np.zeros(len(sample.categorical), dtype=bool)
    if not design.question.size:
        return Evidence(False, significant)
    z = _correlations(design.matrix, sample.y, seed)
    # Each summary suits another kind of signal. Taking the best of them is itself judged by the shuffles.
    best_rank = np.min([rankdata(-summary.round(9), "max") for summary in _summaries(z)], axis=0)
    is_open = bool(np.mean(best_rank <= best_rank[0]) <= QUESTIONS_FALSE_ALARM)
    if is_open:
        significant[design.question[_step_down(np.abs(z))]] = True
    return Evidence(is_open, significant)


def predictions_beat_shuffles(predicted: Floats, labels: Floats, seed: int) -> bool:
    """The model's door. The predictions must come from one model that saw none of these labels."""
    z = _correlations(normal_scores(predicted)[:, None], labels, seed)[:, 0].round(9)
    return bool(np.mean(z >= z[0]) <= MODEL_FALSE_ALARM)


def _correlations(matrix: Floats, labels: Floats, seed: int) -> Floats:
    """Deals by columns: rank correlations, scaled to be standard normal on noise. The real deal is first."""
    rng = np.random.default_rng([seed, len(labels)])
    scores = normal_scores(labels)
    scores /= scores.std() or 1.0
    deals = DEALS if len(labels) < LARGE_TABLE else DEALS_ON_LARGE_TABLES
    products = [
        rng.permuted(np.tile(scores, (DEALS_AT_ONCE, 1)), axis=1) @ matrix
        for _ in range(deals // DEALS_AT_ONCE)
    ]
    products[0][0] = scores @ matrix
    lengths = np.sqrt(np.einsum("ij,ij->j", matrix, matrix))
    return np.asarray(np.vstack(products) / np.where(lengths > 1e-9, lengths, np.inf))


def _summaries(z: Floats) -> Iterator[Floats]:
    yield np.abs(z).max(axis=1)
    yield (z**2).sum(axis=1)


def _step_down(size: Floats) -> Mask:
    """Westfall and Young's test: each column against chance's best among it and the weaker ones."""
    order = np.argsort(size[0])
    largest = np.maximum.accumulate(size[:, order], axis=1)
    beaten = np.mean(largest >= size[0, order] - 1e-9, axis=0) > QUESTIONS_FALSE_ALARM + MODEL_FALSE_ALARM
    significant = np.empty(len(order), dtype=bool)
    significant[order] = ~np.logical_or.accumulate(beaten[::-1])[::-1]
    return significant
