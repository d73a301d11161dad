"""The quick model that a gateway evaluates after each answer."""

from collections.abc import Sequence

import numpy as np

from hunchwork_modeler.engine.learning.models import Ridge
from hunchwork_modeler.engine.learning.sample import Sample
from hunchwork_shared.additive import AdditiveModel, Slope, Steps


def fit_additive(sample: Sample, question_ids: Sequence[str]) -> AdditiveModel:
    """The sample needs at least one example."""
    ridge = Ridge(sample, binary=False)
    terms: dict[str, Slope | Steps] = {}
    for j in np.flatnonzero(~sample.categorical):
        centre, scale = float(ridge.centre[j]), float(ridge.scale[j])
        terms[question_ids[j]] = Slope(
            centre - 3 * scale, centre + 3 * scale, centre, float(ridge.weights[j]) / scale
        )
    return AdditiveModel(
        intercept=float(ridge.mean), terms=terms, low=float(sample.y.min()), high=float(sample.y.max())
    )
