"""Turns templates into responses."""

from http import HTTPStatus

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.exceptions import HTTPException

from hunchwork_gateway.gateway import NotSignedIn
from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.templating import render
from hunchwork_gateway.pages.visits import embedding
from hunchwork_gateway.web import describe, gateway_of
from hunchwork_shared.errors import NotFound
from hunchwork_shared.study import Study

_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors "
)


def page(name: str, study: Study | None, error: Exception | None = None, **context: object) -> HTMLResponse:
    """With an error, the same form comes back with the reason, and with what was typed."""
    status, problem, headers = describe(error) if error else (200, None, {})
    home = study and _home(study.id)
    common = {"page": name, "study": study, "home": home, "problem": problem}
    html = render(f"{name}.html", {**common, "is_embedded": embedding.get() is not None, **context})
    return HTMLResponse(html, status, _headers() | headers)


def redirect(study_id: str, path: str = "", token: str | None = None) -> RedirectResponse:
    """`token` is that of a participant who is just signing in."""
    return RedirectResponse(_home(study_id, token) + path, HTTPStatus.SEE_OTHER, _headers())


def _home(study_id: str, token: str | None = None) -> str:
    frame = embedding.get()
    return STUDY.format(study=study_id) + (f"/embed/{token or frame.token}" if frame else "")


def _headers() -> dict[str, str]:
    frame = embedding.get()
    return {
        "Content-Security-Policy": _POLICY + (" ".join(frame.origins) if frame else "'none'"),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "same-origin",
        "Cache-Control": "no-store",
    }


def error_page(request: Request, error: Exception) -> HTMLResponse | RedirectResponse:
    is_participants = "study" in request.path_params and "/owner" not in request.scope["route"].path
    if isinstance(error, NotSignedIn) and is_participants:
        return redirect(request.path_params["study"])
    if isinstance(error, HTTPException) and error.status_code == HTTPStatus.NOT_FOUND:
        error = NotFound("There is no such page.")
    study = gateway_of(request).replica.studies.running.get(request.path_params.get("study", ""))
    # Someone who was turned away at the start would only be turned away there again.
    is_start = study and request.method == "GET" and request.scope["path"] == STUDY.format(study=study.id)
    return page("error", study, error, signing_in=isinstance(error, NotSignedIn), is_start=is_start)
