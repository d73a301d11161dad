"""A panel's tasks in columns, so that a count over all of them is not a loop."""

from array import array
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.ledger import NO_ENTRY

# "passed" is a skip, a "don't know", a declined request, or a proposal that was rejected.
TaskStatus = Literal["held", "done", "passed", "expired", "withdrawn", "excluded"]
NO_SOURCE = -1
_FLAGS = {status: 1 << place for place, status in enumerate(get_args(TaskStatus))}


class Tasks(NamedTuple):
    """Parallel arrays, in the order of assignment. A vote has NO_COLUMN."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    # Each holder's `Participant.row`.
    people: NDArray[np.int32]
    entries: NDArray[np.int32]
    sources: NDArray[np.int32]
    flags: NDArray[np.uint8]

    def having(self, *statuses: TaskStatus) -> NDArray[np.bool_]:
        return np.asarray(self.flags & sum(_FLAGS[status] for status in statuses) != 0)


class TaskTable:
    """One line for each task about an example. The line of an erased task stays, and has no status."""

    def __init__(self) -> None:
        self._rows, self._columns, self._people = array("i"), array("i"), array("i")
        self._entries, self._sources, self._flags = array("i"), array("i"), array("B")
        # The number of each source that has been cited.
        self.sources: dict[str, int] = {}

    def add(self, row: int, column: int, person: int) -> int:
        self._rows.append(row)
        self._columns.append(column)
        self._people.append(person)
        self._entries.append(NO_ENTRY)
        self._sources.append(NO_SOURCE)
        self._flags.append(_FLAGS["held"])
        return len(self._rows) - 1

    def update(self, line: int, status: TaskStatus, entry: int, source: str | None) -> None:
        self._flags[line], self._entries[line] = _FLAGS[status], entry
        self._sources[line] = self.sources.setdefault(source, len(self.sources)) if source else NO_SOURCE

    def erase(self, line: int) -> None:
        self._flags[line], self._entries[line], self._sources[line] = 0, NO_ENTRY, NO_SOURCE

    def copy(self) -> Tasks:
        columns = self._rows, self._columns, self._people, self._entries, self._sources, self._flags
        return Tasks._make(map(np.array, columns))
