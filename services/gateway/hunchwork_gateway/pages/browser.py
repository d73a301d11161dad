"""What a browser sends: forms, and the cookies that hold its tokens."""

from contextlib import suppress
from typing import Literal
from urllib.parse import parse_qsl

from fastapi import Request, Response

from hunchwork_gateway.gateway import NotSignedIn
from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.rendering import redirect
from hunchwork_gateway.pages.visits import NO_TOKEN, accepted_languages, embedding
from hunchwork_gateway.participation import Participation, take_part
from hunchwork_gateway.typed_numbers import typed_number
from hunchwork_gateway.web import MAX_BODY_BYTES, gateway_of, read_body, refuse_other_sites
from hunchwork_shared.errors import Invalid

Role = Literal["participant", "owner", "administrator"]
COOKIE_LIFE_S = 400 * 86_400  # the most that browsers allow


async def read_form(request: Request, limit: int = MAX_BODY_BYTES) -> dict[str, str]:
    refuse_other_sites(request)
    fields = parse_qsl((await read_body(request, limit)).decode(errors="replace"), keep_blank_values=True)
    return {name: value.strip() for name, value in fields}


def number_from_browser(text: str) -> float:
    return typed_number(text, accepted_languages.get())


def number_in(form: dict[str, str], name: str, label: str | None = None) -> float | None:
    """None for a field that was left blank. The label tells a form's fields apart in an error."""
    try:
        return number_from_browser(form[name]) if form.get(name) else None
    except Invalid as error:
        raise (Invalid("{label}: {problem}", label=label, problem=error) if label else error) from None


def token_of(request: Request, role: Role) -> str | None:
    if role == "participant" and (frame := embedding.get()):
        return None if frame.token == NO_TOKEN else frame.token
    return request.cookies.get(f"hunchwork_{role}")


def keep_token(
    request: Request, response: Response, role: Role, token: str, path: str | None = None
) -> Response:
    return set_cookie(request, response, f"hunchwork_{role}", token, path)


def set_cookie(
    request: Request, response: Response, name: str, value: str, path: str | None = None
) -> Response:
    """An empty value removes the cookie. An embedded page leaves the browser's cookies alone."""
    if embedding.get() is None:
        response.set_cookie(
            name,
            value,
            max_age=COOKIE_LIFE_S if value else 0,
            path=path or STUDY.format(**request.path_params),
            secure=request.url.scheme == "https",
            httponly=True,
            samesite="lax",
        )
    return response


def sign_in(request: Request, study: str, token: str, path: str) -> Response:
    return keep_token(request, redirect(study, path, token), "participant", token)


def sign_out(request: Request, response: Response) -> Response:
    return keep_token(request, response, "participant", "")


async def participant(request: Request, study: str) -> Participation:
    me = await take_part(gateway_of(request), study, token_of(request, "participant"))
    if request.method == "GET":
        await me.refresh()
    return me


async def visitor(request: Request, study: str) -> Participation | None:
    """For a page that strangers may see too."""
    with suppress(NotSignedIn):
        return await participant(request, study)
    return None
