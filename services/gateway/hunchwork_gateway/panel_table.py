"""A panel's table, with every answer in each cell."""

from hunchwork_gateway.gateway import Forbidden, Gateway
from hunchwork_gateway.replies import TableRow
from hunchwork_shared.errors import NotFound
from hunchwork_shared.snapshots import Counts
from hunchwork_shared.study import Study


def table_of(gateway: Gateway, study: Study) -> list[TableRow]:
    if study.rules.kind != "panel":
        raise NotFound("Only a panel has a table to show. A survey's rows are people.")
    counts = gateway.published.get(study.id, Counts)
    cells = counts.cells if counts else {}
    return [
        TableRow(
            name,
            row.example.description,
            row.origin == "target",
            study.labels.get(name),
            row.retired,
            cells.get(name, {}),
        )
        for name, row in study.panel.rows.items()
    ]


def finished_table(gateway: Gateway, study: Study) -> list[TableRow]:
    if study.rules.kind == "panel" and not study.panel.ending:
        raise Forbidden(
            "The table opens when the study finishes. Until then, those who fill its cells must see neither "
            "the labels nor each other's answers."
        )
    return table_of(gateway, study)
