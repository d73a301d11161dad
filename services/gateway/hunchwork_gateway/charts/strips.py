"""Charts as high as a line of text. Each repeats the figures beside it, so screen readers skip it."""

from collections.abc import Sequence

from markupsafe import Markup

from hunchwork_gateway.charts.axes import Axis
from hunchwork_gateway.charts.marks import Bars, Dots, Frame, Line, Mark

HEIGHT = 18
_UPRIGHT = Axis("", 0, 1, {})


def interval_strip(low: float, value: float, high: float, most: float, filled: bool) -> Markup:
    """On a scale from 0 to `most`."""
    marks = [
        Line([(low, 0.5), (high, 0.5)], tone="main" if filled else "faint"),
        Dots([(value, 0.5)], tone="main" if filled else "faint"),
    ]
    return _strip(Axis("", 0, most or 1, {}), marks, '<line class="zero" y2="100%"/>')


def levels_strip(counts: Sequence[float]) -> Markup:
    bars = Bars([count / (max(counts) or 1) for count in counts])
    return _strip(Axis("", 0, len(counts), {}), [bars], '<line class="zero" x2="100%" y1="100%" y2="100%"/>')


def _strip(x: Axis, marks: Sequence[Mark], baseline: str) -> Markup:
    drawn = "".join(mark.group(Frame(x, _UPRIGHT, HEIGHT)) for mark in marks)
    return Markup(f'<svg class="chart strip" aria-hidden="true" height="{HEIGHT}">{baseline}{drawn}</svg>')
