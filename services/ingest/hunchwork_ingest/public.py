"""The figures that participants and the public are shown. In a survey they rest on released data only."""

import numpy as np

from hunchwork_ingest.bands import band_edges
from hunchwork_ingest.inputs import Inputs, Released
from hunchwork_ingest.summaries import rough_share, summarise
from hunchwork_shared.ledger import NO_COLUMN, Cells, by_column
from hunchwork_shared.release import FEWEST_PEOPLE
from hunchwork_shared.snapshots import Band, PublicFigures, QuestionFigures
from hunchwork_shared.study import Column

NO_BAND = -1


def survey_figures(inputs: Inputs, released: Released, cells: Cells) -> PublicFigures:
    peers = _Peers(released, inputs.height)
    is_counted = peers.band_of != NO_BAND
    is_answer = ~np.isnan(cells.values)
    is_counted[cells.rows[is_answer]] = True
    history = _History(inputs, released)
    return PublicFigures(
        participants=_in_fives(is_counted.sum()),
        simulated=_in_fives(is_counted[inputs.simulated_rows].sum()),
        answers=_in_fives(is_answer.sum()),
        bands=peers.bands,
        questions={
            column.question.id: history.figures(column, peers)
            for column in inputs.columns
            if not (column.question.retired or column.question.sensitive)
        },
    )


class _Peers:
    """The bands, and by row which band each person is in and since which entry of the ledger."""

    def __init__(self, released: Released, height: int) -> None:
        rows, outcomes = released.rows, released.outcomes
        edges = band_edges(outcomes)
        places = np.searchsorted(edges, outcomes, side="right")
        self.band_of, self.since = np.full(height, NO_BAND), np.zeros(height, np.intp)
        self.band_of[rows], self.since[rows] = places, released.since
        sizes = [_in_fives(each) for each in np.bincount(places)]
        self.bands = []
        for place, (low, high) in enumerate(
            zip([None, *edges], [*edges, None], strict=True) if edges else ()
        ):
            summary = summarise(rows[places == place], outcomes[places == place], None)
            share = rough_share(sizes[place] / sum(sizes))
            self.bands.append(Band(low=low, high=high, share=share, mean=summary.mean if summary else None))


class _History:
    """The released part of the ledger by column, with the answers that were later changed."""

    def __init__(self, inputs: Inputs, released: Released) -> None:
        assert released.selection.until is not None
        self._until, self._cells = released.selection.until, inputs.ledger.take(slice(None))
        is_excluded = np.isin(self._cells.rows, released.selection.without_rows)
        entries = np.flatnonzero((self._cells.columns != NO_COLUMN) & ~is_excluded)
        self._by_column = by_column(entries, self._cells.columns[entries], len(inputs.columns))

    def figures(self, column: Column, peers: _Peers) -> QuestionFigures:
        until, levels, entries = (
            self._until[column.index],
            column.question.levels,
            self._by_column[column.index],
        )
        entries = entries[entries < until]
        rows, values = self._cells.rows[entries], self._cells.values[entries]
        # An answer reaches its band when its author's outcome does. In this order the past never changes.
        arrivals = np.maximum(entries, peers.since[rows])
        order = np.argsort(arrivals, kind="stable")[: np.count_nonzero(arrivals < until)]
        places = peers.band_of[rows[order]]
        in_bands = (order[places == place] for place in range(len(peers.bands)))
        return QuestionFigures(
            everyone=summarise(rows, values, levels),
            bands=[summarise(rows[members], values[members], levels) for members in in_bands],
        )


def rare_levels(inputs: Inputs, released: Released, cells: Cells) -> dict[str, list[int]]:
    rows, columns, values = cells
    asked = [
        column
        for column in inputs.columns
        if column.question.type in ("yes_no", "choice") and not column.question.retired
    ]
    width = max((len(column.question.options) + 2 for column in asked), default=0)
    kept = np.isin(rows, released.rows)
    kept &= (values >= 0) & (values < width)
    chosen = np.bincount(
        columns[kept] * width + values[kept].astype(int), minlength=len(inputs.columns) * width
    ).reshape(len(inputs.columns), width)
    return {
        column.question.id: [
            level for level in column.question.levels or () if chosen[column.index, level] < FEWEST_PEOPLE
        ]
        for column in asked
    }


def _in_fives(count: np.integer) -> int:
    return int(count - count % FEWEST_PEOPLE)
