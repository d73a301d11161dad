"""Who has done what: the participation matrix, and each member's share of a panel's work."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hunchwork_gateway.charts import Axis, Bars, Chart, Shades
from hunchwork_gateway.language import _, percent
from hunchwork_shared.panel import Panel
from hunchwork_shared.snapshots import Coverage

PARTS_IN_TABLE = 4
MOST_BARS = 100


class Participation(NamedTuple):
    chart: Chart
    filled: float
    # The same in a few blocks. A span is its first and last row or column, counted from 1.
    column_spans: list[tuple[int, int]]
    rows: list[tuple[tuple[int, int], list[float]]]


class Share(NamedTuple):
    participant: str
    done: int
    share: float
    held: int
    away: bool


def participation(coverage: Coverage, row_title: str) -> Participation:
    rows, columns = coverage.row_edges, coverage.column_edges
    filled, areas = np.array(coverage.filled), np.outer(np.diff(rows), np.diff(columns))
    chart = Chart(
        _("Participation matrix"),
        Axis(_("Questions, in the order posed"), 0, columns[-1], _ticks(columns[-1])),
        Axis(row_title, rows[-1], 0, _ticks(rows[-1])),
        [Shades((filled / areas).tolist(), columns, rows)],
        height=240,
    )
    column_parts = _parts(columns)
    table = [
        (
            span,
            [float(filled[down, across].sum() / areas[down, across].sum()) for across, _span in column_parts],
        )
        for down, span in _parts(rows)
    ]
    return Participation(
        chart, float(filled.sum() / areas.sum()), [span for _bands, span in column_parts], table
    )


def shares(panel: Panel) -> list[Share]:
    """The busiest first."""
    done = {
        member.id: sum(count for (_kind, status), count in member.statuses.items() if status == "done")
        for member in panel.members.values()
    }
    total = sum(done.values()) or 1
    found = (
        Share(key, done[key], done[key] / total, len(each.held), each.away)
        for key, each in panel.members.items()
    )
    return sorted(found, key=lambda each: -each.done)


def shares_chart(busiest_first: list[Share]) -> Chart:
    heights = [each.share for each in busiest_first[:MOST_BARS]]
    return Chart(
        _("Each member’s share"),
        Axis(_("Members, busiest first"), 0, len(heights), {}),
        Axis.around(_("Share"), (0, *heights), percent, finest=0.01),
        [Bars(heights)],
        height=110,
    )


def _ticks(most: int) -> dict[float, str]:
    return {tick: label for tick, label in Axis.counting("", most).ticks.items() if tick <= most}


def _parts(edges: list[int]) -> list[tuple[slice, tuple[int, int]]]:
    """Runs of neighbouring bands, each with its span."""
    cuts = sorted({(len(edges) - 1) * part // PARTS_IN_TABLE for part in range(PARTS_IN_TABLE + 1)})
    return [(slice(start, end), (edges[start] + 1, edges[end])) for start, end in pairwise(cuts)]
