"""The participation matrix, shrunk to a size that does not depend on the study's."""

import numpy as np
from numpy.typing import NDArray

from hunchwork_ingest.inputs import Inputs
from hunchwork_shared.ledger import Cells
from hunchwork_shared.release import FEWEST_PEOPLE
from hunchwork_shared.snapshots import Coverage

MOST_ROW_BANDS, MOST_COLUMN_BANDS = 40, 60


def coverage(inputs: Inputs, cells: Cells) -> Coverage | None:
    """None until there is a band of rows and a question."""
    answered = ~np.isnan(cells.values)
    rows, columns, width = cells.rows[answered], cells.columns[answered], len(inputs.columns)
    present = inputs.rows[~np.isin(inputs.rows, inputs.current.without_rows)]
    if inputs.released:
        # A survey's matrix goes into a report that is shared, so no band shows what one person did.
        bands = len(present) // FEWEST_PEOPLE
    else:
        bands = len(present)
        # A panel's cell holds several answers, and is filled by any of them.
        rows, columns = np.divmod(np.unique(rows * width + columns), max(width, 1))
    if not (bands and width):
        return None
    row_edges, column_edges = (
        _edges(len(present), min(bands, MOST_ROW_BANDS)),
        _edges(width, MOST_COLUMN_BANDS),
    )
    band_of_row = np.zeros(inputs.height, np.intp)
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
