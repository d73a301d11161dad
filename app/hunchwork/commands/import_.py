"""`hunchwork import`."""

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
@click.option("--add", is_flag=True, help="These are other people than those of an earlier import.")
@with_storage
def import_(
    file: Path, study: str | None, outcome: str | None, codebook: Path | None, add: bool, storage: Storage
) -> None:
    """Load a table into a study, a participant for each row.

    The study may be running. Importing the same table again changes nothing.
    """
    import asyncio

    from hunchwork.storage import open_replica
    from hunchwork.studies import find_study
    from hunchwork.table_import import import_table, participant_ids, read_for_study, refuse_second_table

    async def load() -> None:
        async with open_replica(storage) as replica:
            draft, definition = find_study(replica, study)
            table = read_for_study(file, draft, outcome, codebook)
            ids = participant_ids(table, draft.id)
            if not add:
                refuse_second_table(draft, ids)
            await replica.append(definition)
            target = replica.studies.get(draft.id)
            known = sum(each in target.participants for each in ids)
            await import_table(replica, target, table, ids)
            people = [target.participant(each) for each in ids]
            click.echo(
                f"Imported {len(ids) - known:,} new rows into '{target.id}'. This table now gives it "
                f"{sum(each.id in target.labels for each in people):,} outcomes and "
                f"{sum(len(each.entries) for each in people):,} answers to {len(table.columns):,} questions."
            )
            _report(table)

    asyncio.run(load())


def _report(table: "WideTable") -> None:
    for note in table.notes:
        click.echo(note)
    if table.set_aside:
        click.echo(f"\n{len(table.set_aside):,} impossible values were set aside:")
    for cell in table.set_aside[:LISTED_CELLS]:
        click.echo(f"  line {cell.line}, {cell.name!r} = {cell.value!r}: {cell.reason}")
    if len(table.set_aside) > LISTED_CELLS:
        click.echo("  The rest are counted by question on the owner's page.")
