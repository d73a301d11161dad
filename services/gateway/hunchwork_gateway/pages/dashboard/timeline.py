"""A study over time, read at a fixed number of even moments. Only elapsed time is shown, never a date."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from hunchwork_gateway.charts import Axis, Band, Chart, Dots, Line
from hunchwork_gateway.language import _, percent
from hunchwork_gateway.pages.dashboard.chance import noise_ceiling
from hunchwork_shared.errors import Phrase
from hunchwork_shared.fold import TALLY_EVERY_MS
from hunchwork_shared.results import Result
from hunchwork_shared.study import Study, Tally

STEPS, STEPS_IN_TABLE_ROW = 60, 6
# A tiny study can score far below zero, which would flatten the rest of the curve.
LOWEST_R2 = -0.2
_UNITS = (
    (86_400_000, Phrase("Days since the start")),
    (3_600_000, Phrase("Hours since the start")),
    (60_000, Phrase("Minutes since the start")),
)
_TIME = attrgetter("time_ms")


class Moment(NamedTuple):
    elapsed: float
    participants: int
    questions: int
    replies: int
    # From the latest fit, if there had been one.
    examples: int | None
    r2: float | None

    @property
    def noise(self) -> float:
        return noise_ceiling(self.examples or 0)


class Timeline:
    """It has no moments for a study that arrived all at once, as an imported table does."""

    def __init__(self, study: Study, result: Result) -> None:
        self._study, self._result = study, result
        tallies = study.tallies
        self._span_ms = tallies[-1].time_ms + TALLY_EVERY_MS - tallies[0].time_ms if len(tallies) > 1 else 0
        self._unit_ms, title = next((each for each in _UNITS if self._span_ms >= 3 * each[0]), _UNITS[-1])
        self.axis = Axis.around(_(title), (0, self._span_ms / self._unit_ms))

    @cached_property
    def moments(self) -> list[Moment]:
        if not self._span_ms:
            return []
        study, fits = self._study, list(self._study.fits.values())
        now = Tally(0, study.rows, len(study.columns), len(study.ledger.rows))
        moments = []
        for elapsed_ms in (self._span_ms * step // STEPS for step in range(STEPS + 1)):
            time_ms = study.tallies[0].time_ms + elapsed_ms
            later, fitted = (
                bisect_left(study.tallies, time_ms, key=_TIME),
                bisect_right(fits, time_ms, key=_TIME),
            )
            tally = study.tallies[later] if later < len(study.tallies) else now
            skill = (fits[fitted - 1].examples, fits[fitted - 1].r2) if fitted else (None, None)
            moments.append(Moment(elapsed_ms / self._unit_ms, *tally[1:], *skill))
        if self._result.examples:
            moments[-1] = moments[-1]._replace(examples=self._result.examples, r2=self._result.skill.r2)
        return moments

    @property
    def rows(self) -> list[Moment]:
        return self.moments[::STEPS_IN_TABLE_ROW]

    def growth(self) -> list[Chart]:
        titles = {"participants": _("People"), "questions": _("Questions"), "replies": _("Answers and skips")}
        return [
            Chart(
                _("{what} over time", what=title),
                self.axis,
                Axis.counting(title, getattr(self.moments[-1], field)),
                [Line([(each.elapsed, getattr(each, field)) for each in self.moments])],
                height=130,
            )
            for field, title in titles.items()
        ]

    def skill(self) -> Chart | None:
        scores = [(each.elapsed, max(each.r2, LOWEST_R2)) for each in self.moments if each.r2 is not None]
        if len(scores) < 2:
            return None
        noise = [(each.elapsed, each.noise) for each in self.moments if each.r2 is not None]
        shown = (0, 0.1, noise[-1][1], *(r2 for _elapsed, r2 in scores))
        return Chart(
            _("Skill over time, beside what noise would give"),
            self.axis,
            Axis.around(_("R² on unseen examples"), shown, percent, finest=0.01),
            [
                Band(noise, name=_("Noise, 19 times in 20"), tone="faint"),
                Line(scores, name=_("This study")),
                Dots(scores[-1:]),
            ],
            height=220,
        )
