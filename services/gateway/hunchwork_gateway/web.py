"""What the API and the pages share: reading a request, and the status that an error deserves."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from hunchwork_gateway.gateway import Forbidden, Gateway, NotSignedIn
from hunchwork_gateway.language import _, sentence
from hunchwork_gateway.rate_limits import TooFast, network_of
from hunchwork_shared.errors import Conflict, Halted, HunchworkError, Invalid, NotFound, Unavailable

MAX_BODY_BYTES = 64 * 1024

_STATUSES: dict[type[Exception], int] = {
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    Invalid: 422,
    Halted: 503,
}


class PlainRoute(APIRoute):
    """For the routes that carry the load, whose endpoints take only the request and the parts of the path.

    It leaves out FastAPI's dependency solver, which would take a sixth of an answer's time.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        async def handle(request: Request) -> Response:
            response: Response = await self.endpoint(request, **request.path_params)
            return response

        return handle


def gateway_of(request: Request) -> Gateway:
    gateway: Gateway = request.app.state["gateway"]
    return gateway


def address_of(request: Request) -> str:
    """The caller's network, to count their requests by. It is never stored."""
    return network_of(request.client.host) if request.client else ""


def refuse_other_sites(request: Request) -> None:
    """Browsers name a form's site in Sec-Fetch-Site over HTTPS and on localhost, and always in Origin."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        ours = site in ("same-origin", "none")
    else:
        ours = "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")
    if not ours:
        raise Forbidden("This form was sent from another site, so it was ignored.")


async def read_body(request: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, _("A request may hold up to {size} KB.", size=limit // 1024))
    return bytes(body)


def describe(error: Exception) -> tuple[int, str, dict[str, str]]:
    """The status, the sentence and the headers for an error. Internals are never shown."""
    match error:
        case HTTPException():
            return error.status_code, error.detail, dict(error.headers or {})
        case NotSignedIn():
            return 401, sentence(error), {"WWW-Authenticate": "Bearer"}
        case TooFast():
            return 429, sentence(error), {"Retry-After": str(error.retry_after_s)}
        case Unavailable():
            advice = _("The study cannot be reached just now. Try again: nothing is counted twice.")
            return 503, advice, {"Retry-After": "2"}
        case HunchworkError() if status := _STATUSES.get(type(error)):
            return status, sentence(error), {}
    return 500, _("Something went wrong on our side."), {}
