"""The participants: spotting a bad actor or a coordinated group, excluding, erasing, and who completed."""

from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from msgspec import to_builtins

from hunchwork_gateway.ownership import Ownership, people, recruits
from hunchwork_gateway.ownership.drafts import checked
from hunchwork_gateway.pages.browser import read_form
from hunchwork_gateway.pages.owner.forms import Typed
from hunchwork_gateway.pages.owner.session import back_to, owner_page, owner_router, signed_in_owner
from hunchwork_gateway.paging import page_number, page_of
from hunchwork_gateway.participation import participation_of
from hunchwork_shared.errors import HunchworkError, Invalid

RECENT_EXCLUSIONS = 10

router = owner_router()


@router.get("/participants")
async def participants(request: Request, study: str, done: str = "") -> Response:
    return _list_page(request, await signed_in_owner(request, study), done=done)


@router.post("/exclusions")
async def exclude(request: Request, study: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    try:
        done = await _exclude(owner, sent)
    except HunchworkError as error:
        return _list_page(request, owner, error)
    return back_to(owner, "/participants", **to_builtins(_view(request)), done=done)


async def _exclude(owner: Ownership, sent: Typed) -> str:
    if (number := sent.get("undo", "")).isdecimal():
        await people.undo_exclusion(owner, int(number[:9]))
        return "undone"
    ticked = [name.removeprefix("person.") for name in sent if name.startswith("person.")]
    await people.exclude(owner, sent.get("everyone", "").split() or ticked, "include" not in sent)
    return "included" if "include" in sent else "excluded"


@router.get("/participants/{participant}")
async def participant_page(request: Request, study: str, participant: str) -> Response:
    return _person_page(await signed_in_owner(request, study), participant, page_number(request.query_params))


@router.post("/participants/{participant}/erasure")
async def erase(request: Request, study: str, participant: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    if "confirm" not in sent:
        return _person_page(
            owner, participant, error=Invalid("Tick the box to confirm that this cannot be undone.")
        )
    await people.erase(owner, participant)
    return back_to(owner, "/participants", done="erased")


@router.get("/recruits")
async def recruited(request: Request, study: str) -> Response:
    owner = await signed_in_owner(request, study)
    return owner_page(
        "owner/recruits", owner, recruits=recruits.page(owner, page_number(request.query_params))
    )


@router.get("/recruits.csv")
async def recruits_file(request: Request, study: str) -> Response:
    owner = await signed_in_owner(request, study)
    headers = {
        "Content-Disposition": f'attachment; filename="{study}-recruits.csv"',
        "Cache-Control": "no-store",
    }
    return StreamingResponse(recruits.as_csv(owner), headers=headers, media_type="text/csv")


@router.post("/search")
async def find(request: Request, study: str) -> Response:
    """A form, so that a recruitment id or an email address stays out of addresses and their logs."""
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    try:
        return back_to(owner, f"/participants/{people.find(owner, sent.get('who', ''))}")
    except HunchworkError as error:
        return _list_page(request, owner, error)


def _view(request: Request) -> people.View:
    return checked(dict(request.query_params), people.View)


def _list_page(
    request: Request, owner: Ownership, error: Exception | None = None, done: str = ""
) -> Response:
    view = _view(request)
    return owner_page(
        "owner/participants",
        owner,
        error,
        view=view,
        query=urlencode(to_builtins(view)),
        people=people.Listing(owner).page(view, page_number(request.query_params)),
        exclusions=owner.study.exclusions[: -RECENT_EXCLUSIONS - 1 : -1],
        done=done,
    )


def _person_page(
    owner: Ownership, participant_id: str, number: int = 1, error: Exception | None = None
) -> Response:
    them = participation_of(owner.gateway, owner.study, participant_id)
    replies = page_of(list(them.replies().values()), number)
    return owner_page("owner/participant", owner, error, person=them.participant, replies=replies)
