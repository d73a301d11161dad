"""Looking at participants, and taking them out."""

from fastapi import Request, Response
from msgspec import Struct

from hunchwork_gateway.api.owner.signing_in import as_owner, owner_router
from hunchwork_gateway.api.wire import body, documented, reply
from hunchwork_gateway.ownership import people, recruits
from hunchwork_gateway.ownership.drafts import checked
from hunchwork_gateway.paging import Page, page_number

router = owner_router()


class Excluding(Struct, forbid_unknown_fields=True):
    participants: list[str]
    # False counts them again.
    excluded: bool = True


class Changed(Struct):
    changed: int


@router.get("/participants", openapi_extra=documented(Page[people.Person]))
async def participants(request: Request, study: str) -> Response:
    """Takes `page`, `show` (all, flagged, excluded or automated), and `like` or `near` with an id."""
    owner, query = await as_owner(request, study), request.query_params
    view = checked(dict(query), people.View)
    return reply(people.Listing(owner).page(view, page_number(query)))


@router.get("/recruits", openapi_extra=documented(Page[recruits.Recruit]))
async def recruited(request: Request, study: str) -> Response:
    """Those with a recruitment id, and whether they have completed. Takes `?page=`."""
    return reply(recruits.page(await as_owner(request, study), page_number(request.query_params)))


@router.post("/exclusions", openapi_extra=documented(Changed, Excluding))
async def exclude(request: Request, study: str) -> Response:
    """Their data stays in the log, and out of every figure."""
    owner, wanted = await as_owner(request, study), await body(request, Excluding)
    return reply(Changed(await people.exclude(owner, wanted.participants, wanted.excluded)))


@router.delete("/participants/{participant}", openapi_extra=documented(None))
async def erase(request: Request, study: str, participant: str) -> Response:
    """Erases their data, for good."""
    await people.erase(await as_owner(request, study), participant)
    return reply(None)
