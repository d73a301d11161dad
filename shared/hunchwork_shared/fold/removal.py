"""Taking people out: exclusion, which the owner can undo, and erasure, which nobody can."""

from typing import get_args

from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import (
    Channel,
    ErasureCompleted,
    ParticipantErased,
    ParticipantsExcluded,
    is_role,
)
from hunchwork_shared.fold.members import forget_lookup
from hunchwork_shared.study import Study


def admits_exclusion(study: Study, event: ParticipantsExcluded) -> bool:
    if event.number == len(study.exclusions):
        return True
    if event in study.exclusions:
        return False
    raise Conflict("Someone else changed the exclusions at the same moment. Try again.")


def exclude(study: Study, event: ParticipantsExcluded) -> None:
    study.exclusions.append(event)
    people = {each for each in event.participants if each in study.participants}
    study.excluded = study.excluded | people if event.excluded else study.excluded - people
    study.release.number += 1
    # In a panel their answers and open votes stop counting, so that others are asked instead.
    moves = {"done": "excluded", "held": "withdrawn"} if event.excluded else {"excluded": "done"}
    for task in study.panel.tasks.values():
        is_moved = task.participant in people and (task.example or task.status == "held")
        if is_moved and task.status in moves:
            study.panel.move(task, moves[task.status])  # type: ignore[arg-type]


def admits_erasure(study: Study, event: ParticipantErased) -> bool:
    """It counts without the participant, whose own events are about to leave the log."""
    if is_role(event.participant):
        raise Invalid("Only a participant can be erased.")
    return event.participant not in study.erased


def erase(study: Study, event: ParticipantErased) -> None:
    """Leave the state as it would be had their events never been folded."""
    gone = event.participant
    study.erased[gone] = False
    if participant := study.participants.pop(gone, None):
        for entry in participant.entries.values():
            study.ledger.erase(entry)
        if study.rules.kind == "survey":
            study.labels.pop(gone, None)
        study.release.drop_label(gone)
        study.excluded.discard(gone)
        study.roster.remove(participant)
        _erase_tasks(study, gone)
        _erase_details(study, gone)


def _erase_tasks(study: Study, gone: str) -> None:
    panel = study.panel
    for task in [task for task in panel.tasks.values() if task.participant == gone]:
        study.ledger.erase(task.entry)
        panel.remove(task)
    panel.members.pop(gone, None)


def _erase_details(study: Study, gone: str) -> None:
    study.refused = {key: each for key, each in study.refused.items() if each.participant != gone}
    study.proposals = {key: each for key, each in study.proposals.items() if each.actor != gone}
    study.waiting = {key: each for key, each in study.waiting.items() if each.actor != gone}
    study.chats = {key: each for key, each in study.chats.items() if each.actor != gone}
    for key in [key for key, each in study.credentials.items() if each and each.actor == gone]:
        del study.credentials[key]
    for channel in get_args(Channel):
        if contact := study.contacts.pop((gone, channel), None):
            forget_lookup(study, contact)
    study.preferences.pop(gone, None)
    study.reminders.pop(gone, None)


def admits_completion(study: Study, event: ErasureCompleted) -> bool:
    return study.erased.get(event.participant or "") is False


def complete(study: Study, event: ErasureCompleted) -> None:
    study.erased[event.participant or ""] = True
