"""The results page, and a panel's table."""

from fastapi import APIRouter, Request, Response

from hunchwork_gateway.pages.rendering import STUDY, page
from hunchwork_gateway.panel_table import finished_table
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.snapshots import Counts

router = APIRouter(prefix=STUDY, include_in_schema=False)


@router.get("/results")
async def results(request: Request, study: str) -> Response:
    gateway = gateway_of(request)
    shown = await gateway.study(study)
    counts = gateway.published.get(study, Counts)
    return page(
        "results", shown, result=gateway.result(shown), counts=counts, progress=gateway.progress(shown)
    )


@router.get("/table")
async def table(request: Request, study: str) -> Response:
    gateway = gateway_of(request)
    shown = await gateway.study(study)
    return page("table", shown, rows=finished_table(gateway, shown))
