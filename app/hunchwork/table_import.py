"""Turns a wide table into the events of a survey: each row is a participant."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from hunchwork_shared.authors import Author, digest, now_ms
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Conflict, Invalid, NotFound
from hunchwork_shared.events import OWNER, Event
from hunchwork_shared.fold.members import require_open
from hunchwork_shared.replica import RECORDS_PER_APPEND, Replica
from hunchwork_shared.study import Study
from hunchwork_shared.study_file import MAX_QUESTIONS
from hunchwork_shared.tables.wide import WideTable, read_wide

OUTCOME = -1
# Starts an imported participant's id, and no random one. It is all that shows of them after an erasure.
IMPORTED = "pi"


@dataclass
class Row:
    """One row's numbers by column index, or OUTCOME."""

    kept: dict[int, float]
    refused: dict[int, float] = field(default_factory=dict)


def read_for_study(
    path: Path, study: Study, outcome_column: str | None, codebook: Path | None, sheet: str | None = None
) -> WideTable:
    require_open(study)
    outcome = study.rules.outcome
    names = outcome_column or [outcome.name, *outcome.aliases, study.id]
    known = [column.question for column in study.columns.values()]
    table = read_wide(path, names, codebook, known, outcome_bounds=(outcome.min, outcome.max), sheet=sheet)
    for row in np.flatnonzero(~np.isnan(table.outcomes)).tolist():
        try:
            outcome.check(float(table.outcomes[row]))
        except Invalid as error:
            raise Invalid(f"{path}, data row {row + 1}: {error} Nothing was imported.") from None
    for name, question in zip(table.columns, table.questions, strict=True):
        if question.retired:
            raise Conflict(f"{path}: the column {name!r} is a retired question. Nothing was imported.")
    if len({*study.columns, *(question.id for question in table.questions)}) > MAX_QUESTIONS:
        raise Invalid(f"{path}: a study holds up to {MAX_QUESTIONS:,} questions. Nothing was imported.")
    return table


def _participant_ids(table: WideTable, study_id: str) -> list[str]:
    """Named by the row's place and content, so an import that is repeated or resumed adds nobody twice."""
    ids = []
    for number, row in enumerate(_rows(table)):
        cells = sorted(
            ("" if at == OUTCOME else table.columns[at].casefold(), value)
            for at, value in (row.kept | row.refused).items()
        )
        ids.append(IMPORTED + digest(encode([study_id, number, cells]))[:16])
    return ids


def _refuse_second_table(study: Study, ids: list[str]) -> None:
    earlier = {each for each in (*study.participants, *study.erased) if each.startswith(IMPORTED)}
    if earlier - {*ids} and {*ids} - earlier:
        raise Conflict(
            f"{len(earlier - {*ids}):,} rows that the study imported earlier are not in this table. If "
            "this is an edited copy, its people would count twice, or return after erasure. If these are "
            "other people, give --add. Nothing was imported."
        )


async def import_participants(
    replica: Replica, draft: Study, definition: list[Event], table: WideTable, add: bool
) -> None:
    """`draft` is the study as it will be once the `definition` is recorded."""
    ids = _participant_ids(table, draft.id)
    if not add:
        _refuse_second_table(draft, ids)
    await replica.append(definition)
    events = _events(replica.studies.get(draft.id), table, ids, replica)
    while chunk := list(islice(events, RECORDS_PER_APPEND)):
        await replica.append(chunk)


def _events(study: Study, table: WideTable, ids: list[str], replica: Replica) -> Iterator[Event]:
    time_ms = now_ms()
    for question in table.questions:
        if question.id not in study.columns:
            yield Author(study.id, OWNER, time_ms).defines_question(0, question, "import")
    for participant_id, row in zip(ids, _rows(table), strict=True):
        events = _row_events(Author(study.id, participant_id, time_ms), row, table)
        if participant_id in study.erased:
            continue
        if participant_id in study.participants:
            yield from (event for event in events if _is_missing(replica, event))
        else:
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
    refused: dict[int, dict[int, float]] = {}
    for cell in table.set_aside:
        if cell.number is not None:
            refused.setdefault(cell.row - 1, {})[OUTCOME if cell.column is None else cell.column] = (
                cell.number
            )
    for index, (outcome, values) in enumerate(zip(table.outcomes.tolist(), table.values, strict=True)):
        filled = np.flatnonzero(~np.isnan(values))
        kept = {} if math.isnan(outcome) else {OUTCOME: outcome}
        yield Row(
            kept | dict(zip(filled.tolist(), values[filled].tolist(), strict=True)), refused.get(index, {})
        )
