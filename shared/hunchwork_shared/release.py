"""Which of a survey's data the public figures may reflect.

If a figure moved with each answer, watching it would show that answer. So changes are held back until
five people have made some, and then only the questions that five people have replied to move on.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field

FEWEST_PEOPLE = 5


def coarse_digits(spread: float) -> int:
    """The decimal places at which 3 to 30 steps span the spread, so that a figure is nobody's own value."""
    return -math.floor(math.log10(max(spread, 1e-12) / 3))


@dataclass(slots=True)
class Release:
    # By column: the ledger entries below this index are released.
    until: dict[int, int] = field(default_factory=dict)
    labels: dict[str, float] = field(default_factory=dict)
    # The length of the ledger when each label was released. An imported one has none.
    labelled_at: dict[str, int] = field(default_factory=dict)
    # Rises whenever the released data changes.
    number: int = 0
    _people: set[str] = field(default_factory=set)
    _people_by_column: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    _held_labels: dict[str, float] = field(default_factory=dict)
    _ripe_columns: set[int] = field(default_factory=set)

    def hold_answer(self, participant: str, column: int, entries: int) -> None:
        people = self._people_by_column[column]
        people.add(participant)
        if len(people) >= FEWEST_PEOPLE:
            self._ripe_columns.add(column)
        self._note(participant, entries)

    def hold_label(self, participant: str, value: float, entries: int) -> None:
        self._held_labels[participant] = value
        self._note(participant, entries)

    def pass_answer(self, column: int, entries: int) -> None:
        """For imported data, which arrives in bulk and from nobody who could be watched."""
        self.until[column] = entries
        self._people_by_column[column].clear()
        self._ripe_columns.discard(column)
        self.number += 1

    def pass_label(self, participant: str, value: float) -> None:
        self.labels[participant] = value
        self.number += 1

    def drop_label(self, participant: str) -> None:
        self.labels.pop(participant, None)
        self.labelled_at.pop(participant, None)
        self._held_labels.pop(participant, None)
        self.number += 1

    def _note(self, participant: str, entries: int) -> None:
        self._people.add(participant)
        if len(self._people) < FEWEST_PEOPLE:
            return
        has_labels = len(self._held_labels) >= FEWEST_PEOPLE
        if not (has_labels or self._ripe_columns):
            return
        while self._ripe_columns:
            self.pass_answer(self._ripe_columns.pop(), entries)
        if has_labels:
            self.labels |= self._held_labels
            for each in self._held_labels:
                self.labelled_at.setdefault(each, entries)
            self._held_labels.clear()
        self._people.clear()
        self.number += 1
