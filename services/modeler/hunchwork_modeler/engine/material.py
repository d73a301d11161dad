"""A table made ready for modelling. No label's value has shaped its cells."""

import math
from functools import lru_cache, partial

import numpy as np

from hunchwork_modeler.engine.agreement import Agreement
from hunchwork_modeler.engine.arrays import Floats, Indices, Mask
from hunchwork_modeler.engine.cells import Cells, Opinions, choices, possible
from hunchwork_modeler.engine.copies import first_copies
from hunchwork_modeler.engine.design import answered_columns
from hunchwork_modeler.engine.extremes import label_limits, singles_out
from hunchwork_modeler.engine.learning.sample import Sample
from hunchwork_modeler.engine.table import Answers, Table
from hunchwork_shared.errors import Invalid
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.questions import LARGEST_NUMBER

FEWEST_ANSWERS = 4
BYTES_OF_TRIALS = 40_000_000


class Panel:
    """Who gave each answer, where a cell can hold several."""

    def __init__(self, opinions: Opinions, labelled: Mask) -> None:
        self.opinions, self.agreement = opinions, Agreement(opinions, labelled)
        # Each fold tries mostly the same weights as the others.
        bytes_each = 8 * (len(opinions.cell) + 2 * math.prod(opinions.shape) + 1)
        self._combined = lru_cache(BYTES_OF_TRIALS // bytes_each)(
            lambda key: opinions.combine(np.frombuffer(key))
        )

    def cells(self, answer_weights: Floats) -> Cells:
        return self._combined(answer_weights.tobytes())


class Material:
    def __init__(self, table: Table, settings: ModelSettings) -> None:
        self.table, self.settings, self.ids = table, settings, table.ids
        self.labels: Floats = np.asarray(table.labels, dtype=float)
        if (np.abs(self.labels) > LARGEST_NUMBER).any():
            raise Invalid(f"An outcome is too large: the limit is {LARGEST_NUMBER:g}.")
        known = np.isfinite(self.labels)
        self.labelled: Indices = np.flatnonzero(known)
        self.targets: Indices = np.flatnonzero(~known)
        self.categorical = choices(table.questions)
        self.core: Mask = np.array([question.core for question in table.questions], dtype=bool)
        self.chosen = self.among(frozenset(settings.questions or self.ids))

        self.panel: Panel | None = None
        if isinstance(table.cells, Answers):
            given = table.cells.value
            allowed = possible(table.questions, table.cells.question, given)
            self.panel = Panel(Opinions(table.cells, allowed, len(known), self.categorical), known)
            agreement = self.panel.agreement
            self.cells = self.panel.cells(agreement.of_answers(agreement.weight))
        else:
            given = np.asarray(table.cells, dtype=float).reshape(len(known), len(self.ids))
            allowed = possible(table.questions, np.arange(len(self.ids)), given)
            self.cells = Cells(given)
        self.impossible_answers = int(np.sum(~allowed & ~np.isnan(given)))
        if self.impossible_answers and not self.panel:
            self.cells = Cells(np.where(allowed, given, np.nan))
        self.answered: Mask = np.isfinite(self.cells.value)
        self.first_copy = first_copies(table.examples, self.cells.value, self.labels)

    def among(self, ids: frozenset[str]) -> Mask:
        return np.array([each in ids for each in self.ids], dtype=bool)

    def distinct(self, rows: Indices) -> Indices:
        """These rows without the later copies of any example."""
        return rows[np.sort(np.unique(self.first_copy[rows], return_index=True)[1])]

    def answered_enough(self, rows: Indices) -> Mask:
        answers = self.answered[self.distinct(rows)].sum(axis=0)
        enough: Mask = answers >= max(self.settings.min_answers, FEWEST_ANSWERS)
        return enough

    def is_trait(self, rows: Indices, odd: Mask) -> bool:
        """Whether some question singles out the `odd` ones among these rows."""
        if odd.sum() < 2:
            return False
        columns = answered_columns(self.sample(self.cells, rows, np.flatnonzero(self.chosen)))
        return any(singles_out(values, odd[answered]) for _, answered, values in columns)

    def label_limits(self, rows: Indices) -> tuple[float, float]:
        rows = self.distinct(rows)
        return label_limits(self.labels[rows], partial(self.is_trait, rows))

    def tamed_labels(self, rows: Indices) -> Floats:
        """The labels of these rows, with each absurd one moved to the nearest that is not."""
        return np.clip(self.labels[rows], *self.label_limits(rows))

    def sample(self, cells: Cells, rows: Indices, columns: Indices) -> Sample:
        block = cells.block(rows, columns)
        return Sample(
            X=block.value,
            y=self.labels[rows],
            categorical=self.categorical[columns],
            variance=block.variance,
            groups=self.first_copy[rows],
        )
