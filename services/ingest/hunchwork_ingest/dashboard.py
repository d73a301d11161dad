"""The participation matrix, shrunk to a size that does not depend on the study's."""

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.ledger import Cells
from hunchwork_shared.release import FEWEST_PEOPLE
from hunchwork_shared.snapshots import Coverage
from hunchwork_shared.study import Study

MOST_ROW_BANDS, MOST_COLUMN_BANDS = 40, 60


def coverage(study: Study, cells: Cells) -> Coverage | None:
    """None until there is a band of rows and a question."""
    answered = ~np.isnan(cells.values)
    rows, columns, width = cells.rows[answered], cells.columns[answered], len(study.columns)
    if study.rules.kind == "survey":
        present = [each.row for each in study.participants.values() if each.id not in study.excluded]
        # The matrix goes into a report that is shared, so no band shows what one person did.
        height, bands = study.rows, len(present) // FEWEST_PEOPLE
    else:
        present = [row.index for row in study.panel.rows.values()]
        height = bands = len(present)
        # A panel's cell holds several answers, and is filled by any of them.
        rows, columns = np.unique(np.stack([rows, columns]), axis=1)
    if not (bands and width):
        return None
    row_edges, column_edges = (
        _edges(len(present), min(bands, MOST_ROW_BANDS)),
        _edges(width, MOST_COLUMN_BANDS),
    )
    band_of_row = np.zeros(height, np.intp)
    band_of_row[present] = _bands(row_edges)
    down, across = len(row_edges) - 1, len(column_edges) - 1
    blocks = band_of_row[rows] * across + _bands(column_edges)[columns]
    filled = np.bincount(blocks, minlength=down * across).reshape(down, across)
    return Coverage(row_edges=row_edges.tolist(), column_edges=column_edges.tolist(), filled=filled.tolist())


def _edges(count: int, most_bands: int) -> NDArray[np.intp]:
    bands = min(count, most_bands)
    return np.arange(bands + 1, dtype=np.intp) * count // bands


def _bands(edges: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.repeat(np.arange(len(edges) - 1), np.diff(edges))
