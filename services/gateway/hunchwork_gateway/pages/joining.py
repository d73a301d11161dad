"""The way in: choosing a study, consenting, and giving the outcome."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from hunchwork_gateway.gateway import NotSignedIn
from hunchwork_gateway.pages.browser import keep_token, number_in, participant, read_form
from hunchwork_gateway.pages.rendering import STUDY, page, redirect
from hunchwork_gateway.pages.wording import typed
from hunchwork_gateway.participation import check_invitation, in_survey, join
from hunchwork_gateway.participation.survey import SurveyParticipation
from hunchwork_gateway.web import address_of, gateway_of
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.snapshots import Counts

router = APIRouter(include_in_schema=False)


def invitation_path(study_id: str, invitation: str) -> str:
    return f"{STUDY.format(study=study_id)}?invitation={invitation}"


@router.get("/")
async def list_studies(request: Request) -> Response:
    studies = list(gateway_of(request).replica.studies.running.values())
    return redirect(studies[0].id) if len(studies) == 1 else page("studies", None, studies=studies)


@router.get(STUDY)
async def welcome(request: Request, study: str) -> Response:
    with suppress(NotSignedIn):
        await participant(request, study)
        return redirect(study, "/answer")
    gateway = gateway_of(request)
    shown = await gateway.study(study)
    invitation = await check_invitation(gateway, shown, request.query_params.get("invitation"))
    return page("welcome", shown, counts=gateway.published.get(study, Counts), invitation=invitation)


@router.post(STUDY)
async def consent(request: Request, study: str) -> Response:
    form, gateway = await read_form(request), gateway_of(request)
    # A second join would replace their cookie, and with it their only way back to their answers.
    with suppress(NotSignedIn):
        await participant(request, study)
        return redirect(study, "/answer")
    joined = await gateway.study(study)
    try:
        if form.get("consent") != str(joined.revision):
            raise Invalid("Please read the terms below, and tick the box if you agree.")
        membership = await join(
            gateway, joined, address_of(request), "web", invitation=form.get("invitation")
        )
    except HunchworkError as error:
        return page("welcome", joined, error, counts=None, invitation=form.get("invitation"))
    return keep_token(request, redirect(study, "/answer"), "participant", membership.token)


@router.get(STUDY + "/outcome")
async def outcome_form(request: Request, study: str) -> Response:
    me = in_survey(await participant(request, study))
    report = me.report
    given = (report.fields or report.readings or {"value": report.value}) if report else {}
    return page("outcome", me.study, form={name: typed(value) for name, value in given.items()})


@router.post(STUDY + "/outcome")
async def report_outcome(request: Request, study: str) -> Response:
    me, form = in_survey(await participant(request, study)), await read_form(request)
    try:
        await _report(me, form)
    except HunchworkError as error:
        return page("outcome", me.study, error, form=form)
    return redirect(study, "/answer")


async def _report(me: SurveyParticipation, form: dict[str, str]) -> None:
    outcome = me.study.rules.outcome
    if outcome.series:
        periods = outcome.series.periods
        await me.report_readings({period: number_in(form, period, period) for period in periods})
    elif outcome.forms:
        await me.report_fields(
            {
                field.id: value
                for each in outcome.forms
                for field in each.fields
                if (value := number_in(form, field.id, field.title)) is not None
            }
        )
    elif (value := number_in(form, "value", outcome.name)) is not None:
        await me.report_value(value)
    else:
        raise Invalid(f"{outcome.name} is missing.")
