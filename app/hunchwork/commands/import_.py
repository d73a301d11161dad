"""`hunchwork import`."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hunchwork.commands.options import A_FILE, with_storage
from hunchwork.settings import Storage

if TYPE_CHECKING:
    from hunchwork_shared.tables.wide import WideTable

LISTED_CELLS = 100


@click.command("import")
@click.argument("file", type=A_FILE)
@click.option("--study", metavar="STUDY.toml|ID", help="Not needed if the log holds just one study.")
@click.option("--outcome", metavar="COLUMN", help="Not needed if the column has the outcome's name.")
@click.option("--codebook", type=A_FILE, help="A table with each column's text, type, scale and bounds.")
@click.option("--sheet", metavar="NAME", help="The worksheet, if several have the outcome's column.")
@click.option("--add", is_flag=True, help="These are other people than those of an earlier import.")
@with_storage
def import_(
    file: Path,
    study: str | None,
    outcome: str | None,
    codebook: Path | None,
    sheet: str | None,
    add: bool,
    storage: Storage,
) -> None:
    """Load a table into a study, or a backup into a log.

    In a survey a table's row is a participant. In a panel it is an example, with a description.
    The study may be running. Importing the same file again changes nothing.
    """
    from hunchwork.analysis.restoring import is_log
    from hunchwork.example_import import example_events
    from hunchwork.storage import with_replica
    from hunchwork.studies import find_study
    from hunchwork.table_import import import_participants, read_for_study
    from hunchwork_shared.replica import Replica

    async def load(replica: Replica) -> None:
        draft, definition = find_study(replica, study)
        table = read_for_study(file, draft, outcome, codebook, sheet)
        rows_before = len(draft.panel.rows if draft.rules.kind == "panel" else draft.participants)
        if draft.rules.kind == "panel":
            await replica.append([*definition, *example_events(file, draft, table, sheet)])
        else:
            await import_participants(replica, draft, definition, table, add)
        after = replica.studies.get(draft.id)
        rows = len(after.panel.rows if draft.rules.kind == "panel" else after.participants)
        click.echo(
            f"Imported {rows - rows_before:,} new rows into '{after.id}', which now has "
            f"{len(after.labels):,} outcomes and {len(after.open_columns()):,} questions."
        )
        _report(table)

    if not is_log(file):
        with_replica(storage, load)
    elif outcome or codebook or sheet or add:
        raise click.UsageError("--outcome, --codebook, --sheet and --add are for a table, and this is a log.")
    else:
        _import_backup(file, study, storage)


def _import_backup(file: Path, study_id: str | None, storage: Storage) -> None:
    from hunchwork.analysis.restoring import read_backup, restore, warnings_about

    backup = read_backup(file, study_id)
    added = asyncio.run(restore(backup.history, storage))
    click.echo(f"Imported {added:,} new events into '{backup.study.id}'.")
    for warning in warnings_about(backup, storage):
        click.echo(warning)


def _report(table: "WideTable") -> None:
    for note in table.notes:
        click.echo(note)
    if table.set_aside:
        click.echo(f"\n{len(table.set_aside):,} impossible values were set aside:")
    for cell in table.set_aside[:LISTED_CELLS]:
        click.echo(f"  line {cell.line}, {cell.name!r} = {cell.value!r}: {cell.reason}")
    if len(table.set_aside) > LISTED_CELLS:
        click.echo("  The rest are counted by question on the owner's page.")
