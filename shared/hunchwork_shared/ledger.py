"""Every answer and skip of a study, in columns, so that a matrix is a copy and not a loop."""

import math
from array import array
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NO_ENTRY = -1


class Cells(NamedTuple):
    """Parallel arrays with each participant's latest word on each question. NaN is a skip."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    values: NDArray[np.float64]


class Ledger:
    """Entries are only added. A changed answer points back at the entry that it replaces."""

    def __init__(self) -> None:
        self.rows = array("i")
        self.columns = array("i")
        self.values = array("d")
        self.edits = array("i")
        self.replaces = array("i")

    def add(self, row: int, column: int, value: float, replaces: int) -> int:
        self.rows.append(row)
        self.columns.append(column)
        self.values.append(value)
        self.edits.append(self.next_edit(replaces))
        self.replaces.append(replaces)
        return len(self.rows) - 1

    def next_edit(self, latest: int) -> int:
        return 0 if latest == NO_ENTRY else self.edits[latest] + 1

    def value_at(self, latest: int, edit: int) -> float | None:
        """What was said at an earlier edit of the cell whose latest entry is given; None for a skip."""
        while self.edits[latest] > edit:
            latest = self.replaces[latest]
        value = self.values[latest]
        return None if math.isnan(value) else value

    def cells(self) -> Cells:
        replaced = np.array(self.replaces)
        current = np.ones(len(replaced), bool)
        current[replaced[replaced != NO_ENTRY]] = False
        return Cells(
            np.array(self.rows)[current], np.array(self.columns)[current], np.array(self.values)[current]
        )
