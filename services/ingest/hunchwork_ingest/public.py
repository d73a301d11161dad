"""The figures that participants and the public are shown. In a survey they rest on released data only."""

import numpy as np

from hunchwork_ingest.bands import band_edges
from hunchwork_ingest.summaries import rough_share, summarise
from hunchwork_shared.matrix import Matrix
from hunchwork_shared.release import FEWEST_PEOPLE
from hunchwork_shared.snapshots import Band, PublicFigures, QuestionFigures
from hunchwork_shared.study import Column, Study

NO_BAND = -1


def survey_figures(study: Study, matrix: Matrix) -> PublicFigures:
    peers = _Peers(study, matrix.labels)
    is_counted = peers.band_of != NO_BAND
    is_answer = ~np.isnan(matrix.cells.values)
    is_counted[matrix.cells.rows[is_answer]] = True
    simulated = [each.row for each in study.participants.values() if each.simulated]
    history = _History(study)
    return PublicFigures(
        participants=_in_fives(is_counted.sum()),
        simulated=_in_fives(is_counted[simulated].sum()),
        answers=_in_fives(is_answer.sum()),
        bands=peers.bands,
        questions={
            column.question.id: history.figures(column, peers)
            for column in study.open_columns()
            if not column.question.sensitive
        },
    )


class _Peers:
    """The bands, and by row which band each person is in and since which entry of the ledger."""

    def __init__(self, study: Study, labels: dict[str, float]) -> None:
        rows = np.array([study.participants[each].row for each in labels], np.int32)
        outcomes = np.fromiter(labels.values(), float, len(labels))
        edges = band_edges(outcomes)
        places = np.searchsorted(edges, outcomes, side="right")
        self.band_of, self.since = np.full(study.rows, NO_BAND), np.zeros(study.rows, np.intp)
        self.band_of[rows] = places
        self.since[rows] = [study.release.labelled_at.get(each, 0) for each in labels]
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

    def __init__(self, study: Study) -> None:
        self._until, ledger = study.release.until, study.ledger
        self._cells = ledger.take(np.arange(len(ledger.rows)))
        excluded = [study.participants[each].row for each in study.excluded]
        entries = np.flatnonzero(~np.isin(self._cells.rows, excluded))
        self._by_column = entries[np.argsort(self._cells.columns[entries], kind="stable")]
        self._starts = np.searchsorted(self._cells.columns[self._by_column], range(len(study.columns) + 1))

    def figures(self, column: Column, peers: _Peers) -> QuestionFigures:
        until, levels = self._until.get(column.index, 0), column.question.levels
        entries = self._by_column[self._starts[column.index] : self._starts[column.index + 1]]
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


def rare_levels(study: Study, matrix: Matrix) -> dict[str, list[int]]:
    rows, columns, values = matrix.cells
    asked = [column for column in study.open_columns() if column.question.type in ("yes_no", "choice")]
    width = max((len(column.question.options) + 2 for column in asked), default=0)
    kept = np.isin(rows, [study.participants[each].row for each in matrix.labels])
    kept &= (values >= 0) & (values < width)
    chosen = np.bincount(
        columns[kept] * width + values[kept].astype(int), minlength=len(study.columns) * width
    ).reshape(len(study.columns), width)
    return {
        column.question.id: [
            level for level in column.question.levels or () if chosen[column.index, level] < FEWEST_PEOPLE
        ]
        for column in asked
    }


def _in_fives(count: np.integer) -> int:
    return int(count - count % FEWEST_PEOPLE)
