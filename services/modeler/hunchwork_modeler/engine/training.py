"""Every choice that looks at labels, made from a given set of rows and no others."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hunchwork_modeler.engine.arrays import Indices, Mask
from hunchwork_modeler.engine.cells import Cells
from hunchwork_modeler.engine.effects import dominates
from hunchwork_modeler.engine.learning.additive import fit_additive
from hunchwork_modeler.engine.learning.sample import Fitted, Forecast, Learner
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.pruning.order import Survivors, prune
from hunchwork_modeler.engine.table import Table
from hunchwork_shared.additive import AdditiveModel
from hunchwork_shared.model_settings import ModelSettings


@dataclass(frozen=True)
class Trainer:
    material: Material
    allowed: Mask
    learner: Learner

    def train(self, rows: Indices) -> "Trained":
        return Trained(self, prune(self.material, rows, self.allowed))


@dataclass(frozen=True)
class Trained:
    trainer: Trainer
    survivors: Survivors

    @cached_property
    def fitted(self) -> Fitted:
        """On first use: a survey has no targets, and mostly needs no final model."""
        survivors = self.survivors
        return self.trainer.learner(
            self.trainer.material.sample(survivors.cells, survivors.rows, survivors.columns)
        )

    def forecast(self, rows: Indices, cells: Cells | None = None) -> Forecast:
        fitted, block = self.fitted, (cells or self.survivors.cells).block(rows, self.survivors.columns)
        return fitted.forecast(block.value, block.variance)


def dominant_questions(material: Material, rows: Indices) -> Mask:
    """The crowd's questions that these rows show to be dominant, or that a moderator has yet to decide on."""
    table, rows = material.table, material.distinct(rows)
    labels = material.tamed_labels(rows)
    exempt = material.among(table.approved) | material.core
    dominant = material.among(table.awaiting) & ~exempt
    for j in np.flatnonzero(material.among(table.proposed) & ~exempt & ~dominant).tolist():
        dominant[j] = dominates(
            table.questions[j], material.cells.value[rows, j], labels, material.settings.dominant_r2
        )
    return dominant


def additive_model(table: Table, rows: Indices | Mask, settings: ModelSettings) -> AdditiveModel | None:
    """The gateway's model, from the labels of these rows alone. None if none of them has a label."""
    labels = np.full(len(table.labels), np.nan)
    labels[rows] = table.labels[rows]
    material = Material(replace(table, labels=labels), settings)
    if not material.labelled.size:
        return None
    allowed = material.chosen & ~dominant_questions(material, material.labelled)
    survivors = prune(material, material.labelled, allowed)
    sample = material.sample(survivors.cells, survivors.rows, survivors.columns)
    return fit_additive(sample, [material.ids[j] for j in survivors.columns])
