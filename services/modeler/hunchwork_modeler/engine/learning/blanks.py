"""What a row's answers say about its blanks and its disputed cells, and what they leave in doubt.

A row's true scores x are normal with correlation R. Its answered cells o are seen with noise D, so

    E[x]       = R[:, o] (R[o, o] + D)⁻¹ z[o]
    Var[b · x] = b · R b  -  g[o] (R[o, o] + D)⁻¹ g[o],  where g = R b.

Every row has its own o. Conjugate gradients solve all of them at once, with one product by R a step.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hunchwork_modeler.engine.learning.columns import blocks, zero_blanks
from hunchwork_modeler.engine.table import Floats

# A variance converges twice as fast as the solution that it is computed from.
MEAN_STEPS, VARIANCE_STEPS = 8, 4


@dataclass(frozen=True)
class Rows:
    """Scores with NaN for a blank, the variances of their noise, and the expectations of the true scores."""

    scores: Floats
    noise: Floats | None
    correlation: Floats

    @cached_property
    def expected(self) -> Floats:
        expected = np.empty_like(self.scores)
        for block in blocks(len(expected)):
            expected[block] = (
                self._solve(block, zero_blanks(self.scores[block]), MEAN_STEPS) @ self.correlation
            )
        return expected

    def doubt(self, slopes: Floats) -> Floats:
        """For each row, the variance of `slopes · x` that its answers leave open."""
        shared = self.correlation @ slopes
        known = np.concatenate(
            [self._solve(block, shared, VARIANCE_STEPS) @ shared for block in blocks(len(self.scores))]
        )
        return np.maximum(slopes @ shared - known, 0)

    def _solve(self, block: slice, wanted: Floats, steps: int) -> Floats:
        answered = np.isfinite(self.scores[block]).astype(float)
        # Scaling to a unit diagonal keeps a wildly disputed cell from slowing the rest.
        scale = answered if self.noise is None else answered / np.sqrt(1 + self.noise[block])
        noise_share = answered - scale**2
        residual = wanted * scale
        solution, direction = np.zeros_like(residual), residual.copy()
        size = np.vecdot(residual, residual)[:, None]
        for _ in range(steps):
            image = (direction * scale) @ self.correlation * scale + noise_share * direction
            step = size / (np.vecdot(direction, image)[:, None] + 1e-30)
            solution += step * direction
            residual -= step * image
            size, previous = np.vecdot(residual, residual)[:, None], size
            direction = residual + size / (previous + 1e-30) * direction
        return np.asarray(solution * scale)
