"""`hunchwork simulate`."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, get_args

import click

from hunchwork.commands.options import A_FILE, NumberRange, with_codebook, with_sheet
from hunchwork.commands.printing import echo_text
from hunchwork.commands.progress import showing_progress
from hunchwork.simulation import plan as plans
from hunchwork.simulation.plan import Habits, Lie, PanelPlan, Plan, SurveyPlan
from hunchwork_shared.errors import Invalid

_COUNT, _SHARE, _DEVIATIONS = click.IntRange(1, 100_000), NumberRange(0, 1), NumberRange(0, 100)


@click.command()
@click.argument("file", type=A_FILE)
@click.option("--outcome", required=True, metavar="COLUMN", help="The column to predict.")
@with_codebook
@with_sheet
@click.option("--kind", type=click.Choice(["survey", "panel"]), default="survey", show_default=True)
@click.option(
    "--people",
    type=_COUNT,
    help="The size of the crowd.",
    show_default=f"survey: up to {plans.DEFAULT_PEOPLE}, panel: {PanelPlan.people}",
)
@click.option("--patience", type=_COUNT, help="Survey: the most questions that one person replies to.")
@click.option(
    "--routing",
    type=click.Choice(["adaptive", "random"]),
    help="Survey: how questions are drawn.",
    show_default="adaptive",
)
@click.option(
    "--examples", type=_COUNT, help="Panel: its planned size.", show_default=f"up to {plans.DEFAULT_EXAMPLES}"
)
@click.option(
    "--questions",
    type=click.IntRange(1, 1_000),
    help="Panel: how many columns are proposed, from the left.",
    show_default=f"up to {plans.DEFAULT_QUESTIONS}",
)
@click.option(
    "--targets", type=_COUNT, help="Panel: how many rows to predict.", show_default=str(PanelPlan.targets)
)
@click.option(
    "--noise",
    type=_DEVIATIONS,
    help="The error of an answer, in standard deviations of its question.",
    show_default=f"survey: {SurveyPlan.habits.noise:g}, panel: {PanelPlan.habits.noise:g}",
)
@click.option("--drop-outs", type=_SHARE, help="The share of people who leave part of the way through.")
@click.option("--liars", type=_SHARE, help="The share of people who lie.")
@click.option("--lie", type=click.Choice(get_args(Lie)), help="How they lie.", show_default=Habits.lie)
@click.option(
    "--push",
    type=_DEVIATIONS,
    help="For --lie targets: by how many standard deviations.",
    show_default=f"{Habits.push:g}",
)
@click.option(
    "--looks", type=click.IntRange(1, 100), help="How often to model the study.", show_default=str(Plan.looks)
)
@click.option(
    "--seed", type=click.IntRange(min=0), help="The same seed gives the same output.", show_default="0"
)
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.svg", help="Save the chart."
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def simulate(
    file: Path,
    outcome: str,
    codebook: Path | None,
    sheet: str | None,
    kind: str,
    plot: Path | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Let a simulated crowd run a study from a table, to see how much skill its answers buy."""
    plan = _plan(kind, {name: value for name, value in chosen.items() if value is not None})
    if plot and plot.suffix.lower() != ".svg":
        raise Invalid("--plot writes SVG: give a file name that ends in .svg.")
    if plot and not plot.parent.is_dir():
        raise Invalid(f"Cannot write {plot}: there is no folder {plot.parent}.")

    import asyncio

    from hunchwork.simulation.charts import svg_chart
    from hunchwork.simulation.panel import simulate_panel
    from hunchwork.simulation.summary import summarise
    from hunchwork.simulation.survey import simulate_survey
    from hunchwork.simulation.truth import Truth
    from hunchwork_shared.codec import encode
    from hunchwork_shared.tables.wide import read_wide

    table = read_wide(file, outcome, codebook, sheet=sheet)
    for note in table.notes:
        click.echo(note, err=True)
    if table.set_aside:
        click.echo(f"{len(table.set_aside):,} impossible values were set aside.", err=True)
    truth = Truth.of(table)
    with showing_progress("Simulating", "Simulating: {}%") as progress:

        def show(share: float) -> None:
            progress(int(100 * share), 100)

        report = asyncio.run(
            simulate_survey(truth, plan, show)
            if isinstance(plan, SurveyPlan)
            else simulate_panel(truth, plan, show)
        )
    echo_text(encode(report) if as_json else summarise(report))
    if plot:
        try:
            plot.write_text(svg_chart(report.looks, kind), encoding="utf-8")
        except OSError as error:
            raise Invalid(f"Cannot write {plot}: {error.strerror}.") from None


def _plan(kind: str, chosen: dict[str, Any]) -> SurveyPlan | PanelPlan:
    """An option that would have no effect is refused, so that nobody believes it was simulated."""
    plan = SurveyPlan() if kind == "survey" else PanelPlan()
    habits = {field.name: chosen.pop(field.name) for field in fields(Habits) if field.name in chosen}
    if idle := chosen.keys() - {field.name for field in fields(plan)}:
        raise Invalid(f"--{min(idle)} does not apply to a {kind}.")
    if "lie" in habits and "liars" not in habits:
        raise Invalid("--lie needs --liars, the share of people who lie.")
    if "push" in habits and habits.get("lie") != "targets":
        raise Invalid("--push needs --lie targets.")
    if kind == "survey" and habits.get("lie") == "targets":
        raise Invalid("--lie targets needs --kind panel: a survey has no targets.")
    return replace(plan, habits=replace(plan.habits, **habits), **chosen)
