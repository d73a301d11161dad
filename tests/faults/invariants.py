"""What must hold after any fault, on real processes and in the simulation alike."""

from collections import Counter
from typing import NamedTuple

from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_moderation.service import MODERATION
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.ledger import NO_ENTRY

SERVICES = (INGEST, MODERATION, SCHEDULER, MODELER)


class Answer(NamedTuple):
    participant: str
    task: str
    value: float | None


def counted_answers(study):
    """Every entry of the ledger that replies to a task, with those that later ones replaced."""
    if study.rules.kind == "panel":
        latest = [(task.participant, task.id, task.entry) for task in study.panel.tasks.values()]
    else:
        people = [each for each in study.participants.values() if not each.imported]
        latest = [(each.id, name, entry) for each in people for name, entry in each.entries.items()]
    ledger, counted = study.ledger, Counter()
    for participant, name, entry in latest:
        while entry != NO_ENTRY:
            counted[Answer(participant, f"{name}.{ledger.edit(entry)}", ledger.value(entry))] += 1
            entry = ledger.earlier(entry)
    return counted


def assert_counted_once(study, acknowledged, in_doubt=()):
    """An answer is in doubt if its sender heard neither yes nor no."""
    counted, acknowledged = counted_answers(study), Counter(set(acknowledged))
    assert not acknowledged - counted, f"lost: {acknowledged - counted}"
    surplus = counted - acknowledged - Counter(set(in_doubt))
    assert not surplus, f"counted twice, or counted though refused: {surplus}"
