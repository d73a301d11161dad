"""Giving one's own outcome, and the chart of one that is a series."""

from fastapi import APIRouter, Request, Response

from hunchwork_gateway.charts import Axis, Chart, Dots, Line
from hunchwork_gateway.language import _, typed
from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.browser import number_in, participant, read_form
from hunchwork_gateway.pages.participant_page import detour, participant_page
from hunchwork_gateway.pages.rendering import redirect
from hunchwork_gateway.participation import Participation, in_survey
from hunchwork_gateway.participation.survey import SurveyParticipation
from hunchwork_gateway.wording import period_name
from hunchwork_shared.errors import HunchworkError, Invalid

MOST_DATES_ON_AXIS = 3

router = APIRouter(prefix=STUDY, include_in_schema=False)


@router.get("/outcome")
async def outcome_form(request: Request, study: str) -> Response:
    me = in_survey(await participant(request, study))
    report = me.report
    given = (report.fields or report.readings or {"value": report.value}) if report else {}
    form = {name: typed(value) for name, value in given.items()}
    return detour(me, needs_outcome=False) or participant_page(request, me, "outcome", form=form)


@router.post("/outcome")
async def report_outcome(request: Request, study: str) -> Response:
    me, form = in_survey(await participant(request, study)), await read_form(request)
    is_first_step = me.study.owes_outcome(me.participant)
    try:
        await _report(me, form)
    except HunchworkError as error:
        return participant_page(request, me, "outcome", error, form=form)
    return redirect(study, "/answer" if is_first_step else "")


async def _report(me: SurveyParticipation, form: dict[str, str]) -> None:
    outcome = me.study.rules.outcome
    if outcome.series:
        periods = outcome.series.periods
        await me.report_readings({each: number_in(form, each, period_name(each)) for each in periods})
    elif fields := {
        field.id: value
        for each in outcome.forms
        for field in each.fields
        if (value := number_in(form, field.id, field.title)) is not None
    }:
        await me.report_fields(fields)
    elif (value := number_in(form, "value", outcome.name)) is not None:
        await me.report_value(value)
    else:
        raise Invalid("{name} is missing.", name=outcome.name)


def series_chart(me: Participation) -> Chart | None:
    outcome, report = me.study.rules.outcome, me.participant.report
    if not (outcome.series and report and report.readings):
        return None
    periods, readings = outcome.series.periods, report.readings
    points = [(at, readings[period]) for at, period in enumerate(periods) if period in readings]
    stride = -(-len(periods) // MOST_DATES_ON_AXIS)
    dates = {float(at): period_name(periods[at]) for at in range(stride // 2, len(periods), stride)}
    return Chart(
        _("Your readings over time"),
        Axis("", -0.5, len(periods) - 0.5, dates),
        Axis.around(outcome.unit or outcome.name, [0, *readings.values()]),
        [Line(points), Dots(points)],
        height=140,
    )
