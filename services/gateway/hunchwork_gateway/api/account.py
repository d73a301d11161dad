"""The `/me` routes that are about the participant rather than their tasks."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from hunchwork_gateway.api.participant import reader, writer
from hunchwork_gateway.api.wire import STUDY, body, documented, reply
from hunchwork_gateway.board import pseudonym
from hunchwork_gateway.participation import Participation
from hunchwork_gateway.participation.feedback import Feedback, Place, feedback_on, place_of
from hunchwork_gateway.participation.own_data import OwnData, own_data
from hunchwork_gateway.replies import Membership
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.errors import Invalid

router = APIRouter(prefix=STUDY + "/me", tags=["participant"])


class Consent(Struct, forbid_unknown_fields=True):
    consent: bool


class Wish(Struct, forbid_unknown_fields=True):
    """Whether the board names you, by a pseudonym, beside your questions."""

    credited: bool


class Preferences(Struct):
    credited: bool
    pseudonym: str


class Done(Struct):
    participant: str


@router.get("/place", openapi_extra=documented(Place | None))
async def place(request: Request, study: str) -> Response:
    """Your outcome band, and how it and its neighbours answered. Null while there is none to show."""
    return reply(place_of(gateway_of(request), await reader(request, study)))


@router.get("/feedback/{question}", openapi_extra=documented(Feedback | None))
async def feedback(request: Request, study: str, question: str) -> Response:
    """How others answered a question that you have answered, and what your answer does to your prediction."""
    return reply(feedback_on(gateway_of(request), await reader(request, study), question))


@router.post("/consent", openapi_extra=documented(Done, Consent))
async def renew_consent(request: Request, study: str) -> Response:
    """Agree to the study's present terms, after they have changed."""
    me = await reader(request, study)
    if not (await body(request, Consent)).consent:
        raise Invalid("Going on needs your consent.")
    await me.renew_consent()
    return reply(Done(me.participant.id))


@router.get("/preferences", openapi_extra=documented(Preferences))
async def preferences(request: Request, study: str) -> Response:
    """Whether the board credits you, and under which pseudonym."""
    return reply(_preferences(await reader(request, study)))


@router.put("/preferences", openapi_extra=documented(Preferences, Wish))
async def prefer(request: Request, study: str) -> Response:
    """Choose whether the board credits you."""
    me = await reader(request, study)
    await me.prefer((await body(request, Wish)).credited, me.reminders)
    return reply(_preferences(me))


@router.post("/tokens", openapi_extra=documented(Membership))
async def new_token(request: Request, study: str) -> Response:
    """Another token of yours. `/s/{study}/resume?token=` followed by it is a private link to the pages."""
    me = await writer(request, study)
    return reply(Membership(me.participant.id, await me.new_token()))


@router.delete("/tokens/current", openapi_extra=documented(Done))
async def sign_out(request: Request, study: str) -> Response:
    """Revoke the token of this request."""
    me = await writer(request, study)
    await me.sign_out()
    return reply(Done(me.participant.id))


@router.post("/revocations", openapi_extra=documented(Done))
async def sign_out_elsewhere(request: Request, study: str) -> Response:
    """Revoke all your tokens and private links but the token of this request."""
    me = await writer(request, study)
    await me.sign_out_elsewhere()
    return reply(Done(me.participant.id))


@router.get("/export", openapi_extra=documented(OwnData))
async def export(request: Request, study: str) -> Response:
    """Your answers with their earlier versions, your outcome, proposals, preferences and contact details."""
    return reply(own_data(await reader(request, study)))


@router.delete("", openapi_extra=documented(Done))
async def erase(request: Request, study: str) -> Response:
    """Erase your data, for good. Accepted questions stay, with no link to you."""
    me = await writer(request, study)
    await me.erase()
    return reply(Done(me.participant.id))


def _preferences(me: Participation) -> Preferences:
    return Preferences(me.is_credited, pseudonym(me.participant.id))
