"""Kernel ridge regression, averaged over penalties by their evidence.

With rows scaled by the root of their weight, write the kernel as K = U diag(e) Uᵀ and q = Uᵀ y. For a
ratio a of signal to noise, each direction keeps the share s = a e / (1 + a e) of its q, and

    log evidence = -½ Σ log(1 + a e) - (n / 2) log(y · y - Σ s q²)
    leverage     = U² s,  so a row left out has the error (y - U (s q)) / (1 - leverage).

One decomposition therefore serves every penalty. On a long table, the kernel is spanned by LANDMARKS of
the rows (Nyström's method), and every row still counts.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from hunchwork_modeler.engine.arrays import Floats, Indices, blocks

LANDMARKS = 600
SIGNAL_TO_NOISE = np.geomspace(0.03, 3000, 21)
# The prior on that ratio is log-normal.
USUAL_RATIO, RATIO_DEVIATION = 0.45, 1.2
# The kernel was shaped by the same labels, so its evidence is overconfident.
TEMPER = 0.6
LENGTH = 3.5
# The prior odds that the questions predict anything.
SIGNAL_LOG_ODDS = 1.5
# Shaping the kernel to pure noise wins up to this much log evidence for each column, and picking
# the best ratio wins a little more.
FLATTERY, SEARCH_COST = 0.3, 2.0


@dataclass(frozen=True)
class Points:
    """Rows as the kernel sees them: a smooth surface over `place`, plus a plane over `terms`."""

    place: Floats
    terms: Floats

    def __getitem__(self, rows: Indices | slice) -> "Points":
        return Points(self.place[rows], self.terms[rows])

    def kernel(self, others: "Points") -> Floats:
        """Matérn 3/2, scaled so that near the origin it is a plane whose slopes have variance 1."""
        here, there, scale = self.place, others.place, 3 / LENGTH**2
        # In place, since most of a long table's fit is spent here.
        distance = (-2 * scale * here) @ there.T
        distance += scale * np.vecdot(here, here)[:, None]
        distance += scale * np.vecdot(there, there)
        np.sqrt(np.maximum(distance, 0, out=distance), out=distance)
        surface = np.subtract(np.log(LENGTH**2 / 3 + 0.5), distance)
        np.exp(surface, out=surface)
        distance += 1
        surface *= distance
        surface += np.matmul(self.terms, others.terms.T, out=distance)
        return np.asarray(surface)


class KernelRidge:
    def __init__(
        self, points: Points, y: Floats, weight: Floats, landmarks: Indices, log_odds: float
    ) -> None:
        """`log_odds` is the evidence, from before the kernel was shaped, that there is anything to find."""
        self._landmarks = points[landmarks]
        root = np.sqrt(weight)
        near = root[landmarks, None] * self._landmarks.kernel(self._landmarks)
        sizes, directions = np.linalg.eigh(near * root[landmarks])
        real = sizes > 1e-11 * sizes[-1]
        sizes, directions = sizes[real], directions[:, real]
        # `basis` takes a row's kernel with the landmarks to its row of U.
        basis = root[landmarks, None] * directions / sizes
        if len(landmarks) == len(y):
            q = directions.T @ (root * y)[landmarks]
        else:
            sizes, basis, q = self._over_all_rows(points, y, root, basis * np.sqrt(sizes))
            directions = near @ basis
        kept, gain = _kept_shares(sizes, q, float(weight @ y**2), len(y))
        kept *= expit(SIGNAL_LOG_ODDS + max(log_odds, gain - FLATTERY * points.place.shape[1] - SEARCH_COST))
        self._weights = basis @ (kept * q)
        leverage = directions**2 @ kept
        residual = y[landmarks] - directions @ (kept * q) / root[landmarks]
        # For each landmark, the prediction made without it.
        self.left_out: Floats = y[landmarks] - residual / (1 - leverage)

    def _over_all_rows(
        self, points: Points, y: Floats, root: Floats, whiten: Floats
    ) -> tuple[Floats, Floats, Floats]:
        gram, moment = np.zeros((len(whiten.T), len(whiten.T))), np.zeros(len(whiten.T))
        for rows in blocks(len(y)):
            features = root[rows, None] * points[rows].kernel(self._landmarks) @ whiten
            gram += features.T @ features
            moment += (root[rows] * y[rows]) @ features
        sizes, turn = np.linalg.eigh(gram)
        sizes = np.maximum(sizes, 1e-12 * sizes[-1])
        turn /= np.sqrt(sizes)
        return sizes, whiten @ turn, moment @ turn

    def predict(self, points: Points) -> Floats:
        return np.asarray(points.kernel(self._landmarks) @ self._weights)


def _kept_shares(sizes: Floats, q: Floats, total: float, rows: int) -> tuple[Floats, float]:
    """Averaged over the ratios, and the best ratio's log evidence against no signal."""
    signal = SIGNAL_TO_NOISE[:, None] * sizes
    kept = signal / (1 + signal)
    unexplained = np.maximum(total - kept @ q**2, 1e-12)
    evidence = -0.5 * np.log1p(signal).sum(axis=1) - rows / 2 * np.log(unexplained)
    belief = TEMPER * evidence - 0.5 * (np.log(SIGNAL_TO_NOISE / USUAL_RATIO) / RATIO_DEVIATION) ** 2
    return softmax(belief) @ kept, float(evidence.max() + rows / 2 * np.log(total))
