"""Choosing reminders, and the pages that an email's links lead to.

Opening a link changes nothing, because mail servers open links to scan them. Its button does.
"""

from fastapi import APIRouter, Request, Response

from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.browser import participant, read_form, sign_in, visitor
from hunchwork_gateway.pages.rendering import page, redirect
from hunchwork_gateway.participation import Participation
from hunchwork_gateway.reminders.by_email import confirm, holder_of
from hunchwork_gateway.reminders.outreach import Outreach
from hunchwork_gateway.web import address_of, gateway_of
from hunchwork_shared.authors import Author
from hunchwork_shared.errors import Conflict, HunchworkError

TELEGRAM_LINK_MS = 3_600_000

router = APIRouter(prefix=STUDY + "/reminders", include_in_schema=False)


def outreach_of(request: Request) -> Outreach:
    outreach: Outreach = request.app.state.outreach
    return outreach


@router.get("")
async def settings(request: Request, study: str) -> Response:
    return _settings_page(request, await participant(request, study))


@router.post("")
async def change(request: Request, study: str) -> Response:
    me, form, outreach = await participant(request, study), await read_form(request), outreach_of(request)
    try:
        if "off" in form:
            await me.stop_reminders()
            return redirect(study, "/reminders")
        if "telegram" in form and outreach.bot and outreach.bot.username:
            return _settings_page(request, me, link=outreach.bot.link(await _brief_token(request, me)))
        if "email" not in form or outreach.email is None:
            raise Conflict("This server cannot send reminders.")
        await outreach.email.ask_to_confirm(me, form["email"], address_of(request))
    except HunchworkError as error:
        return _settings_page(request, me, error, typed=form.get("email", ""))
    return redirect(study, "/reminders?sent")


@router.get("/{purpose}")
async def open_link(request: Request, study: str, purpose: str) -> Response:
    gateway = gateway_of(request)
    me, key = await holder_of(
        gateway, await gateway.study(study), purpose, request.query_params.get("key", "")
    )
    signed_in = await visitor(request, study)
    if purpose == "back" and signed_in and signed_in.participant is me.participant:
        return redirect(study, "/answer")
    return page("reminder_link", me.study, key=key, done=False, replaces=signed_in is not None)


@router.post("/{purpose}")
async def use_link(request: Request, study: str, purpose: str) -> Response:
    gateway = gateway_of(request)
    me, key = await holder_of(
        gateway, await gateway.study(study), purpose, request.query_params.get("key", "")
    )
    if purpose == "stop":
        # A mail program's one-click request comes from another site, and has only the key to show.
        await me.stop_reminders()
        return page("reminder_link", me.study, key=key, done=True)
    await read_form(request)
    if purpose == "back":
        return sign_in(request, study, await me.new_token(), "/answer")
    await confirm(gateway, me, key.address)
    return page("reminder_link", me.study, key=key, done=True)


async def _brief_token(request: Request, me: Participation) -> str:
    gateway = gateway_of(request)
    gateway.writes.spend(me.participant.id)
    author, token = Author(me.study.id, me.participant.id, gateway.now_ms()), gateway.new_token()
    await gateway.replica.record(author.holds_token(token, author.time_ms + TELEGRAM_LINK_MS))
    return token


def _settings_page(
    request: Request,
    me: Participation,
    error: Exception | None = None,
    typed: str = "",
    link: str | None = None,
) -> Response:
    sent = "sent" in request.query_params and request.method == "GET"
    outreach = outreach_of(request)
    return page("reminders", me.study, error, me=me, outreach=outreach, typed=typed, link=link, sent=sent)
