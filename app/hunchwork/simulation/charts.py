"""Skill against answers collected, drawn in characters and as SVG."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hunchwork.simulation.report import Look

# A tiny study can score far below zero, which would flatten the rest of the curve.
LOWEST_R2 = -0.5
COLUMNS, LINES_PER_TICK = 60, 2
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 720, 420, 64, 36, 76, 56


class Series(NamedTuple):
    name: str
    r2: Callable[[Look], float | None]
    mark: str
    colour: str
    dashes: str

    def points(self, looks: list[Look]) -> list[tuple[int, float]]:
        return [(look.answers, max(r2, LOWEST_R2)) for look in looks if (r2 := self.r2(look)) is not None]


SERIES = (
    Series("the study's own R²", lambda look: look.r2, "o", "#0072b2", "none"),
    Series("R² on held-back rows", lambda look: look.held_back_r2, "x", "#c44e00", "7 4"),
)
BOTH = "*"


@dataclass(frozen=True)
class Axes:
    answers: list[float]
    r2: list[float]

    @classmethod
    def around(cls, looks: list[Look]) -> "Axes":
        scores = [r2 for series in SERIES for _, r2 in series.points(looks)]
        most = max(5, *(look.answers for look in looks))
        return cls(_ticks(0, most, 5), _ticks(min([0, *scores]), max([0.1, *scores]), 7))

    def across(self, answers: float) -> float:
        return answers / self.answers[-1]

    def down(self, r2: float) -> float:
        return (self.r2[-1] - r2) / (self.r2[-1] - self.r2[0])


def _ticks(low: float, high: float, most_steps: int) -> list[float]:
    least = (high - low) / most_steps
    unit = 10 ** math.floor(math.log10(least))
    step = next(size * unit for size in (1, 2, 5, 10) if size * unit >= least)
    return [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]


def text_chart(looks: list[Look]) -> str:
    axes = Axes.around(looks)
    last_line = LINES_PER_TICK * (len(axes.r2) - 1)
    grid = np.full((last_line + 1, COLUMNS + 1), " ")
    grid[round(axes.down(0) * last_line)] = "."
    for series in SERIES:
        for answers, r2 in series.points(looks):
            place = round(axes.down(r2) * last_line), round(axes.across(answers) * COLUMNS)
            grid[place] = series.mark if grid[place] in (" ", ".", series.mark) else BOTH
    scale = {round(axes.down(tick) * last_line): f"{tick:.2f}" for tick in axes.r2}
    lines = [f"{scale.get(at, ''):>5} |{''.join(line)}".rstrip() for at, line in enumerate(grid)]
    ticks = ""
    for tick in axes.answers:
        label = f"{tick:,.0f}"
        ticks = ticks.ljust(7 + round(axes.across(tick) * COLUMNS) - len(label) // 2) + label
    legend = "   ".join(f"{series.mark} {series.name}" for series in SERIES)
    return "\n".join(
        [*lines, "      +" + "-" * (COLUMNS + 1), f"{ticks} answers", f"       {legend}   {BOTH} both"]
    )


def svg_chart(looks: list[Look], kind: str) -> str:
    axes, title = Axes.around(looks), f"Skill against answers collected in a simulated {kind}"

    def x(answers: float) -> float:
        return round(LEFT + axes.across(answers) * (WIDTH - LEFT - RIGHT), 1)

    def y(r2: float) -> float:
        return round(TOP + axes.down(r2) * (HEIGHT - TOP - BOTTOM), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img"'
        ' font-family="sans-serif" font-size="13">',
        f'<title>{title}</title><rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        f'<text x="{LEFT}" y="28" font-size="16" font-weight="bold">{title}</text>',
        f'<text x="{WIDTH / 2}" y="{HEIGHT - 12}" text-anchor="middle">Answers collected</text>',
    ]
    for tick in axes.r2:
        parts += [
            f'<path d="M{LEFT} {y(tick)}H{WIDTH - RIGHT}" stroke="{"#ddd" if tick else "#555"}"/>',
            f'<text x="{LEFT - 8}" y="{y(tick)}" dy="4" text-anchor="end">{tick:.2f}</text>',
        ]
    parts += [
        f'<text x="{x(tick)}" y="{HEIGHT - BOTTOM + 20}" text-anchor="middle">{tick:,.0f}</text>'
        for tick in axes.answers
    ]
    for number, series in enumerate(SERIES):
        points, key = series.points(looks), LEFT + 220 * number
        line = f'fill="none" stroke="{series.colour}" stroke-width="2" stroke-dasharray="{series.dashes}"'
        parts += [
            f'<path d="M{key} 50h28" {line}/><text x="{key + 36}" y="54">{series.name}</text>',
            f'<polyline points="{" ".join(f"{x(answers)},{y(r2)}" for answers, r2 in points)}" {line}/>',
            *(
                f'<circle cx="{x(answers)}" cy="{y(r2)}" r="3.5" fill="{series.colour}"/>'
                for answers, r2 in points
            ),
        ]
    return "\n".join([*parts, "</svg>\n"])
