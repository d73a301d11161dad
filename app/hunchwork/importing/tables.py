"""Imports a wide table into a study of either kind. All of it is checked before anything is recorded."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hunchwork.importing.examples import FOR_VOTERS, TEXT_COLUMNS, example_events
from hunchwork.importing.participants import import_participants, open_id_sealer
from hunchwork.settings import Storage
from hunchwork.storage import open_replica
from hunchwork.studies import find_study
from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.fold.members import require_open
from hunchwork_shared.study import Study
from hunchwork_shared.study_file import MAX_QUESTIONS
from hunchwork_shared.tables.wide import WideTable, read_wide
from hunchwork_shared.tables.words import key
from hunchwork_shared.text import some_of


class TableFile(NamedTuple):
    """A file, and how to read it. Without an `outcome`, that column has one of the outcome's names."""

    path: Path
    outcome: str | None = None
    codebook: Path | None = None
    sheet: str | None = None


# `asyncio.run` may take the repr of its result, which here would spell out the study.
@dataclass(frozen=True, repr=False)
class Imported:
    study: Study
    table: WideTable
    new_rows: int


async def import_table(file: TableFile, study_name: str | None, add: bool, storage: Storage) -> Imported:
    async with open_replica(storage) as replica:
        draft, definition = find_study(replica, study_name)
        table, rows_before = read_for_study(file, draft), _row_count(draft)
        if draft.rules.kind == "panel":
            await replica.append([*definition, *example_events(file.path, draft, table)])
        else:
            await import_participants(replica, draft, definition, table, open_id_sealer(storage), add)
        study = replica.studies.get(draft.id)
    return Imported(study, table, _row_count(study) - rows_before)


def read_for_study(file: TableFile, study: Study) -> WideTable:
    require_open(study)
    path, outcome, is_panel = file.path, study.rules.outcome, study.rules.kind == "panel"
    table = read_wide(
        path,
        file.outcome or [outcome.name, *outcome.aliases, study.id],
        file.codebook,
        [column.question for column in study.columns.values()],
        outcome_bounds=(outcome.min, outcome.max),
        sheet=file.sheet,
        not_questions=TEXT_COLUMNS if is_panel else (),
    )
    if is_panel and (unused := [each.name for each in table.grid.columns if key(each.name) in FOR_VOTERS]):
        table.notes.append(f"Left out, since nobody votes on an imported example: {some_of(unused)}.")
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


def _row_count(study: Study) -> int:
    return len(study.panel.rows if study.rules.kind == "panel" else study.participants)
