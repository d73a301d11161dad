"""A replay in a few small tables, for a terminal or a notebook."""

import html
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from hunchwork_shared.numbers import figure
from hunchwork_shared.results import Prediction, QuestionResult, Result
from hunchwork_shared.text import tidy

if TYPE_CHECKING:
    from hunchwork.analysis.replaying import Replay

LISTED = 10
TEXT_WIDTH = 60
_NONE = "-"


class Block(NamedTuple):
    title: str
    rows: list[list[str]]


def as_text(replay: "Replay") -> str:
    return "\n\n".join("\n".join([tidy(title), *_aligned(rows)]) for title, rows in _blocks(replay))


def as_html(replay: "Replay") -> str:
    def cells(row: list[str]) -> str:
        return "".join(f'<td style="text-align:left">{html.escape(cell)}</td>' for cell in row)

    tables = (
        f"<p><strong>{html.escape(title)}</strong></p>"
        f"<table>{''.join(f'<tr>{cells(row)}</tr>' for row in rows)}</table>"
        for title, rows in _blocks(replay)
    )
    # The class stops a notebook from reading users' dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(tables)}</div>'


def _blocks(replay: "Replay") -> list[Block]:
    study = replay.study
    results = [replay.baseline, replay.result] if replay.baseline else [replay.result]
    heading = [["", "as recorded", "what if"]] if replay.baseline else []
    counts = [[name.capitalize(), f"{count:,}"] for name, count in replay.counts.items()]
    if replay.undecodable:
        counts.append(["Records that are not events", f"{len(replay.undecodable):,}"])
    scores = [[name, *(each[name] for each in map(_scores, results))] for name in _scores(replay.result)]
    blocks = [
        Block(f"{study.rules.title} ({study.id}, up to position {study.position:,})", counts),
        Block("Result, out of sample", heading + scores),
    ]
    if questions := _questions(results):
        blocks.append(Block("Questions, each on its own", heading + questions))
    if targets := _targets(results):
        blocks.append(Block(f"Predicted {study.rules.outcome.name}", heading + targets))
    return blocks


def _scores(result: Result) -> dict[str, str]:
    r2, miss = result.skill.r2, result.skill.median_abs_error
    return {
        "Verdict": result.verdict.replace("_", " "),
        "Model": result.model,
        "Examples": f"{result.examples:,}",
        "R²": _NONE if r2 is None else f"{r2:.3f}",
        "Typical miss": _NONE if miss is None else figure(miss),
        "Questions that hold": f"{sum(each.significant for each in result.questions):,}",
    }


def _questions(results: Sequence[Result]) -> list[list[str]]:
    """The best few, and any other that holds in only one of the results."""
    ranked = [{each.name: each for each in result.questions if each.r2 is not None} for result in results]
    holding = [{name for name, each in found.items() if each.significant} for found in ranked]
    listed = {*list(ranked[0])[:LISTED], *(holding[0] ^ holding[-1])}
    texts = {name: each.text for found in ranked for name, each in found.items() if name in listed}
    return [[text, *(_finding(found.get(name)) for found in ranked)] for name, text in texts.items()]


def _finding(found: QuestionResult | None) -> str:
    return f"R² {found.r2:.3f}, {'holds' if found.significant else 'may be luck'}" if found else _NONE


def _targets(results: Sequence[Result]) -> list[list[str]]:
    predicted = [{each.example: each for each in result.predictions} for result in results]
    names = dict.fromkeys(chain(*predicted))
    return [[name, *(_prediction(each.get(name)) for each in predicted)] for name in names]


def _prediction(target: Prediction | None) -> str:
    if target is None or target.low is None or target.high is None:
        return figure(target.value) if target else _NONE
    return f"{figure(target.value)} ({figure(target.low)} to {figure(target.high)})"


def _aligned(rows: Iterable[list[str]]) -> list[str]:
    shown = [[_shortened(tidy(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    return ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in shown]


def _shortened(text: str) -> str:
    return text if len(text) <= TEXT_WIDTH else f"{text[: TEXT_WIDTH - 3]}..."
