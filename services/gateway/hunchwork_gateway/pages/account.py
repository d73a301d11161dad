"""A participant's hold on their own data: coming back, leaving a device, downloading and deleting."""

import msgspec
from fastapi import APIRouter, Request, Response

from hunchwork_gateway.board import pseudonym
from hunchwork_gateway.gateway import Forbidden, NotSignedIn
from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.browser import participant, read_form, sign_in, sign_out, visitor
from hunchwork_gateway.pages.participant_page import participant_page
from hunchwork_gateway.pages.rendering import page, redirect
from hunchwork_gateway.participation import Participation, participation_of, take_part
from hunchwork_gateway.participation.own_data import own_data
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.study import Study

router = APIRouter(prefix=STUDY, include_in_schema=False)


@router.get("/me")
async def account(request: Request, study: str) -> Response:
    return _account_page(request, await participant(request, study))


@router.post("/me/link")
async def make_private_link(request: Request, study: str) -> Response:
    me, _form = await participant(request, study), await read_form(request)
    site = str(request.base_url).rstrip("/")
    return _account_page(
        request, me, f"{site}{STUDY.format(study=study)}/resume?token={await me.new_token()}"
    )


@router.post("/me/revocations")
async def sign_out_elsewhere(request: Request, study: str) -> Response:
    me, _form = await participant(request, study), await read_form(request)
    await me.sign_out_elsewhere()
    return redirect(study, "/me?revoked")


@router.post("/me/credit")
async def choose_credit(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    await me.prefer(form.get("credited") == "yes", me.reminders)
    return redirect(study, "/me#credit")


def _account_page(request: Request, me: Participation, link: str | None = None) -> Response:
    return participant_page(
        request,
        me,
        "account",
        link=link,
        revoked="revoked" in request.query_params,
        pseudonym=pseudonym(me.participant.id),
    )


@router.get("/me/download")
async def download(request: Request, study: str) -> Response:
    content = msgspec.json.format(encode(own_data(await participant(request, study))))
    headers = {
        "Content-Disposition": f'attachment; filename="{study}-my-data.json"',
        "Cache-Control": "no-store",
    }
    return Response(content, headers=headers, media_type="application/json")


@router.get("/me/delete")
async def confirm_deletion(request: Request, study: str) -> Response:
    return participant_page(request, await participant(request, study), "delete")


@router.post("/me/delete")
async def delete(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    try:
        if "confirm" not in form:
            raise Invalid("Tick the box to confirm.")
        await me.erase()
    except HunchworkError as error:
        return participant_page(request, me, "delete", error)
    return sign_out(request, redirect(study, "/deleted"))


@router.get("/deleted")
async def deleted(request: Request, study: str) -> Response:
    if await visitor(request, study):
        return redirect(study, "/me")
    return page("deleted", await gateway_of(request).study(study))


@router.get("/resume")
async def resume(request: Request, study: str, token: str = "") -> Response:
    try:
        holder = await take_part(gateway_of(request), study, token)
    except NotSignedIn:
        raise Forbidden("This private link is not valid, or no longer is.") from None
    return await resume_as(request, holder.study, holder.participant.id, "/resume")


async def resume_as(request: Request, study: Study, participant_id: str, path: str) -> Response:
    """Each device gets a token of its own, so that leaving one revokes neither the link nor the others."""
    if me := await visitor(request, study.id):
        return (
            redirect(study.id)
            if me.participant.id == participant_id
            else someone_else_page(request, me, path)
        )
    token = await participation_of(gateway_of(request), study, participant_id).new_token()
    return sign_in(request, study.id, token, "")


def someone_else_page(request: Request, me: Participation, path: str) -> Response:
    """For a link that is not of the person whom this browser is signed in as."""
    return participant_page(request, me, "leave", then=f"{path}?{request.url.query}")


@router.get("/leave")
async def confirm_leaving(request: Request, study: str) -> Response:
    return participant_page(request, await participant(request, study), "leave", then="")


@router.post("/leave")
async def leave(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    await me.sign_out()
    then = form.get("then", "")
    return sign_out(request, redirect(study, then if then.startswith(("?", "/resume?")) else ""))
