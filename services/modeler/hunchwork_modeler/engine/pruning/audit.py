"""The ridge model on which removals are tried, because its jackknife has a closed form.

With centred columns Z (n × m) and A = (ZᵀZ + λI)⁻¹, the coefficients are β = AZᵀy and the residuals are
r = My, where M = I − 11ᵀ/n − ZAZᵀ. The error on example j, when j is left out, is r[j] / M[j, j].

Without example i, M becomes M − M[:, i] M[i, :] / M[i, i]. Without a question's columns J, it becomes
M + V A[J, J]⁻¹ Vᵀ, where V = ZA[:, J].
"""

import numpy as np
from scipy.special import stdtrit

from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_modeler.engine.design import Design, design_of
from hunchwork_modeler.engine.extremes import tame_answers
from hunchwork_modeler.engine.learning.sample import Sample

# In multiples of the number of columns.
PENALTIES = np.array([0.03, 0.1, 0.3, 1, 3, 10])
# Beyond this many standard deviations an error's cost grows along a line, not a square.
LOSS_BEND = 3.0
# The chance that one step of one cycle prunes something harmless.
FALSE_PRUNING = 0.01


class Audit:
    def __init__(self, design: Design, labels: Floats, penalty: float | None = None) -> None:
        """Without a `penalty`, the one with the least jackknife error is taken."""
        self.design, self.labels = design, labels
        self._Z, y = design.matrix - design.matrix.mean(axis=0), labels - labels.mean()
        gram = self._Z.T @ self._Z
        self.penalty = self._best_penalty(gram, y) if penalty is None else penalty
        self._A = np.linalg.inv(gram + self.penalty * np.eye(len(gram)))
        self._V = self._Z @ self._A
        self._beta = self._V.T @ y
        self.residuals: Floats = y - self._Z @ self._beta
        self.freedom: Floats = 1 - 1 / len(y) - np.einsum("ij,ij->i", self._V, self._Z)
        self.errors: Floats = self.residuals / self.freedom

    @classmethod
    def of(cls, sample: Sample, penalty: float | None = None) -> "Audit":
        return cls(design_of(sample, tame_answers), sample.y, penalty)

    def _best_penalty(self, gram: Floats, y: Floats) -> float:
        sizes, axes = np.linalg.eigh(gram)
        turned = self._Z @ axes
        penalties = PENALTIES * max(len(gram), 1)
        shrunk = 1 / (sizes[:, None] + penalties)
        residuals = y[:, None] - turned @ ((y @ turned)[:, None] * shrunk)
        errors = residuals / (1 - 1 / len(y) - turned**2 @ shrunk)
        return float(penalties[np.argmin((errors**2).sum(axis=0))])

    def restricted(self, rows: Indices | slice, columns: Indices | slice) -> "Audit":
        design = Design(self.design.matrix[rows][:, columns], self.design.question[columns])
        return Audit(design, self.labels[rows], self.penalty)

    def errors_without_example(self, example: int) -> Floats:
        """The jackknife errors of the other examples."""
        others = np.arange(len(self.labels)) != example
        link = (-1 / len(self.labels) - self._V @ self._Z[example])[others]
        residuals = self.residuals[others] - link * self.errors[example]
        return np.asarray(residuals / (self.freedom[others] - link**2 / self.freedom[example]))

    def errors_without_each_question(self) -> tuple[Indices, Floats]:
        """The questions, and for each a row of jackknife errors."""
        questions, starts, widths = np.unique(self.design.question, return_index=True, return_counts=True)
        own = self._A.diagonal()[starts, None]
        first = self._V.T[starts]
        moved, freed = first * self._beta[starts, None] / own, first**2 / own
        for choice in np.flatnonzero(widths > 1):
            block = slice(starts[choice], starts[choice] + widths[choice])
            solved = np.linalg.solve(self._A[block, block], self._V.T[block])
            moved[choice], freed[choice] = self._beta[block] @ solved, (solved * self._V.T[block]).sum(axis=0)
        return questions, (self.residuals + moved) / (self.freedom + freed)


def improvement(before: Floats, after: Floats) -> tuple[Floats, Floats]:
    """By what share the loss falls along the last axis, and the paired t statistic of that fall."""
    bend = LOSS_BEND * np.sqrt(np.mean(before**2))

    def loss(errors: Floats) -> Floats:
        size = np.abs(errors)
        return np.asarray(np.where(size < bend, size**2, bend * (2 * size - bend)))

    total = loss(before).mean()
    gains = loss(before) - loss(after)
    error = gains.std(axis=-1, ddof=1) / np.sqrt(len(before))
    # The floor keeps rounding error from passing for evidence.
    floor = 1e-9 * total + np.finfo(float).tiny
    return gains.mean(axis=-1) / (total + floor), gains.mean(axis=-1) / (error + floor)


def threshold(examples: int, trials: int, chance: float = FALSE_PRUNING) -> float:
    """The t statistic that is significant when it is the best of this many trials."""
    return float(-stdtrit(examples - 1, chance / max(trials, 1)))
