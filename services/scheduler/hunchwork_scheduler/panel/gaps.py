"""The labels and cells that want more people, in the order that they are handed out."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from hunchwork_scheduler.panel.crew import STRANGER, Crew, Indices, Mask, Standings
from hunchwork_scheduler.panel.upkeep import votes_wanted
from hunchwork_shared.ledger import NO_COLUMN
from hunchwork_shared.panel import Row
from hunchwork_shared.study import Column, Study

# An ordinary cell is left blank after this many people did not know.
MOST_DONT_KNOWS = 3


@dataclass(frozen=True)
class Gaps:
    """Parallel arrays of the slots that want `more` people. A label has NO_COLUMN."""

    rows: Indices
    columns: Indices
    more: Indices
    is_empty: Mask
    # Each pair of a gap, or -1, and the seat of someone who has already been asked to fill it.
    asked_gaps: Indices
    asked_seats: Indices


def label_gaps(unlabelled: list[Row], standings: Standings) -> Gaps:
    wanting = [(row, more) for row in unlabelled if (more := votes_wanted(row) - row.rounds[-1].taken) > 0]
    asked = [
        (gap, standings.seats.get(member, -1))
        for gap, (row, _) in enumerate(wanting)
        for member in row.rounds[-1].asked()
    ]
    rows, places = np.array([(row.index, more) for row, more in wanting], np.intp).reshape(-1, 2).T
    columns, is_empty = np.full(len(rows), NO_COLUMN), np.ones(len(rows), bool)
    return Gaps(rows, columns, places, is_empty, *np.array(asked, np.intp).reshape(-1, 2).T)


def cell_gaps(study: Study, crew: Crew, settled: list[Row], questions: list[Column]) -> Gaps:
    tasks, standings = crew.tasks, crew.standings
    rows = np.array([row.index for row in settled], np.intp)
    columns = np.array([column.index for column in questions], np.intp)
    # Cells are numbered along the rows of the whole table, which end with one for NO_COLUMN.
    width = len(study.columns) + 1
    cells = (rows[:, None] * width + columns).ravel()
    task_cells = tasks.rows * np.intp(width) + tasks.columns % width
    size = len(study.panel.rows) * width

    def count(among: Indices) -> Indices:
        return np.bincount(among, minlength=size).take(cells).reshape(len(rows), len(columns))

    # No label can expose a lie about a target, so its cells get more answers.
    is_target = np.array([row.origin == "target" for row in settled], bool)[:, None]
    wanted = np.where(is_target, study.rules.panel.answers_per_target_cell, crew.answers_per_cell)
    taken, passed = count(task_cells[tasks.having("held", "done")]), count(task_cells[tasks.having("passed")])
    given = study.ledger.take(
        np.fromiter(chain.from_iterable(row.given.values() for row in settled), np.intp)
    )
    is_open = (taken < wanted) & (passed < np.maximum(wanted, MOST_DONT_KNOWS))
    is_open &= count(given.rows * np.intp(width) + given.columns) == 0

    in_open_cell = np.zeros(size, bool)
    in_open_cell[cells] = is_open.ravel()
    asked = np.flatnonzero(
        in_open_cell[task_cells] & tasks.having("held", "done", "passed", "expired", "excluded")
    )
    asked_cells, asked_seats = task_cells[asked], standings.seat_of_person[tasks.people[asked]]
    is_stranger = standings.by_row == STRANGER
    strangers = is_stranger[rows]
    available = strangers.sum(axis=1)[:, None] - strangers[:, standings.column_authors[columns]]
    available -= count(asked_cells[is_stranger[tasks.rows[asked], asked_seats]])
    more = (np.maximum(np.minimum(wanted - taken, available), taken == 0) * is_open).ravel()

    gaps = np.flatnonzero(more)
    gap_of_cell = np.full(size, -1)
    gap_of_cell[cells[gaps]] = np.arange(len(gaps))
    return Gaps(
        *np.divmod(cells[gaps], width),
        more[gaps],
        taken.flat[gaps] == 0,
        gap_of_cell[asked_cells],
        asked_seats,
    )
