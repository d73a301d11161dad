"""The quick model that a gateway evaluates after each answer."""

from collections.abc import Sequence

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, mean_and_deviation, zero_blanks
from hunchwork_modeler.engine.learning import correlations
from hunchwork_modeler.engine.learning.columns import Columns
from hunchwork_modeler.engine.learning.fences import CLIPPED_BEYOND, Fences
from hunchwork_modeler.engine.learning.outcome import without_absurd
from hunchwork_modeler.engine.learning.sample import Sample
from hunchwork_shared.additive import AdditiveModel, Slope, Steps

# Fitted as though each answer were missing this often, so that no term needs another to cancel it.
DROPOUT = 0.2
EXPLAINED = 0.35


def fit_additive(sample: Sample, question_ids: Sequence[str]) -> AdditiveModel:
    """A ridge regression in which a blank counts as the usual answer. It needs one example or more."""
    columns, y = Columns(sample), without_absurd(sample.y)
    raw = columns.of(sample.X)
    fences = Fences.around(raw)
    tamed = fences.tame(raw)
    centre, deviation = mean_and_deviation(tamed)
    slopes = _slopes((tamed - centre) / deviation, (y - y.mean()) / (y.std() or 1)) * y.std() / deviation
    lines = np.column_stack([*fences.at(CLIPPED_BEYOND), centre, slopes])
    terms: dict[str, Slope | Steps] = {}
    for question in np.unique(columns.question[slopes != 0]).tolist():
        own = columns.question == question
        if sample.categorical[question]:
            codes = columns.option[own].astype(np.intp)
            heights = np.zeros(codes.max())
            heights[codes - 1] = slopes[own] - slopes[own] @ centre[own]
            terms[question_ids[question]] = Steps(heights.tolist())
        else:
            terms[question_ids[question]] = Slope(*lines[own][0].tolist())
    return AdditiveModel(intercept=float(y.mean()), terms=terms, low=float(y.min()), high=float(y.max()))


def _slopes(Z: Floats, y: Floats) -> Floats:
    """Each column's prior variance is its expected r², scaled down if together they promise too much."""
    promise = correlations.with_outcome(Z, y)[1]
    promise *= EXPLAINED / max(promise.sum(), EXPLAINED)
    filled = zero_blanks(Z)
    gram = filled.T @ filled
    penalty = (1 - EXPLAINED) / promise + DROPOUT * gram.diagonal()
    return np.asarray(np.linalg.solve(gram + np.diag(penalty), y @ filled), float)
