"""`hunchwork init`."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import Template

import click

TEMPLATES = Path(__file__).parent.parent / "templates"
TEMPLATE_NAMES = sorted(path.stem for path in TEMPLATES.glob("*.toml"))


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


def template_text(name: str) -> str:
    this_month = datetime.now(UTC).date().replace(day=1)
    return Template((TEMPLATES / f"{name}.toml").read_text(encoding="utf-8")).safe_substitute(
        a_year_ago=this_month.replace(year=this_month.year - 1), last_month=this_month - timedelta(days=1)
    )
