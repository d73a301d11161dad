"""What a row's answers say about its blanks and its disputed cells, and what they leave in doubt.

A row's true scores x are normal with correlation R. Its answered cells o are seen with noise D, so

    E[x]       = R[:, o] (R[o, o] + D)⁻¹ z[o]
    Var[b · x] = b · R b  -  g[o] (R[o, o] + D)⁻¹ g[o],  where g = R b.

Every row has its own o. Conjugate gradients solve a block of them at once, with one product by R a step.
Where the rows answered few of the questions, each gets its own small R[o, o] instead.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices, Mask, blocks, zero_blanks

# A variance converges twice as fast as the solution that it is computed from.
MEAN_STEPS, VARIANCE_STEPS = 8, 4
# Up to this share of the questions, picking out each row's correlations is quicker than using them all.
FEW_ANSWERS = 0.25


@dataclass(frozen=True)
class Rows:
    """Scores with NaN for a blank, the variances of their noise, and the expectations of the true scores."""

    scores: Floats
    noise: Floats | None
    correlation: Floats

    @cached_property
    def expected(self) -> Floats:
        expected = np.empty_like(self.scores)
        for rows in self._blocks:
            expected[rows] = self._solve(rows, zero_blanks(self.scores[rows]), MEAN_STEPS) @ self.correlation
        return expected

    def doubt(self, slopes: Floats) -> Floats:
        """For each row, the variance of `slopes · x` that its answers leave open."""
        shared, known = self.correlation @ slopes, np.empty(len(self.scores))
        for rows in self._blocks:
            known[rows] = self._solve(rows, shared[None], VARIANCE_STEPS) @ shared
        return np.maximum(slopes @ shared - known, 0)

    @cached_property
    def _blocks(self) -> list[Indices]:
        """Rows with about as many answers go together."""
        order = np.isfinite(self.scores).sum(axis=1).argsort(kind="stable")
        return [order[block] for block in blocks(len(order))]

    def _solve(self, rows: Indices, wanted: Floats, steps: int) -> Floats:
        answered, R = np.isfinite(self.scores[rows]), self.correlation
        noise = None if self.noise is None else self.noise[rows]
        most = answered[-1].sum()
        if most > FEW_ANSWERS * len(R):
            return _conjugate_gradients(lambda each: each @ R, answered, noise, wanted, steps)
        # Each row's answered columns, padded with blank ones.
        columns = np.argsort(~answered, axis=1, kind="stable")[:, :most]
        own_R = R.take(columns[:, :, None] * len(R) + columns[:, None, :])
        cells = np.arange(len(rows))[:, None], columns
        solution = np.zeros(answered.shape)
        solution[cells] = _conjugate_gradients(
            lambda each: (own_R @ each[:, :, None])[:, :, 0],
            answered[cells],
            None if noise is None else noise[cells],
            np.broadcast_to(wanted, answered.shape)[cells],
            steps,
        )
        return solution


def _conjugate_gradients(
    times_R: Callable[[Floats], Floats], answered: Mask, noise: Floats | None, wanted: Floats, steps: int
) -> Floats:
    # Scaling to a unit diagonal keeps a wildly disputed cell from slowing the rest.
    scale = answered.astype(float) if noise is None else answered / np.sqrt(1 + noise)
    noise_share = answered - scale**2
    residual = wanted * scale
    solution, direction = np.zeros_like(residual), residual.copy()
    size = np.vecdot(residual, residual)[:, None]
    for _ in range(steps):
        image = times_R(direction * scale) * scale + noise_share * direction
        step = size / (np.vecdot(direction, image)[:, None] + 1e-30)
        solution += step * direction
        residual -= step * image
        size, previous = np.vecdot(residual, residual)[:, None], size
        direction = residual + size / (previous + 1e-30) * direction
    return np.asarray(solution * scale)
