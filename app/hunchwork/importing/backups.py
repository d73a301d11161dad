"""Imports a backup into a log, which may hold none of the study yet, part of it, or more than the backup.

The two are compared event by event and in order, never by id: a retry, or a refused event and the one that
then counted, share an id.
"""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

import msgspec

from hunchwork.log_readers import open_stored
from hunchwork.settings import Storage
from hunchwork.storage import open_log, open_sealer
from hunchwork_shared import events
from hunchwork_shared.authors import Author, now_ms
from hunchwork_shared.codec import decode, encode
from hunchwork_shared.errors import Conflict, HunchworkError, Invalid, Unavailable
from hunchwork_shared.events import DEPLOYMENT, OWNER, Event
from hunchwork_shared.fold import Studies
from hunchwork_shared.history import RESTORE_MARKS, History, NoSuchStudy, find_history
from hunchwork_shared.history.faults import fault_of
from hunchwork_shared.history.readers import FileReader
from hunchwork_shared.logs import Log, partition_of
from hunchwork_shared.replica import RECORDS_PER_APPEND
from hunchwork_shared.rules import StudyId
from hunchwork_shared.study import Study
from hunchwork_shared.text import tidy

LISTED_LINES = 10
APPEND_TIMEOUT_S = 60
# What a destination may have added by itself without parting ways with the backup.
_ASIDES = (
    *(events.CredentialIssued, events.CredentialRevoked, events.StudyFileServed),
    *(events.ModelFitted, events.ParticipantErased),
)
# That an erased person's bytes have left one log says nothing about another.
_LOCAL = RESTORE_MARKS | {events.ErasureCompleted}


@dataclass
class Backup:
    history: History
    study: Study
    # Why each event that was refused in the original log was, by line.
    refused: dict[int, str] = field(default_factory=dict)


def is_log(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".jsonl" or file.read(100).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")


def read_backup(path: Path, study_id: str | None) -> Backup:
    """Check all of it before the destination is so much as opened."""
    reader = FileReader(path)
    if listed := list(islice(_faults(reader), LISTED_LINES)):
        raise Invalid("\n  ".join([f"{path} is not a sound log. Nothing was imported.", *listed]))
    history, studies, refused = find_history(reader, study_id), Studies(), {}
    for line, event in history.events():
        if type(event) not in RESTORE_MARKS and not studies.fold(event, line):
            try:
                studies.admits(event)
            except HunchworkError as error:
                refused[line] = str(error)
    return Backup(history, studies.get(history.study_id), refused)


def _faults(reader: FileReader) -> Iterator[str]:
    known = {DEPLOYMENT}
    for line, record in chain.from_iterable(reader.read(None)):
        event = decode(record)
        if not isinstance(event, Event):
            if fault := fault_of(record):
                yield f"line {line:,}: {fault}"
        elif event.study not in known:
            known.add(event.study)
            begins = isinstance(event, events.StudyDefined) and event.revision == 0
            if not (begins or isinstance(event, events.StudyDeleted)):
                yield f"line {line:,}: no earlier line defines its study, {event.study[:40]!r}."
            try:
                msgspec.convert(event.study, StudyId)
            except msgspec.ValidationError:
                yield f"line {line:,}: {event.study[:40]!r} cannot be the id of a study."


def warnings_about(backup: Backup, storage: Storage) -> Iterator[str]:
    if backup.refused:
        yield f"Events that are kept, but do not count: {len(backup.refused):,}."
        yield from (
            f"  line {line:,}: {tidy(why)}" for line, why in islice(backup.refused.items(), LISTED_LINES)
        )
    if not backup.study.credentials:
        yield "This log holds no links, so nobody can sign in yet. `hunchwork login` makes one for the owner."
    sealed = [each.sealed for each in backup.study.contacts.values() if each.sealed]
    sealer = open_sealer(storage)
    if locked := sum(not (sealer.has_secret and sealer.open(each)) for each in sealed):
        yield (
            f"Contact details that this deployment's secret does not open: {locked:,}. Links work without "
            "them; reminders, chats and recruitment ids do not. Add the old secret to HUNCHWORK_SECRET. "
            "A data folder keeps its own in the file named secret."
        )


async def restore(backup: History, storage: Storage) -> int:
    """Add what the destination lacks, and say how many events that was."""
    async with open_log(storage) as log:
        with open_stored(storage) as reader:
            try:
                there = find_history(reader, backup.study_id)
            except NoSuchStudy:
                return await _append(log, backup.study_id, _portable(backup), is_new=True)
            erased = there.erased | backup.erased
            missing = _missing(replace(backup, erased=erased), replace(there, erased=erased))
            was_cut_off = _is_restoring(there)
        first = list(islice(missing, 1))
        return await _append(log, backup.study_id, chain(first, missing)) if first or was_cut_off else 0


def _portable(history: History) -> Iterator[Event]:
    return (event for _, event in history.events() if type(event) not in _LOCAL)


def _missing(backup: History, there: History) -> Iterator[Event]:
    """The end of the backup, after all that the destination has of it."""
    wanted, held = _portable(backup), _portable(there)
    if next(wanted) != next(held):
        raise Conflict(
            f"The log holds a different study with the id '{backup.study_id}'. Nothing was imported."
        )
    next_wanted, has_moved_on = next(wanted, None), False
    for event in held:
        if next_wanted is None:
            break
        if event == next_wanted:
            next_wanted = next(wanted, None)
        elif not isinstance(event, _ASIDES):
            has_moved_on = True
    if next_wanted and has_moved_on:
        raise Conflict(
            f"The study '{backup.study_id}' has gone on both here and where the backup was made, and the two "
            "cannot be joined. Import it into another data folder or topic. Nothing was imported."
        )
    return chain([next_wanted] if next_wanted else [], wanted)


def _is_restoring(there: History) -> bool:
    marks = [type(each) for _, each in there.skim(b"restore_") if type(each) in RESTORE_MARKS]
    return marks[-1:] == [events.RestoreStarted]


async def _append(log: Log, study_id: str, missing: Iterator[Event], is_new: bool = False) -> int:
    owner = Author(study_id, OWNER, now_ms())
    definition = [next(missing)] if is_new else []
    started = events.RestoreStarted(**owner.envelope(f"restore:{owner.time_ms}"))
    finished = events.RestoreFinished(**owner.envelope(f"restored:{owner.time_ms}"))
    records, added = map(encode, chain(definition, [started], missing, [finished])), 0
    while chunk := list(islice(records, RECORDS_PER_APPEND)):
        try:
            await asyncio.wait_for(log.append(partition_of(study_id, log), chunk), APPEND_TIMEOUT_S)
        except (TimeoutError, Unavailable) as error:
            cause = str(error) or "The log did not answer in time."
            raise Unavailable(f"{cause} Import the backup again to go on from here.") from error
        added += len(chunk)
    return added - len([started, finished])
