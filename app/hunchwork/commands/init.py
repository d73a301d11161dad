"""`hunchwork init`."""

from pathlib import Path

import click

from hunchwork.templates import TEMPLATE_NAMES, template_text


@click.command()
@click.argument("path", default="study.toml", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--template",
    type=click.Choice(TEMPLATE_NAMES, case_sensitive=False),
    default="bmi",
    show_default=True,
)
def init(path: Path, template: str) -> None:
    """Write a commented study file, by default study.toml."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(template_text(template))
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
    click.echo(f"Wrote {path}. Edit it, then run: hunchwork serve {path}")
