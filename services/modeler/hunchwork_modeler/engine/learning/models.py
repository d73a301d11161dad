"""The models that a study can name."""

from functools import partial
from typing import TYPE_CHECKING

from hunchwork_modeler.engine.learning.crowd import fit_crowd
from hunchwork_modeler.engine.learning.sample import Learner
from hunchwork_shared.model_settings import ModelName

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


def learner_for(model: "ModelName | BaseEstimator", seed: int, binary: bool) -> Learner:
    """With `binary`, the labels are 0 and 1 and the predictions are probabilities."""
    if model == "crowd":
        return partial(fit_crowd, seed=seed, binary=binary)
    # scikit-learn takes longer to import than a small study takes to fit, and more memory.
    from hunchwork_modeler.engine.learning.alternatives import alternative

    return alternative(model, seed, binary)
