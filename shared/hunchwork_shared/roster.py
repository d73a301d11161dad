"""Lists of a study's participants that spare an owner's page a walk through all of them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hunchwork_shared.study import Participant

_ROW, _JOINED = attrgetter("row"), attrgetter("joined_ms")


@dataclass(slots=True)
class Roster:
    # In the order of their rows: all of them, and the agents and simulated ones.
    everyone: list[Participant] = field(default_factory=list)
    automated: list[Participant] = field(default_factory=list)
    # Those who were not imported, by the time that they joined. Gateways' clocks differ.
    arrivals: list[Participant] = field(default_factory=list)
    # The ids of those who have a recruitment id.
    recruited: list[str] = field(default_factory=list)
    # How many last agreed to each revision of the rules.
    consents: Counter[int | None] = field(default_factory=Counter)
    # Impossible values, and rejected proposals, by participant.
    refusals: Counter[str] = field(default_factory=Counter)
    rejections: Counter[str] = field(default_factory=Counter)

    def add(self, person: Participant) -> None:
        self.everyone.append(person)
        self.consents[person.consent] += 1
        if person.is_automated:
            self.automated.append(person)
        if not person.imported:
            insort(self.arrivals, person, key=_JOINED)

    def remove(self, person: Participant) -> None:
        del self.everyone[bisect_left(self.everyone, person.row, key=_ROW)]
        self.consents[person.consent] -= 1
        if person.is_automated:
            del self.automated[bisect_left(self.automated, person.row, key=_ROW)]
        if not person.imported:
            del self.arrivals[self.arrivals.index(person, self.arrived_around(person.joined_ms, 0).start)]
        if person.id in self.recruited:
            self.recruited.remove(person.id)
        del self.refusals[person.id], self.rejections[person.id]

    def arrived_around(self, time_ms: int, reach_ms: int) -> range:
        """Their places in `arrivals`."""
        first = bisect_left(self.arrivals, time_ms - reach_ms, key=_JOINED)
        return range(first, bisect_right(self.arrivals, time_ms + reach_ms, first, key=_JOINED))
