"""`hunchwork report`."""

from pathlib import Path

import click

from hunchwork.commands.options import with_location
from hunchwork.commands.printing import warn_of_undecodable
from hunchwork.settings import Location
from hunchwork_shared.errors import Invalid


@click.command()
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="Never overwritten. [default: STUDY-report.html]",
)
@click.option("--language", metavar="CODE", help="Such as es. [default: the study's, or else en]")
@with_location
def report(output: Path | None, language: str | None, location: Location) -> None:
    """Write a study's result, figures and methods as one HTML file.

    SOURCE is a data folder or an exported log. The study may be running.
    The file is meant to be shared: it holds nothing about one person.
    """
    from hunchwork.log_readers import open_history
    from hunchwork.reporting.document import report_of
    from hunchwork_gateway.language import LANGUAGES
    from hunchwork_shared.exports.files import creating

    if language not in (None, *LANGUAGES):
        raise Invalid(f"There is no translation into {language!r}. Choose {' or '.join(LANGUAGES)}.")
    with open_history(location) as history:
        study = history.fold()
    path = output or Path(f"{study.id}-report.html")
    with creating(path) as draft:
        draft.write_bytes(report_of(study, language))
    click.echo(f"Wrote {path}.")
    warn_of_undecodable(history.undecodable)
