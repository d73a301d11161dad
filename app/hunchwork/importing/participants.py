"""Turns a wide table into the events of a survey: each row is a participant."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from hunchwork.settings import DEFAULT_DATA, Storage
from hunchwork.storage import open_sealer
from hunchwork_shared.authors import Author, digest, now_ms
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Conflict, Invalid, NotFound
from hunchwork_shared.events import OWNER, Event
from hunchwork_shared.replica import RECORDS_PER_APPEND, Replica
from hunchwork_shared.sealing import Sealer
from hunchwork_shared.study import Study
from hunchwork_shared.tables.wide import WideTable

OUTCOME = -1
# Starts an imported participant's id, and no random one. It is all that shows of them after an erasure.
IMPORTED = "pi"
# This many different rows in the same order are no coincidence. They are sought among a table's first.
COPIED_ROWS, ROWS_COMPARED = 10, 100


class Row(NamedTuple):
    """One row's numbers by column index, or OUTCOME."""

    kept: dict[int, float]
    refused: dict[int, float]


def open_id_sealer(storage: Storage) -> Sealer:
    """A deployment on Kafka may have no secret. The importer's own data folder then keeps one."""
    folder = storage.data or DEFAULT_DATA
    try:
        if not storage.secret:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return open_sealer(replace(storage, kafka=None))
    except OSError as error:
        raise Invalid(
            f"Imported people's ids are made with a secret, and none can be kept in {folder}: "
            f"{error.strerror}. Set HUNCHWORK_SECRET. Nothing was imported."
        ) from None


async def import_participants(
    replica: Replica, draft: Study, definition: list[Event], table: WideTable, sealer: Sealer, add: bool
) -> None:
    """`draft` is the study as it will be once the `definition` is recorded."""
    earlier = {each for each in (*draft.participants, *draft.erased) if each.startswith(IMPORTED)}
    ids = list(_participant_ids(table, draft.id, sealer, earlier))
    absent, new = earlier - {*ids}, {*ids} - earlier
    if absent and new and not add:
        raise Conflict(
            f"{len(absent):,} rows that the study imported earlier are not in this table. If this is an "
            "edited copy, its people would count twice, or return after erasure. If it is the same table, "
            "add the secret that it was imported with to HUNCHWORK_SECRET. If these are other people, give "
            "--add. Nothing was imported."
        )
    new_rows = (row for each, row in zip(ids, _rows(table), strict=True) if each in new)
    if absent and new and _are_copies(new_rows, table, draft, absent):
        raise Conflict(
            "Rows of this table repeat, in order, people whom the study imported earlier, and would count "
            "twice. If it is the same table, add the secret that it was imported with to HUNCHWORK_SECRET. "
            "Otherwise leave out the rows that were imported. Nothing was imported."
        )
    await replica.append(definition)
    events = _events(replica.studies.get(draft.id), table, ids, replica)
    while chunk := list(islice(events, RECORDS_PER_APPEND)):
        await replica.append(chunk)


def _participant_ids(table: WideTable, study_id: str, sealer: Sealer, earlier: set[str]) -> Iterator[str]:
    """Named by the row's place and content, so an import that is repeated or resumed adds nobody twice.

    The name is keyed by a secret, because it outlives an erasure and a short row could be guessed from a
    bare digest. A stored log may know the row under an older secret, or by that digest.
    """
    names = {OUTCOME: ""} | {at: name.casefold() for at, name in enumerate(table.columns)}
    for number, row in enumerate(_rows(table)):
        cells = sorted([(names[at], value) for at, value in (row.kept | row.refused).items()])
        bare = digest(encode([study_id, number, cells]))
        ids = [IMPORTED + each[:16] for each in (*sealer.lookups(study_id, "import", bare), bare)]
        yield next((each for each in ids if each in earlier), ids[0])


def _are_copies(rows: Iterator[Row], table: WideTable, study: Study, people: set[str]) -> bool:
    """Under another secret no id is known again, so only content can show that rows are these people."""
    names = {OUTCOME: ""} | {at: question.id for at, question in enumerate(table.questions)}
    offered = ({names[at]: value for at, value in row.kept.items()} for row in islice(rows, ROWS_COMPARED))
    held = (
        {"": study.labels.get(each.id)} | {key: study.ledger.value(at) for key, at in each.entries.items()}
        for each in study.participants.values()
        if each.id in people
    )
    return not {*_runs(offered)}.isdisjoint(_runs(held))


def _runs(rows: Iterable[Mapping[str, float | None]]) -> Iterator[tuple[int, ...]]:
    """Every run of COPIED_ROWS different rows, each row as its hash."""
    hashes = [hash(frozenset(cell for cell in row.items() if cell[1] is not None)) for row in rows]
    runs = (tuple(hashes[start : start + COPIED_ROWS]) for start in range(len(hashes)))
    return (run for run in runs if len({*run}) == COPIED_ROWS)


def _events(study: Study, table: WideTable, ids: list[str], replica: Replica) -> Iterator[Event]:
    time_ms = now_ms()
    for question in table.questions:
        if question.id not in study.columns:
            yield Author(study.id, OWNER, time_ms).defines_question(0, question, "import")
    for participant_id, row in zip(ids, _rows(table), strict=True):
        events = _row_events(Author(study.id, participant_id, time_ms), row, table)
        if participant_id in study.participants:
            yield from (event for event in events if _is_missing(replica, event))
        elif participant_id not in study.erased:
            yield from events


def _row_events(author: Author, row: Row, table: WideTable) -> Iterator[Event]:
    yield author.joins("import", consent=None)
    for at, value in row.kept.items():
        yield author.reports(0, value) if at == OUTCOME else author.replies(table.questions[at].id, 0, value)
    for at, value in row.refused.items():
        yield author.is_refused(None if at == OUTCOME else table.questions[at].id, value)


def _is_missing(replica: Replica, event: Event) -> bool:
    try:
        return replica.studies.admits(event)
    except NotFound:
        return True  # its question is among the events still to be appended


def _rows(table: WideTable) -> Iterator[Row]:
    refused: dict[int, dict[int, float]] = defaultdict(dict)
    for cell in table.set_aside:
        if cell.number is not None:
            refused[cell.row - 1][OUTCOME if cell.column is None else cell.column] = cell.number
    for index, (outcome, values) in enumerate(zip(table.outcomes.tolist(), table.values, strict=True)):
        (filled,) = (~np.isnan(values)).nonzero()
        kept = {} if math.isnan(outcome) else {OUTCOME: outcome}
        kept.update(zip(filled.tolist(), values[filled].tolist(), strict=True))
        yield Row(kept, refused.get(index, {}))
