"""The dashboard's page."""

from http import HTTPStatus

from fastapi import Request, Response

from hunchwork_gateway import language
from hunchwork_gateway.pages.dashboard.figures import Figures
from hunchwork_gateway.pages.dashboard.findings import Findings
from hunchwork_gateway.pages.owner.session import owner_page, owner_router, signed_in_owner
from hunchwork_gateway.paging import PAGE_SIZE
from hunchwork_shared.snapshots import Counts, Model, Routing

router = owner_router()


@router.get("/dashboard")
async def dashboard(request: Request, study: str, start: str = "", seen: str = "") -> Response:
    """`start` is the first question to list. The page's script sends the version that it has `seen`."""
    owner = await signed_in_owner(request, study)
    shown, gateway, published = owner.study, owner.gateway, owner.gateway.published
    counts, model = published.get(study, Counts), published.get(study, Model)
    parts = (shown, counts, model, published.get(study, Routing))
    version = "-".join(str(part.position if part else 0) for part in parts)
    if seen == version:
        return Response(status_code=HTTPStatus.NO_CONTENT, headers={"Cache-Control": "no-store"})
    result = gateway.result(shown, for_owner=True)
    findings = published.once(
        shown, ("findings", language.current()), model, lambda: Findings(shown, result, PAGE_SIZE)
    )
    figures = Figures(
        shown, counts, findings, model.without_agents if model else None, gateway.progress(shown)
    )
    starts = {str(row + 1): row for row in range(0, len(figures.collected), PAGE_SIZE)}
    return owner_page(
        "dashboard/dashboard",
        owner,
        figures=figures,
        version=version,
        model_is_current=model is not None and model.position >= shown.input_position,
        first_row=starts.get(start, 0),
        most_rows=PAGE_SIZE,
    )
