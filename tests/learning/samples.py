import numpy as np

from hunchwork_modeler.engine.learning.models import learner_for
from hunchwork_modeler.engine.learning.sample import Sample


def sample_of(X, y, choices=(), **rest):
    return Sample(X, y, np.isin(np.arange(X.shape[1]), choices), **rest)


def fit(X, y, model="crowd", binary=False, **rest):
    return learner_for(model, 0, binary)(sample_of(X, y, **rest))


def linear_table(rng, examples, questions=8, blank=0.2, noise=1.0):
    """The first two questions drive the outcome, with slopes 2 and -1."""
    X = rng.normal(size=(examples, questions))
    y = 20 + 2 * X[:, 0] - X[:, 1] + noise * rng.normal(size=examples)
    X[rng.random(X.shape) < blank] = np.nan
    return X, y


def r2(y, predicted):
    return 1 - np.mean((y - predicted) ** 2) / y.var()
