"""Who is owed a reminder: whoever asked, has had none for a day, and has something new to do."""

import asyncio
import heapq
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator

from hunchwork_gateway.reminders.by_email import DAY_MS
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Study

# Someone who is there will have dealt with it by then.
GRACE_MS = 10 * 60_000
PEOPLE_AT_A_TIME = 1_000

# Given a participant and a time: when the first thing that came for them since then will have waited enough.
News = Callable[[str, int], int | None]


class Agenda:
    """When each person of one study is due by one channel. It is drawn up again only when there is news."""

    def __init__(self, channel: str) -> None:
        self._channel = channel
        self._edition: object = None
        self._news: News = lambda person, since_ms: None
        self._heap: list[tuple[int, str]] = []

    async def update(self, study: Study, routing: Routing | None) -> None:
        # A survey's news comes from what is audited, or from a larger crowd, in which each is asked more.
        most = routing.most_per_person if routing else None
        edition = study.position if study.rules.kind == "panel" else (study.audit[-1].id, most)
        if edition == self._edition:
            return
        self._edition, self._heap = edition, []
        self._news = _new_tasks(study) if study.rules.kind == "panel" else _new_questions(study)
        for number, person in enumerate(list(study.preferences), 1):
            self._schedule(self._due_ms(study, person), person)
            if number % PEOPLE_AT_A_TIME == 0:
                await asyncio.sleep(0)

    def has_due(self, now_ms: int) -> bool:
        return bool(self._heap) and self._heap[0][0] <= now_ms

    def due(self, study: Study, now_ms: int) -> Iterator[str]:
        """Someone leaves the agenda only when the next is asked for, so a round that fails loses nobody."""
        while self.has_due(now_ms):
            person = self._heap[0][1]
            due_ms = self._due_ms(study, person)
            if due_ms is not None and due_ms <= now_ms:
                yield person
                due_ms = None
            heapq.heappop(self._heap)
            self._schedule(due_ms, person)

    def _schedule(self, due_ms: int | None, person: str) -> None:
        if due_ms is not None:
            heapq.heappush(self._heap, (due_ms, person))

    def _due_ms(self, study: Study, person: str) -> int | None:
        wish, last = study.preferences.get(person), study.reminders.get(person)
        is_running = study.status == "open" and not study.panel.ending
        if not (is_running and wish and wish.reminders == self._channel) or person in study.excluded:
            return None
        ripe_ms = self._news(person, max(wish.time_ms, last.time_ms if last else 0))
        return max(ripe_ms, last.time_ms + DAY_MS) if ripe_ms and last else ripe_ms


def _new_questions(study: Study) -> News:
    columns = sorted(study.open_columns(), key=lambda column: column.added_ms)
    added_ms = [column.added_ms for column in columns]

    def news(person: str, since_ms: int) -> int | None:
        seen = study.participants[person].entries
        for place in range(bisect(added_ms, since_ms), len(columns)):
            if columns[place].question.id not in seen:
                return added_ms[place] + GRACE_MS
        return None

    return news


def _new_tasks(study: Study) -> News:
    """A task that has expired counts too, since its member is given no other until they come back."""
    life_ms = int(study.rules.panel.task_minutes * 60_000)
    assigned_ms = defaultdict(list)
    for task in study.panel.tasks.values():
        if task.status == "held" or (task.status == "expired" and study.panel.members[task.participant].away):
            assigned_ms[task.participant].append(task.expires_ms - life_ms)

    def news(person: str, since_ms: int) -> int | None:
        first_ms = min((each for each in assigned_ms.get(person, ()) if each > since_ms), default=None)
        return None if first_ms is None else first_ms + min(GRACE_MS, life_ms // 2)

    return news
