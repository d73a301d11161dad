"""Turns templates into responses."""

from http import HTTPStatus

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from hunchwork_gateway import language
from hunchwork_gateway.gateway import NotSignedIn
from hunchwork_gateway.pages import wording
from hunchwork_gateway.web import describe
from hunchwork_shared.study import Study

STUDY = "/s/{study}"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    lstrip_blocks=True,
    extensions=["jinja2.ext.i18n"],
)
_templates.policies["ext.i18n.trimmed"] = True
_templates.install_gettext_callables(  # type: ignore[attr-defined]
    language.lookup, language.lookup_plural, newstyle=True
)
_templates.globals.update(say=wording, language=language.current)
_templates.filters.update(
    figure=language.figure, percent=language.percent, whole=language.whole, typed=language.typed
)


def page(name: str, study: Study | None, error: Exception | None = None, **context: object) -> HTMLResponse:
    """With an error, the same form comes back with the reason, and with what was typed."""
    status, problem, headers = describe(error) if error else (200, None, {})
    home = study and STUDY.format(study=study.id)
    html = _templates.get_template(f"{name}.html").render(
        page=name, study=study, home=home, problem=problem, **context
    )
    return HTMLResponse(html, status, _HEADERS | headers)


def redirect(study_id: str, path: str = "") -> RedirectResponse:
    return RedirectResponse(STUDY.format(study=study_id) + path, HTTPStatus.SEE_OTHER, _HEADERS)


def error_page(request: Request, error: Exception) -> HTMLResponse | RedirectResponse:
    if isinstance(error, NotSignedIn) and "/owner" not in request.scope["route"].path:
        return redirect(request.path_params["study"])
    return page("error", None, error, signing_in=isinstance(error, NotSignedIn))
