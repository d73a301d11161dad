"""Marks between two axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from markupsafe import escape

from hunchwork_gateway.charts.axes import Axis
from hunchwork_gateway.charts.marks import Frame, Mark

# In pixels. The labels of the upright axis hang in the left margin, which charts.css leaves free.
ABOVE, BELOW, KEY_LINE, MARGIN = 30, 44, 20, 48
FILE_WIDTH, FILE_HEADING = 720, 44


@dataclass(frozen=True)
class Chart:
    """In a template, `{{ chart }}` draws it. `title` is all that a screen reader hears, so add a table."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    height: int = 170

    def __html__(self) -> str:
        return (
            f'<svg class="chart" role="img" aria-label="{escape(self.title)}" height="{self._full_height}">'
            f"{self._drawing()}</svg>"
        )

    def as_file(self) -> str:
        style = files("hunchwork_gateway").joinpath("pages/static/charts.css").read_text("utf-8")
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" font-family="sans-serif" '
            f'viewBox="0 0 {FILE_WIDTH} {FILE_HEADING + self._full_height + KEY_LINE}">'
            f"<title>{escape(self.title)}</title><style>{style}</style>"
            '<rect width="100%" height="100%" fill="white"/>'
            f'<text x="{MARGIN / 2}" y="28" font-weight="bold">{escape(self.title)}</text>'
            f'<svg class="chart" x="{1.5 * MARGIN}" y="{FILE_HEADING}" width="{FILE_WIDTH - 2.5 * MARGIN}">'
            f"{self._drawing()}</svg></svg>\n"
        )

    @property
    def _named(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.name]

    @property
    def _full_height(self) -> int:
        return ABOVE + self.height + BELOW + KEY_LINE * len(self._named)

    def _drawing(self) -> str:
        frame = Frame(self.x, self.y, self.height)
        marks = (mark.group(frame) for mark in self.marks)
        return (
            f'<g transform="translate(0 {ABOVE})">{"".join((*self._axes(frame), *marks, *self._key()))}</g>'
        )

    def _axes(self, frame: Frame) -> Iterator[str]:
        yield f'<text x="{4 - MARGIN}" y="-16">{escape(self.y.title)}</text>'
        for tick, label in self.y.ticks.items():
            y = frame.down(tick)
            yield f'<line class="{"rule" if tick else "zero"}" x2="100%" y1="{y:g}" y2="{y:g}"/>'
            yield f'<text x="-8" y="{y + 4:g}" text-anchor="end">{escape(label)}</text>'
        for tick, label in self.x.ticks.items():
            x = f"{frame.across(tick):g}%"
            yield f'<line class="zero" x1="{x}" x2="{x}" y1="{self.height}" y2="{self.height + 4}"/>'
            yield f'<text x="{x}" y="{self.height + 18}" text-anchor="middle">{escape(label)}</text>'
        yield f'<text x="50%" y="{self.height + 37}" text-anchor="middle">{escape(self.x.title)}</text>'

    def _key(self) -> Iterator[str]:
        for line, mark in enumerate(self._named):
            yield (
                f'<g transform="translate({4 - MARGIN} {self.height + BELOW + KEY_LINE * line + 10})">'
                f'<g class="{mark.classes}">{mark.sample}</g>'
                f'<text x="28" y="4">{escape(mark.name)}</text></g>'
            )
