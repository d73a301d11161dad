"""Who can be given work, and what each of them has had to do with each example and question."""

import math
from collections.abc import Iterable
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.events import TaskKind
from hunchwork_shared.ledger import NO_COLUMN
from hunchwork_shared.panel import Member
from hunchwork_shared.panel_settings import SMALLEST_GROUP
from hunchwork_shared.study import Study
from hunchwork_shared.task_table import Tasks, TaskStatus

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# An exactly equal share stalls most small panels, because not everyone may do every task.
SHARE_CAP = 1.5
# After passing on this many requests of one kind, a member is not asked for more.
MOST_DECLINES = 3
# A member's standing towards a slot, from the first to be asked to the one who never is.
STRANGER, VOTER, BARRED = range(3)


class Crew:
    def __init__(self, study: Study) -> None:
        self._study, panel = study, study.panel
        present = [
            member for member in panel.members.values() if not (member.away or member.id in study.excluded)
        ]
        trusted = [member for member in present if ("participant", member.id) not in panel.pruned]
        self.members = trusted if len(trusted) >= SMALLEST_GROUP else present
        self.has_started = bool(panel.tasks) or len(panel.members) >= study.rules.panel.people
        self.is_whole = len(self.members) >= SMALLEST_GROUP
        self.tasks = panel.task_table.copy()
        self.standings = Standings(study, self.members, self.tasks)

    @property
    def answers_per_cell(self) -> int:
        return self._study.rules.panel.answers_per_cell or (2 if len(self.members) < 10 else 3)

    def people_needed(self, is_stuck: bool) -> int:
        if not self.has_started:
            return self._study.rules.panel.people - len(self._study.panel.members)
        return max(SMALLEST_GROUP - len(self.members), int(is_stuck))

    def willing(self, kind: TaskKind) -> list[Member]:
        if kind in ("vote", "answer"):
            return self.members
        return [member for member in self.members if member.statuses[kind, "passed"] < MOST_DECLINES]

    def cap(self, kind: TaskKind, still_needed: int) -> int:
        """However few people are left, nobody's share is above what it would be in the smallest group."""
        planned = still_needed + sum(member.taken(kind) for member in self._study.panel.members.values())
        return math.ceil(SHARE_CAP * planned / max(SMALLEST_GROUP, len(self.willing(kind))))


class Standings:
    """Each member's standing towards each example and question. A seat is a place in `Crew.members`.

    The last seat, -1, stands for everyone outside the crew, and is barred from everything.
    """

    def __init__(self, study: Study, members: list[Member], tasks: Tasks) -> None:
        panel = study.panel
        self.seats = {member.id: seat for seat, member in enumerate(members)}
        people = [study.participants[each].row for each in self.seats]
        self.seat_of_person: Indices = np.full(study.rows, -1)
        self.seat_of_person[people] = np.arange(len(people))

        def authors(items: Iterable[str]) -> Indices:
            return np.array([self.seats.get(panel.author_of(item) or "", -1) for item in items], np.intp)

        votes = np.flatnonzero((tasks.columns == NO_COLUMN) & tasks.having(*get_args(TaskStatus)))
        voted = np.zeros((len(panel.rows), study.rows), bool)
        voted[tasks.rows[votes], tasks.people[votes]] = True
        self.by_row = np.full((len(panel.rows), len(people) + 1), BARRED, np.uint8)
        self.by_row[:, :-1] = np.where(voted[:, people], VOTER, STRANGER)
        self.by_row[np.arange(len(panel.rows)), authors(panel.rows)] = BARRED
        # The seat of each question's author, and lastly of nobody, for NO_COLUMN.
        self.column_authors = authors([*study.columns, ""])
        # Without the row's voters and the two authors, at most one person would be left.
        self.is_small_group: Mask = len(people) <= voted.sum(axis=1) + 3
