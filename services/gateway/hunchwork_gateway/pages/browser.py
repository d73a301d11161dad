"""What a browser sends: forms, and the cookies that hold its tokens."""

from typing import Literal
from urllib.parse import parse_qsl

from fastapi import Request, Response

from hunchwork_gateway.gateway import Forbidden
from hunchwork_gateway.language import parse_number
from hunchwork_gateway.pages.rendering import STUDY
from hunchwork_gateway.participation import Participation, take_part
from hunchwork_gateway.web import gateway_of, read_body
from hunchwork_shared.errors import Invalid

Role = Literal["participant", "owner"]
COOKIE_LIFE_S = 400 * 86_400  # the most that browsers allow


async def read_form(request: Request) -> dict[str, str]:
    _refuse_other_sites(request)
    fields = parse_qsl((await read_body(request)).decode(errors="replace"), keep_blank_values=True)
    return {name: value.strip() for name, value in fields}


def _refuse_other_sites(request: Request) -> None:
    """Browsers name a form's site in Sec-Fetch-Site over HTTPS and on localhost, and always in Origin."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        ours = site in ("same-origin", "none")
    else:
        ours = "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")
    if not ours:
        raise Forbidden("This form was sent from another site, so it was ignored.")


def number_in(form: dict[str, str], name: str, label: str) -> float | None:
    """None for a field that was left blank."""
    try:
        return parse_number(form[name]) if form.get(name) else None
    except Invalid as error:
        raise Invalid("{label}: {problem}", label=label, problem=error) from None


def token_of(request: Request, role: Role) -> str | None:
    return request.cookies.get(f"hunchwork_{role}")


def keep_token(request: Request, response: Response, role: Role, token: str) -> Response:
    response.set_cookie(
        f"hunchwork_{role}",
        token,
        max_age=COOKIE_LIFE_S,
        path=STUDY.format(**request.path_params),
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )
    return response


async def participant(request: Request, study: str) -> Participation:
    me = await take_part(gateway_of(request), study, token_of(request, "participant"))
    if request.method == "GET":
        await me.refresh()
    return me
