"""Skill against answers collected, drawn in characters and as SVG."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hunchwork.simulation.report import Look
from hunchwork_gateway.charts import Axis, Chart, Dots, Line, Mark
from hunchwork_gateway.charts.marks import Tone

# A tiny study can score far below zero, which would flatten the rest of the curve.
LOWEST_R2 = -0.5
COLUMNS, LINES_PER_TICK = 60, 2
SVG_HEIGHT = 280


class Series(NamedTuple):
    name: str
    r2: Callable[[Look], float | None]
    mark: str
    tone: Tone

    def points(self, looks: list[Look]) -> list[tuple[int, float]]:
        return [(look.answers, max(r2, LOWEST_R2)) for look in looks if (r2 := self.r2(look)) is not None]


SERIES = (
    Series("the study's own R²", lambda look: look.r2, "o", "main"),
    Series("R² on held-back rows", lambda look: look.held_back_r2, "x", "second"),
)
BOTH = "*"


def text_chart(looks: list[Look]) -> str:
    x, y = _axes(looks)
    last_line = LINES_PER_TICK * (len(y.ticks) - 1)

    def line_of(r2: float) -> int:
        return round((1 - y.share(r2)) * last_line)

    grid = np.full((last_line + 1, COLUMNS + 1), " ")
    grid[line_of(0)] = "."
    for series in SERIES:
        for answers, r2 in series.points(looks):
            place = line_of(r2), round(x.share(answers) * COLUMNS)
            grid[place] = series.mark if grid[place] in (" ", ".", series.mark) else BOTH
    scale = {line_of(tick): label for tick, label in y.ticks.items()}
    lines = [f"{scale.get(at, ''):>5} |{''.join(line)}".rstrip() for at, line in enumerate(grid)]
    ticks = ""
    for tick, label in x.ticks.items():
        ticks = ticks.ljust(7 + round(x.share(tick) * COLUMNS) - len(label) // 2) + label
    legend = "   ".join(f"{series.mark} {series.name}" for series in SERIES)
    return "\n".join(
        [*lines, "      +" + "-" * (COLUMNS + 1), f"{ticks} answers", f"       {legend}   {BOTH} both"]
    )


def svg_chart(looks: list[Look], kind: str) -> str:
    marks: list[Mark] = []
    for series in SERIES:
        points = series.points(looks)
        marks += [Line(points, name=series.name, tone=series.tone), Dots(points, tone=series.tone)]
    title = f"Skill against answers collected in a simulated {kind}"
    return Chart(title, *_axes(looks), marks, SVG_HEIGHT).as_file()


def _axes(looks: list[Look]) -> tuple[Axis, Axis]:
    scores = [r2 for series in SERIES for _, r2 in series.points(looks)]
    answers = Axis.counting("Answers collected", max(5, *(look.answers for look in looks)))
    return answers, Axis.around("R²", (0, 0.1, *scores), "{:.2f}".format)
