"""Who can be given work, and the lottery that says whose turn it is.

Every slot ranks the members by a hash of the two, and waits for the first who may fill it. So being
quick wins no extra slots, and skipping one passes it down its ranking without bringing another.
"""

import math
from functools import lru_cache

from hunchwork_shared.authors import digest
from hunchwork_shared.events import TaskKind
from hunchwork_shared.panel import Member, Row
from hunchwork_shared.panel_settings import SMALLEST_GROUP
from hunchwork_shared.study import Study

# An exactly equal share stalls most small panels, because not everyone may do every task.
SHARE_CAP = 1.5
# After passing on this many requests of one kind, a member is not asked for more.
MOST_DECLINES = 3
_PRIME = 2**61 - 1


@lru_cache(maxsize=2**17)
def _key(name: str) -> int:
    return int(digest(name)[:15], 16) + 1


def ticket(slot: str, member: Member) -> float:
    """Uniform from 0 to 1, and always the same for one slot and member."""
    return pow(_key(slot) + _key(member.id), 5, _PRIME) / _PRIME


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

    def strangers_to(self, row: Row) -> list[Member]:
        """Those who neither proposed the example nor saw its evidence."""
        involved = {self._study.panel.author_of(row.example.id), *row.voters()}
        return [member for member in self.members if member.id not in involved]
