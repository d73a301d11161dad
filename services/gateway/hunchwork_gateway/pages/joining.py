"""The way in: choosing a study, screening and consent."""

from fastapi import APIRouter, Request, Response

from hunchwork_gateway.gateway import Forbidden
from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.account import resume_as, someone_else_page
from hunchwork_gateway.pages.browser import participant, read_form, sign_in, visitor
from hunchwork_gateway.pages.home import home_page
from hunchwork_gateway.pages.participant_page import participant_page
from hunchwork_gateway.pages.rendering import page, redirect
from hunchwork_gateway.participation.joining import check_invitation, invitee, join
from hunchwork_gateway.web import address_of, gateway_of
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.events import INVITED
from hunchwork_shared.study import Study

router = APIRouter(include_in_schema=False)


@router.get("/")
async def list_studies(request: Request) -> Response:
    studies = list(gateway_of(request).replica.studies.running.values())
    return redirect(studies[0].id) if len(studies) == 1 else page("studies", None, studies=studies)


@router.get(STUDY)
async def welcome(request: Request, study: str) -> Response:
    gateway, me = gateway_of(request), await visitor(request, study)
    shown, link = await gateway.study(study), request.query_params
    invitation, recruitment = link.get("invitation", ""), shown.rules.recruitment
    recruitment_id = link.get(recruitment.id_parameter, "") if recruitment else ""
    try:
        is_personal = await check_invitation(gateway, shown, invitation) == INVITED
    except Forbidden:
        if me is None:
            raise
        is_personal = False
    if is_personal and (returning := invitee(shown, invitation)):
        return await resume_as(request, shown, returning, "")
    if me is None:
        return _welcome_page(request, shown, {"invitation": invitation, "recruitment_id": recruitment_id})
    is_other_recruit = recruitment_id and (
        gateway.find_by_contact(shown, "recruitment", recruitment_id) != me.participant.id
    )
    return someone_else_page(request, me, "") if is_personal or is_other_recruit else home_page(request, me)


@router.post(STUDY)
async def consent(request: Request, study: str) -> Response:
    form, gateway = await read_form(request), gateway_of(request)
    # A second join would replace their cookie, and with it their only way back to their answers.
    if await visitor(request, study):
        return redirect(study, "/answer")
    joined = await gateway.study(study)
    screening = [form.get(f"eligible{number}") for number in range(len(joined.rules.eligibility))]
    try:
        _require_consent(form, joined)
        membership = await join(
            gateway,
            joined,
            address_of(request),
            "web",
            invitation=form.get("invitation"),
            eligibility=[answer == "yes" for answer in screening if answer],
            recruitment_id=form.get("recruitment_id") if joined.rules.recruitment else None,
        )
    except Forbidden:
        raise
    except HunchworkError as error:
        return _welcome_page(request, joined, form, error)
    return sign_in(request, study, membership.token, "/answer")


@router.get(STUDY + "/consent")
async def terms(request: Request, study: str) -> Response:
    return participant_page(request, await participant(request, study), "consent", form={})


@router.post(STUDY + "/consent")
async def renew_consent(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    try:
        _require_consent(form, me.study)
        await me.renew_consent()
    except HunchworkError as error:
        return participant_page(request, me, "consent", error, form=form)
    return redirect(study, "/answer")


def _require_consent(form: dict[str, str], study: Study) -> None:
    """The box names the terms that were on the page, which may have changed since."""
    if form.get("consent", "") not in map(str, range(study.consent_revision, study.revision + 1)):
        raise Invalid("Please read the terms below, and tick the box if you agree.")


def _welcome_page(
    request: Request, study: Study, form: dict[str, str], error: Exception | None = None
) -> Response:
    return page("welcome", study, error, form=form, counts=gateway_of(request).published.view(study).figures)
