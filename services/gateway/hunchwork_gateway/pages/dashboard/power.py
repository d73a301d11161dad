"""Each question's power, the r² that it has alone, and the patterns in it."""

import math
from collections.abc import Callable, Sequence
from statistics import StatisticsError, correlation, linear_regression
from typing import NamedTuple

from hunchwork_gateway.charts import Axis, Band, Chart, Dots, Line
from hunchwork_gateway.language import _, figure, percent
from hunchwork_gateway.pages.dashboard.chance import power_ceiling
from hunchwork_gateway.pages.dashboard.outlook import FEWEST_ANSWERS
from hunchwork_shared.questions import Question
from hunchwork_shared.results import QuestionResult

MOST_DOTS = 300
# Bongard et al. fit their line to the twenty strongest questions.
MOST_FITTED, FEWEST_FITTED = 20, 5
# The foot of the logarithmic axis.
LEAST_POWER = 0.001
CURVE_STEPS = 40


class Ranked(NamedTuple):
    question: Question
    found: QuestionResult
    posed: int
    power: float
    low: float
    high: float


class Scatter(NamedTuple):
    chart: Chart
    correlation: float | None


class PowerLaw(NamedTuple):
    chart: Chart
    questions: int
    slope: float
    r2: float


def against_order(ranked: Sequence[Ranked]) -> Scatter:
    title = _("Power against the order in which questions were posed")
    return _scatter(title, _("Order posed"), ranked, lambda each: each.posed, [])


def against_answers(ranked: Sequence[Ranked]) -> Scatter:
    most = max(each.found.answers for each in ranked)
    counts = [most * (step / CURVE_STEPS) ** 2 for step in range(CURVE_STEPS + 1)]
    noise = Band(
        [(each, power_ceiling(each)) for each in counts], name=_("Noise, 19 times in 20"), tone="faint"
    )
    title = _("Power against the number of answers")
    return _scatter(title, _("Answers"), ranked, lambda each: each.found.answers, [noise])


def power_law(ranked: Sequence[Ranked]) -> PowerLaw | None:
    """None where too few questions have any power, or all have the same."""
    powers = sorted(
        (each.power for each in ranked if each.found.answers >= FEWEST_ANSWERS and each.power >= LEAST_POWER),
        reverse=True,
    )[:MOST_DOTS]
    fitted = powers[:MOST_FITTED]
    if len(fitted) < FEWEST_FITTED or fitted[0] == fitted[-1]:
        return None
    logs = [math.log(rank + 1) for rank in range(len(fitted))], [math.log(power) for power in fitted]
    slope, intercept = linear_regression(*logs)
    line = [(rank, math.exp(intercept) * rank**slope) for rank in (1, len(fitted))]
    chart = Chart(
        _("Power against rank, on logarithmic scales"),
        Axis.log(_("Rank"), (1, len(powers))),
        Axis.log(_("Power (r²)"), [*powers, min(line[0][1], 1), line[1][1]], _small_percent),
        [Dots(list(enumerate(powers, 1))), Line(line, name=_("Fitted line"), tone="second")],
    )
    return PowerLaw(chart, len(fitted), slope, correlation(*logs) ** 2)


def _small_percent(share: float) -> str:
    return _("{number}%", number=figure(100 * share))


def _scatter(
    title: str, x_title: str, ranked: Sequence[Ranked], place: Callable[[Ranked], int], behind: list[Band]
) -> Scatter:
    places, powers = list(map(place, ranked)), [each.power for each in ranked]
    shown = ranked[:: math.ceil(len(ranked) / MOST_DOTS)]

    def points(holds: bool) -> list[tuple[float, float]]:
        return [(place(each), each.power) for each in shown if each.found.significant == holds]

    chart = Chart(
        title,
        Axis.counting(x_title, max(places)),
        Axis.around(_("Power (r²)"), (0, *powers), percent, finest=0.01),
        [
            *behind,
            Dots(points(False), name=_("Does not hold yet"), tone="faint"),
            Dots(points(True), name=_("Holds")),
        ],
    )
    try:
        return Scatter(chart, correlation(places, powers))
    except StatisticsError:
        return Scatter(chart, None)
