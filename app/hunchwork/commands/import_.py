"""`hunchwork import`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hunchwork.commands.options import A_FILE, with_codebook, with_sheet, with_storage
from hunchwork.commands.printing import echo_text
from hunchwork.settings import Storage

if TYPE_CHECKING:
    from hunchwork.importing.tables import Imported

LISTED_CELLS = 100


@click.command("import")
@click.argument("file", type=A_FILE)
@click.option("--study", metavar="STUDY.toml|ID", help="Not needed if the log holds just one study.")
@click.option("--outcome", metavar="COLUMN", help="Not needed if the column has the outcome's name.")
@with_codebook
@with_sheet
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
    import asyncio

    from hunchwork.importing import backups
    from hunchwork.importing.tables import TableFile, import_table

    if not backups.is_log(file):
        _report(asyncio.run(import_table(TableFile(file, outcome, codebook, sheet), study, add, storage)))
        return
    if outcome or codebook or sheet or add:
        raise click.UsageError("--outcome, --codebook, --sheet and --add are for a table, and this is a log.")
    backup = backups.read_backup(file, study)
    added = asyncio.run(backups.restore(backup.history, storage))
    echo_text(f"Imported {added:,} new events into '{backup.study.id}'.")
    for warning in backups.warnings_about(backup, storage):
        echo_text(warning)


def _report(imported: "Imported") -> None:
    study, table = imported.study, imported.table
    echo_text(
        f"Imported {imported.new_rows:,} new rows into '{study.id}', which now has "
        f"{len(study.labels):,} outcomes and {len(study.open_columns()):,} questions."
    )
    for note in table.notes:
        echo_text(note)
    if table.set_aside:
        echo_text(f"\n{len(table.set_aside):,} impossible values were set aside:")
    for cell in table.set_aside[:LISTED_CELLS]:
        echo_text(f"  line {cell.line}, {cell.name!r} = {cell.value!r}: {cell.reason}")
    if len(table.set_aside) > LISTED_CELLS:
        echo_text("  The rest are counted by question on the owner's page.")
