"""Who is signed in to an owner's page, and the frame that those pages share."""

from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from hunchwork_gateway.links import STUDY
from hunchwork_gateway.ownership import Moderator, Ownership
from hunchwork_gateway.pages.browser import token_of
from hunchwork_gateway.pages.owner import phrases
from hunchwork_gateway.pages.rendering import page, redirect
from hunchwork_gateway.web import gateway_of


def owner_router() -> APIRouter:
    return APIRouter(prefix=STUDY + "/owner", include_in_schema=False)


async def signed_in_owner(request: Request, study: str) -> Ownership:
    return await Ownership.of(gateway_of(request), study, token_of(request, "owner"))


async def signed_in_moderator(request: Request, study: str) -> Moderator:
    """The owner is one too."""
    return await Moderator.of(gateway_of(request), study, token_of(request, "owner"))


def owner_page(
    name: str, staff: Moderator, error: Exception | None = None, **context: object
) -> HTMLResponse:
    """For a template that extends owner/layout.html."""
    return page(
        name, staff.study, error, staff=staff, waiting=staff.queue_length(), phrases=phrases, **context
    )


def back_to(staff: Moderator, path: str, **query: object) -> Response:
    """`done` in the query names one of `phrases.DONE`, which the page then shows."""
    given = urlencode({key: value for key, value in query.items() if value})
    return redirect(staff.study.id, f"/owner{path}{'?' if given else ''}{given}")
