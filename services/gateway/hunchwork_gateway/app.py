"""Puts the API and the pages together as one web application."""

import logging
from collections.abc import Mapping
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from hunchwork_gateway import api, pages
from hunchwork_gateway.api.wire import DocumentedApp, problem
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.pages.rendering import error_page
from hunchwork_gateway.pages.visits import Visits
from hunchwork_gateway.reminders.outreach import Outreach
from hunchwork_gateway.web import PlainRoute
from hunchwork_shared.errors import HunchworkError, Unavailable
from hunchwork_shared.study_file import StudyFile

# Routes are tried in order, so the busiest come first.
ROUTES = sorted(
    (route for router in (*api.ROUTERS, *pages.ROUTERS) for route in router.routes),
    key=lambda route: not isinstance(route, PlainRoute),
)

logger = logging.getLogger(__name__)


def create_app(
    gateway: Gateway, outreach: Outreach | None = None, study_templates: Mapping[str, StudyFile] | None = None
) -> FastAPI:
    app = DocumentedApp(
        title="Hunchwork",
        version=version("hunchwork"),
        # FastAPI's own documentation pages load from another host.
        docs_url=None,
        redoc_url=None,
        # A trace would hold the token of an owner's login link.
        telemetry={"tracing": False, "metrics": False, "logs": False, "operation_spans": False},
        routes=ROUTES,
    )
    app.state.gateway = gateway
    app.state.study_templates = study_templates or {}
    app.state.outreach = outreach or Outreach(gateway)
    app.add_middleware(Visits, gateway=gateway)
    app.mount("/static", StaticFiles(packages=[(pages.__name__, "static")]))
    for kind in (HunchworkError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _report)
    return app


async def _report(request: Request, error: Exception) -> Response:
    if isinstance(error, Unavailable):
        logger.warning("%s", error)
    return problem(error) if request.scope["path"].startswith("/api/") else error_page(request, error)
