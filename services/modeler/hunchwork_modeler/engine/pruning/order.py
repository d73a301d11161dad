"""Pruning in its fixed order."""

from dataclasses import dataclass

import numpy as np

from hunchwork_modeler.engine.cells import Cells
from hunchwork_modeler.engine.learning.sample import Mask
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.table import Indices
from hunchwork_shared.results import Pruned


@dataclass(frozen=True)
class Survivors:
    """What the model learns from. The cells cover every example and question of the table."""

    rows: Indices
    columns: Indices
    cells: Cells
    pruned: list[Pruned]


def prune(material: Material, rows: Indices, allowed: Mask) -> Survivors:
    return Survivors(rows, np.flatnonzero(allowed & material.answered_enough(rows)), material.cells, [])
