"""Charts as SVG, with no script and no inline style. Their colours are in pages/static/charts.css."""

from hunchwork_gateway.charts.axes import Axis
from hunchwork_gateway.charts.chart import Chart
from hunchwork_gateway.charts.marks import Band, Bars, Dots, Line, Mark, Shades

__all__ = ["Axis", "Band", "Bars", "Chart", "Dots", "Line", "Mark", "Shades"]
