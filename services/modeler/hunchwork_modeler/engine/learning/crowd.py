"""The default model. docs/method.md walks through its steps."""

import numpy as np
from scipy.special import softmax

from hunchwork_modeler.engine.arrays import Floats, Indices, blocks, varies
from hunchwork_modeler.engine.learning import correlations, outcome
from hunchwork_modeler.engine.learning.blanks import Rows
from hunchwork_modeler.engine.learning.kernel import LANDMARKS
from hunchwork_modeler.engine.learning.probability import Calibration
from hunchwork_modeler.engine.learning.sample import Fitted, Forecast, Sample
from hunchwork_modeler.engine.learning.scores import Scores
from hunchwork_modeler.engine.learning.surface import Surface

# Their correlations take time as the cube of their number, so a wider table gives its most promising.
MOST_COLUMNS = 700
# Until the errors say otherwise, the ranked surface is the safer bet.
RANKED_LOG_ODDS = 2.0
MOST_LEAN = 0.8
# With this many examples, a row's own spread counts as much as that of the labels.
EXAMPLES_FOR_SPREAD = 14


class LabelsOnly(Fitted):
    """For a sample in which the labels or the answers never vary."""

    def __init__(self, y: Floats, binary: bool) -> None:
        y = outcome.without_absurd(y)
        self._value = (y.sum() + 0.5) / (len(y) + 1) if binary else y.mean()
        self._spread = y.std()

    def forecast(self, X: Floats, variance: Floats | None = None) -> Forecast:
        return Forecast(np.full(len(X), self._value), np.full(len(X), self._spread))


def fit_crowd(sample: Sample, seed: int, binary: bool) -> Fitted:
    sample = sample.without_copies()
    if not varies(sample.X).any() or not np.ptp(outcome.without_absurd(sample.y)):
        return LabelsOnly(sample.y, binary)
    return CrowdModel(sample, seed, binary)


class CrowdModel(Fitted):
    """Two surfaces, one through ranked answers and outcomes and one through literal ones, blended."""

    def __init__(self, sample: Sample, seed: int, binary: bool) -> None:
        plausible, literal = outcome.without_absurd(sample.y), outcome.without_lone_absurd(sample.y)
        scales = (
            outcome.OutcomeScale(plausible, outcome.rank_share(plausible)),
            outcome.OutcomeScale(literal, rank_share=0),
        )
        scores = Scores(sample)
        self._views = scores.ranked, scores.literal
        landmarks = np.sort(np.random.default_rng(seed).permutation(len(sample))[:LANDMARKS])
        ranked = scores.ranked(sample.X, sample.variance)
        self._kept, self._correlation = _correlate(ranked[0], scales[0].scores)
        self._surfaces = [Surface(self._rows(*ranked), scales[0], landmarks)]
        del ranked  # as large as the table
        literal_rows = self._rows(*scores.literal(sample.X, sample.variance))
        self._surfaces.append(Surface(literal_rows, scales[1], landmarks))
        left_out = np.array([surface.left_out for surface in self._surfaces])
        self._shares = _shares(left_out - literal[landmarks])
        self._calibration = Calibration(self._shares @ left_out, sample.y[landmarks]) if binary else None
        self._label_spread = float(plausible.std())
        self._trust = len(sample) ** 2 / (len(sample) ** 2 + EXAMPLES_FOR_SPREAD**2)
        self._least = 0.0 if sample.y.min() >= 0 else -np.inf

    def _rows(self, Z: Floats, noise: Floats | None) -> Rows:
        return Rows(Z[:, self._kept], None if noise is None else noise[:, self._kept], self._correlation)

    def forecast(self, X: Floats, variance: Floats | None = None) -> Forecast:
        outlook = np.zeros((3, len(X)))
        for block in blocks(len(X)):
            cells = X[block], None if variance is None else variance[block]
            for view, surface, share in zip(self._views, self._surfaces, self._shares, strict=True):
                outlook[:, block] += share * surface.outlook(self._rows(*view(*cells)))
        value, below, above = outlook
        if self._calibration:
            return self._calibration.forecast(value)
        spread = np.maximum((below + above) / 2, 1e-9 * self._label_spread)
        lean = np.clip((above - below) / (2 * spread), -MOST_LEAN, MOST_LEAN)
        spread = spread**self._trust * self._label_spread ** (1 - self._trust)
        return Forecast(np.maximum(value, self._least), spread, lean)


def _correlate(Z: Floats, y: Floats) -> tuple[Indices | slice, Floats]:
    """The columns to model, and their correlations."""
    kept: Indices | slice = slice(None)
    if Z.shape[1] > MOST_COLUMNS:
        kept = np.argsort(-correlations.with_outcome(Z, y)[1])[:MOST_COLUMNS]
    return kept, correlations.among_questions(Z[:, kept])


def _shares(errors: Floats) -> Floats:
    """Each surface's share, by the tempered Laplace likelihood of its errors on rows left out."""
    belief = -0.5 * errors.shape[1] * np.log(np.abs(errors).mean(axis=1) + 1e-300)
    belief[0] += RANKED_LOG_ODDS
    return np.asarray(softmax(belief))
