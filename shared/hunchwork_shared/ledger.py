"""Every answer and skip of a study, in columns, so that a matrix is a copy and not a loop."""

import math
from array import array
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.errors import Conflict, NotFound

NO_ENTRY = -1
# The column of an entry that is not a cell: a vote on a label, or a declined request.
NO_COLUMN = -1

T = TypeVar("T", bound=np.generic)


class Cells(NamedTuple):
    """Parallel arrays with each participant's latest word on each cell. NaN is a skip."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    values: NDArray[np.float64]


def by_column(items: NDArray[T], columns: NDArray[np.int32], width: int) -> list[NDArray[T]]:
    """The items of each column, in their order."""
    # NumPy sorts 16-bit integers in linear time.
    order = np.argsort(columns.astype(np.min_scalar_type(width)), kind="stable")
    return np.split(items[order], np.cumsum(np.bincount(columns, minlength=width)))[:width]


class Ledger:
    """Entries are only added. A changed answer points back at the entry that it replaces."""

    def __init__(self) -> None:
        self.rows = array("i")
        self.columns = array("i")
        self.values = array("d")
        self._replaces = array("i")
        self._edits = array("i")

    def copy(self) -> "Ledger":
        """For a job or another thread to read while the fold goes on."""
        twin = Ledger()
        vars(twin).update({name: numbers[:] for name, numbers in vars(self).items()})
        return twin

    def add(self, row: int, column: int, value: float, replaces: int) -> int:
        entry = len(self.rows)
        self.rows.append(row)
        self.columns.append(column)
        self.values.append(value)
        self._replaces.append(replaces)
        self._edits.append(0 if replaces == NO_ENTRY else self._edits[replaces] + 1)
        return entry

    def edit(self, entry: int) -> int:
        return self._edits[entry]

    def earlier(self, entry: int) -> int:
        return self._replaces[entry]

    def next_edit(self, latest: int) -> int:
        return 0 if latest == NO_ENTRY else self.edit(latest) + 1

    def value(self, entry: int) -> float | None:
        """None for a skip."""
        value = self.values[entry]
        return None if math.isnan(value) else value

    def repeats(self, latest: int, edit: int, value: float | None) -> bool:
        """False for the edit that follows `latest`, and True for an earlier one sent again."""
        next_edit = self.next_edit(latest)
        if edit == next_edit:
            return False
        if not 0 <= edit < next_edit:
            raise NotFound("You have not been given this task.")
        while self.edit(latest) > edit:
            latest = self.earlier(latest)
        if self.value(latest) != value:
            raise Conflict("This task already has another answer. To change it, take a fresh task.")
        return True

    def erase(self, latest: int) -> None:
        """Blank an entry, and every one that it replaced."""
        while latest != NO_ENTRY:
            self.columns[latest], self.values[latest] = NO_COLUMN, math.nan
            latest = self.earlier(latest)

    def answers_to(self, column: int, ever: bool = False) -> list[int]:
        """The entries that hold a current answer in this column, or that `ever` held one."""
        in_column = np.array(self.columns) == column
        wanted = (in_column if ever else self._latest(in_column)) & ~np.isnan(np.array(self.values))
        return list(map(int, np.flatnonzero(wanted)))

    def cells(self, until: NDArray[np.intp] | None = None, without: Sequence[int] = ()) -> Cells:
        """`until` gives, for each column, how many of the ledger's entries to look at."""
        columns = np.array(self.columns)
        seen = columns != NO_COLUMN
        if until is not None and len(until):
            seen &= np.arange(len(columns)) < until[columns]
        kept = self._latest(seen)
        kept[list(without)] = False
        return self.take(np.flatnonzero(kept))

    def take(self, entries: NDArray[np.intp] | slice) -> Cells:
        return Cells(
            np.array(self.rows)[entries], np.array(self.columns)[entries], np.array(self.values)[entries]
        )

    def _latest(self, among: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Those of these entries that none of the others replaces."""
        replaced, latest = np.array(self._replaces)[among], among.copy()
        latest[replaced[replaced != NO_ENTRY]] = False
        return latest
