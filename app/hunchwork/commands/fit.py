"""`hunchwork fit`."""

from pathlib import Path
from typing import get_args

import click

from hunchwork.commands.options import A_FILE, NumberRange, with_codebook, with_sheet
from hunchwork.commands.printing import echo_text
from hunchwork.commands.progress import showing_progress
from hunchwork_shared.model_settings import ModelName, ModelSettings

_DEFAULTS = ModelSettings()


@click.command()
@click.argument("file", type=A_FILE)
@click.option("--outcome", required=True, metavar="COLUMN", help="What to predict. Blanks are predicted.")
@with_codebook
@with_sheet
@click.option("--long", is_flag=True, help="The columns are participant, example, question, value, source.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
@click.option(
    "--model",
    default=_DEFAULTS.name,
    show_default=True,
    metavar="NAME",
    help=f"One of {', '.join(get_args(ModelName))}; or package.module:Class for a scikit-learn regressor.",
)
@click.option("--core", multiple=True, metavar="A,B", help="Questions to adjust for and never to prune.")
@click.option("--questions", multiple=True, metavar="A,B", help="Use only these and the core questions.")
@click.option(
    "--min-answers",
    type=click.IntRange(min=0),
    default=_DEFAULTS.min_answers,
    help="Use only questions with at least this many answers.",
)
@click.option(
    "--confidence",
    type=NumberRange(0, 1, min_open=True, max_open=True),
    default=_DEFAULTS.confidence,
    show_default=True,
    help="The share of outcomes that an interval should hold.",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=_DEFAULTS.seed, help="Fixes every random choice."
)
def fit(
    file: Path,
    outcome: str,
    codebook: Path | None,
    sheet: str | None,
    long: bool,
    as_json: bool,
    model: str,
    core: tuple[str, ...],
    questions: tuple[str, ...],
    min_answers: int,
    confidence: float,
    seed: int,
) -> None:
    """Find what predicts an outcome in a CSV or XLSX table."""
    from hunchwork.fitting.choices import chosen_model, chosen_questions, named_questions, with_core
    from hunchwork.fitting.inputs import long_input, wide_input
    from hunchwork.fitting.report import as_json_bytes, as_plain_text
    from hunchwork_modeler.engine.cycle import run_cycle
    from hunchwork_shared.tables.long import read_long
    from hunchwork_shared.tables.wide import read_wide

    name, regressor = chosen_model(model, seed)
    with showing_progress(f"Reading {file.name!r}") as progress:
        if long:
            given = long_input(read_long(file, outcome, codebook, sheet=sheet))
        else:
            given = wide_input(read_wide(file, outcome, codebook, sheet=sheet))
        table = with_core(given.table, named_questions(given.table, core, "--core"))
        settings = ModelSettings(
            name=name,
            questions=chosen_questions(table, questions),
            min_answers=min_answers,
            confidence=confidence,
            seed=seed,
        )
        result = run_cycle(table, settings, regressor=regressor, progress=progress).result
    echo_text(as_json_bytes(result, given) if as_json else as_plain_text(result, given, confidence))
