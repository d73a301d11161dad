"""Projects the matrix into counts and distributions."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from hunchwork_ingest.coverage import coverage
from hunchwork_ingest.inputs import Inputs
from hunchwork_ingest.lookalikes import identical_groups
from hunchwork_ingest.public import rare_levels, survey_figures
from hunchwork_shared.ledger import Cells, by_column
from hunchwork_shared.snapshots import Counts, Distribution, PublicFigures

PERCENTILES = (10, 25, 50, 75, 90)


def count(inputs: Inputs) -> Counts:
    cells, released = inputs.current.cells(inputs.ledger), inputs.released
    questions = _distributions(inputs, cells)
    crowd = PublicFigures(
        participants=inputs.participants,
        simulated=len(inputs.simulated_rows),
        answers=sum(each.answers for each in questions.values()),
    )
    counts = Counts(
        position=inputs.position,
        participants=crowd.participants,
        simulated=crowd.simulated,
        answers=crowd.answers,
        outcome=distribution(inputs.labels, inputs.label_levels, inputs.refused[None]),
        questions=questions,
        coverage=coverage(inputs, cells),
    )
    if released is None:
        return replace(counts, public=crowd, cells=_by_cell(inputs, cells))
    released_cells = released.selection.cells(inputs.ledger)
    return replace(
        counts,
        public=survey_figures(inputs, released, released_cells),
        rare_levels=rare_levels(inputs, released, released_cells),
        lookalikes=_lookalikes(inputs, cells),
    )


def _distributions(inputs: Inputs, cells: Cells) -> dict[str, Distribution]:
    replies = by_column(cells.values, cells.columns, len(inputs.columns))
    return {
        each.question.id: distribution(
            replies[each.index], each.question.levels, inputs.refused[each.question.id]
        )
        for each in inputs.columns
    }


def _lookalikes(inputs: Inputs, counted: Cells) -> list[list[str]]:
    """The excluded stay in their groups, so that the owner can still see why they went."""
    groups = identical_groups(inputs.ledger.cells() if inputs.current.without_rows else counted)
    return [[inputs.examples[place] for place in inputs.rows.searchsorted(group)] for group in groups]


def _by_cell(inputs: Inputs, cells: Cells) -> dict[str, dict[str, list[float]]]:
    examples = dict(zip(inputs.rows.tolist(), inputs.examples, strict=True))
    questions = [column.question.id for column in inputs.columns]
    rising = np.argsort(cells.values)[: np.count_nonzero(~np.isnan(cells.values))]
    table: dict[str, dict[str, list[float]]] = {}
    for row, column, value in zip(*(each[rising].tolist() for each in cells), strict=True):
        table.setdefault(examples[row], {}).setdefault(questions[column], []).append(value)
    return table


def distribution(replies: NDArray[np.float64], levels: range | None, refused: int) -> Distribution:
    values = replies[~np.isnan(replies)]
    by_level, percentiles = [], []
    if levels:
        by_level = np.bincount(values.astype(int), minlength=levels.stop)[levels.start :].tolist()
    elif len(values):
        percentiles = np.percentile(values, PERCENTILES).tolist()
    return Distribution(
        answers=len(values),
        skips=len(replies) - len(values),
        refused=refused,
        levels=by_level,
        percentiles=percentiles,
    )
