"""A copy of all that a fit depends on, quick to take and to send to another process."""

from dataclasses import dataclass, replace

import numpy as np

from hunchwork_modeler.engine.table import Floats, Indices, Table
from hunchwork_shared.ledger import Cells
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.study import Column, Study


@dataclass(frozen=True)
class Inputs:
    study: str
    position: int
    last_input: str
    settings: ModelSettings
    columns: list[Column]
    cells: Cells
    participants: int
    # Those with an outcome, in the order that it arrived.
    labelled: list[str]
    rows: Indices
    labels: Floats

    @classmethod
    def of(cls, study: Study) -> "Inputs":
        return cls(
            study=study.id,
            position=study.input_position,
            last_input=study.last_input,
            settings=study.rules.model,
            columns=[replace(column) for column in study.columns.values()],
            cells=study.ledger.cells(),
            participants=len(study.participants),
            labelled=list(study.labels),
            rows=np.array([study.participants[each].row for each in study.labels], np.intp),
            labels=np.fromiter(study.labels.values(), float, len(study.labels)),
        )

    def table(self) -> Table:
        asked = [column for column in self.columns if not column.question.retired]
        rows = _places(self.rows, self.participants)[self.cells.rows]
        columns = _places(np.array([each.index for each in asked], np.intp), len(self.columns))[
            self.cells.columns
        ]
        kept = (rows >= 0) & (columns >= 0)
        matrix = np.full((len(self.labelled), len(asked)), np.nan)
        matrix[rows[kept], columns[kept]] = self.cells.values[kept]
        return Table(
            examples=self.labelled,
            questions=[column.question for column in asked],
            labels=self.labels,
            cells=matrix,
            proposed=frozenset(each.question.id for each in asked if each.origin == "crowd"),
            approved=frozenset(each.question.id for each in asked if each.dominance == "approved"),
            awaiting=frozenset(each.question.id for each in asked if each.dominance == "flagged"),
        )


def _places(chosen: Indices, total: int) -> Indices:
    """For each of `total` indices, its place among the chosen ones, or -1."""
    places = np.full(total, -1, np.intp)
    places[chosen] = np.arange(len(chosen))
    return places
