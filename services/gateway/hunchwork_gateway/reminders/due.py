"""Who is owed a reminder: whoever asked, has had none for a day, and has something new to do."""

from collections.abc import Callable

from hunchwork_gateway.participation import Participation
from hunchwork_gateway.reminders.by_email import DAY_MS
from hunchwork_shared.study import Study

# Someone who is there will have dealt with it by then.
GRACE_MS = 10 * 60_000


def is_due(me: Participation, now_ms: int, has_news: Callable[[Participation, int], bool]) -> bool:
    study, person = me.study, me.participant.id
    last = study.reminders.get(person)
    if me.reminders is None or person in study.excluded or (last and now_ms - last.time_ms < DAY_MS):
        return False
    return has_news(me, max(study.preferences[person].time_ms, last.time_ms if last else 0))


def news_in(study: Study, now_ms: int) -> Callable[[Participation, int], bool]:
    """Tells whether something has come for a participant since a time, and still waits for them."""
    if study.status != "open" or study.panel.ending:
        return lambda me, since_ms: False
    return _new_tasks(study, now_ms) if study.rules.kind == "panel" else _new_questions(study, now_ms)


def _new_questions(study: Study, now_ms: int) -> Callable[[Participation, int], bool]:
    ripe = [column for column in study.open_columns() if column.added_ms <= now_ms - GRACE_MS]

    def has_news(me: Participation, since_ms: int) -> bool:
        seen = me.participant.entries
        if not any(column.added_ms > since_ms and column.question.id not in seen for column in ripe):
            return False
        return study.owes_outcome(me.participant) or me.next_task() is not None

    return has_news


def _new_tasks(study: Study, now_ms: int) -> Callable[[Participation, int], bool]:
    """A task that has expired counts too, since its member is given no other until they come back."""
    life_ms = int(study.rules.panel.task_minutes * 60_000)
    latest: dict[str, int] = {}
    for task in study.panel.tasks.values():
        waits = task.status == "held" or (
            task.status == "expired" and study.panel.members[task.participant].away
        )
        if waits and (assigned_ms := task.expires_ms - life_ms) <= now_ms - min(GRACE_MS, life_ms // 2):
            latest[task.participant] = max(assigned_ms, latest.get(task.participant, 0))
    return lambda me, since_ms: latest.get(me.participant.id, 0) > since_ms
