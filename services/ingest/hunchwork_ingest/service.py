"""Projects the matrix into counts and distributions."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from hunchwork_ingest.dashboard import coverage
from hunchwork_ingest.lookalikes import identical_groups
from hunchwork_ingest.public import rare_levels, survey_figures
from hunchwork_shared.ledger import Cells
from hunchwork_shared.matrix import current_matrix, released_matrix
from hunchwork_shared.service import Owed, Service
from hunchwork_shared.snapshots import Counts, Distribution, PublicFigures
from hunchwork_shared.study import Study

PERCENTILES = (10, 25, 50, 75, 90)


def step(study: Study, now_ms: int) -> Owed:
    cells, labelled = current_matrix(study)
    # NumPy sorts 16-bit integers in linear time.
    order = np.argsort(cells.columns.astype(np.min_scalar_type(len(study.columns))), kind="stable")
    sizes = np.bincount(cells.columns, minlength=len(study.columns))
    by_column = np.split(cells.values[order], np.cumsum(sizes))
    refused = Counter(each.question for each in study.refused.values())
    questions = {
        question_id: distribution(by_column[column.index], column.question.levels, refused[question_id])
        for question_id, column in study.columns.items()
    }
    labels = np.fromiter(labelled.values(), float, len(labelled))
    outcome_levels = range(2) if study.rules.outcome.type == "yes_no" else None
    crowd = PublicFigures(
        participants=len(study.participants),
        simulated=sum(participant.simulated for participant in study.participants.values()),
        answers=sum(each.answers for each in questions.values()),
    )
    released = released_matrix(study) if study.rules.kind == "survey" else None
    return Owed(
        Counts(
            position=study.position,
            participants=crowd.participants,
            simulated=crowd.simulated,
            answers=crowd.answers,
            public=survey_figures(study, released) if released else crowd,
            rare_levels=rare_levels(study, released) if released else {},
            outcome=distribution(labels, outcome_levels, refused[None]),
            questions=questions,
            coverage=coverage(study, cells),
            cells=_by_cell(study, cells) if study.rules.kind == "panel" else {},
            lookalikes=_lookalikes(study, cells) if study.rules.kind == "survey" else [],
        )
    )


def _lookalikes(study: Study, counted: Cells) -> list[list[str]]:
    """The excluded stay in their groups, so that the owner can still see why they went."""
    groups = identical_groups(study.ledger.cells() if study.excluded else counted)
    return [[study.roster.in_row(row).id for row in group] for group in groups]


def _by_cell(study: Study, cells: Cells) -> dict[str, dict[str, list[float]]]:
    examples = {row.index: example_id for example_id, row in study.panel.rows.items()}
    questions = list(study.columns)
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


INGEST = Service(
    Counts.service, lambda study: study.position, step, interval_s={"survey": 0.25, "panel": 0.5}
)
