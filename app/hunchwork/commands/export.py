"""`hunchwork export`."""

from pathlib import Path

import click

from hunchwork.commands.options import with_location
from hunchwork.commands.printing import warn_of_undecodable
from hunchwork.settings import Location


@click.command()
@with_location
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file. By default it is named after the study.",
)
@click.option(
    "--format",
    "format_name",
    metavar="NAME",
    help="jsonl for the log; csv, xlsx, parquet, sav (SPSS) or dta (Stata) for a table. "
    "By default the output's suffix, or else jsonl.",
)
@click.option("--long", is_flag=True, help="A row for each answer, not for each example.")
@click.option("--backup", is_flag=True, help="The complete, private log, which `hunchwork import` takes.")
def export(
    location: Location, output: Path | None, format_name: str | None, long: bool, backup: bool
) -> None:
    """Write a study's log or matrix, fit to share, with a codebook.

    SOURCE is a data folder or an exported log. The study may be running.
    """
    from hunchwork.log_readers import open_history
    from hunchwork_shared.exports.writing import LOG, TABLE_FORMATS, Export, write_export

    suffix = output.suffix.removeprefix(".").lower() if output else ""
    if backup and suffix not in TABLE_FORMATS:
        suffix = LOG
    wanted = Export((format_name or suffix or ("csv" if long else LOG)).lower(), long, backup)
    with open_history(location) as history:
        files, size, study = write_export(history, wanted, output or Path(wanted.file_name(history.study_id)))
    click.echo(f"Wrote {size:,} {'events' if wanted.format == LOG else 'rows'} to {files[0]}.")
    if backup:
        click.echo("Keep it private. Its contact details open only with this deployment's secret.")
    else:
        click.echo(f"The codebook is {files[1]}.")
    if study.excluded and wanted.format != LOG:
        click.echo(f"Participants left out because the owner excluded them: {len(study.excluded):,}.")
    warn_of_undecodable(history.undecodable)
