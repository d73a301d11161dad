"""What a chart can show. A mark with a name gets a line in the key."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import ClassVar, Literal

from hunchwork_gateway.charts.axes import Axis

Point = tuple[float, float]
# Tones differ in more than colour: a second line is dashed, and a faint dot is hollow.
Tone = Literal["main", "second", "faint"]
SHADES = 4


@dataclass(frozen=True)
class Frame:
    """Across is in hundredths of the width and down is in pixels, so text keeps its size on any screen."""

    x: Axis
    y: Axis
    height: int

    def across(self, value: float) -> float:
        return round(100 * self.x.share(value), 2)

    def down(self, value: float) -> float:
        return round(self.height * (1 - self.y.share(value)), 1)

    def path(self, points: Sequence[Point]) -> str:
        return "M" + " ".join(f"{self.across(x):g},{self.down(y):g}" for x, y in points) if points else ""

    def stretched(self, path: str) -> str:
        """A path takes no percentages, so it goes in a box that stretches with the chart."""
        return (
            f'<svg viewBox="0 0 100 {self.height}" height="{self.height}" preserveAspectRatio="none">'
            f'<path d="{path}"/></svg>'
        )


@dataclass(frozen=True, kw_only=True)
class Mark:
    name: str = ""
    tone: Tone = "main"
    sample: ClassVar[str] = '<path d="M2 -6h16v12h-16z"/>'

    @property
    def classes(self) -> str:
        return f"{type(self).__name__.lower()} {self.tone}"

    def group(self, frame: Frame) -> str:
        return f'<g class="{self.classes}">{self.draw(frame)}</g>'

    def draw(self, frame: Frame) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Line(Mark):
    points: Sequence[Point]
    sample = '<path d="M0 0h20"/>'

    def draw(self, frame: Frame) -> str:
        return frame.stretched(frame.path(self.points))


@dataclass(frozen=True)
class Dots(Mark):
    points: Sequence[Point]
    sample = '<circle cx="10" r="3.5"/>'

    def draw(self, frame: Frame) -> str:
        return "".join(
            f'<circle cx="{frame.across(x):g}%" cy="{frame.down(y):g}" r="3.5"/>' for x, y in self.points
        )


@dataclass(frozen=True)
class Band(Mark):
    """The area between a line and the bottom of the chart."""

    points: Sequence[Point]

    def draw(self, frame: Frame) -> str:
        floor = [(x, frame.y.low) for x, _ in (*self.points[-1:], *self.points[:1])]
        return frame.stretched(frame.path([*self.points, *floor]))


@dataclass(frozen=True)
class Bars(Mark):
    """The first stands between 0 and 1."""

    heights: Sequence[float]

    def draw(self, frame: Frame) -> str:
        floor = frame.down(0)
        boxes = (
            _box(frame.across(at + 0.1), floor, frame.across(at + 0.9), frame.down(height))
            for at, height in enumerate(self.heights)
        )
        return frame.stretched("".join(boxes))


@dataclass(frozen=True)
class Shades(Mark):
    """A grid of shares, from 0 to 1, between the given edges. Only an exact 0 is left blank."""

    shares: Sequence[Sequence[float]]
    x_edges: Sequence[float]
    y_edges: Sequence[float]

    def draw(self, frame: Frame) -> str:
        lefts, tops = list(map(frame.across, self.x_edges)), map(frame.down, self.y_edges)
        boxes = defaultdict(list)
        for row, (top, bottom) in zip(self.shares, pairwise(tops), strict=True):
            end = 0
            for shade, run in groupby([math.ceil(share * SHADES) for share in row]):
                start, end = end, end + len(list(run))
                if shade:
                    boxes[shade].append(_box(lefts[start], top, lefts[end], bottom))
        return "".join(
            f'<g opacity="{shade / SHADES:g}">{frame.stretched("".join(paths))}</g>'
            for shade, paths in sorted(boxes.items())
        )


def _box(x: float, y: float, other_x: float, other_y: float) -> str:
    return f"M{x:g},{y:g}H{other_x:g}V{other_y:g}H{x:g}z"
