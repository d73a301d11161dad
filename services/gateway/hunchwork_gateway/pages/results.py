"""The ranking, the board of hunches, and a panel's table."""

from fastapi import APIRouter, Request, Response

from hunchwork_gateway.board import best_hunches
from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.browser import token_of, visitor
from hunchwork_gateway.pages.rendering import page
from hunchwork_gateway.paging import page_number, page_of
from hunchwork_gateway.panel_table import finished_table
from hunchwork_gateway.participation import Participation
from hunchwork_gateway.participation.feedback import place_of
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.study import Study

router = APIRouter(prefix=STUDY, include_in_schema=False)


@router.get("/results")
async def results(request: Request, study: str) -> Response:
    gateway, (shown, me) = gateway_of(request), await _reader(request, study)
    view = gateway.published.view(shown)
    return page(
        "results",
        shown,
        me=me,
        result=view.result,
        ranking=page_of(view.result.questions, page_number(request.query_params)),
        counts=view.figures,
        progress=gateway.progress(shown),
        place=me and place_of(gateway, me),
    )


@router.get("/board")
async def board(request: Request, study: str) -> Response:
    shown, me = await _reader(request, study)
    own = {item.id for item, _ruling in me.proposals()} if me else set()
    return page("board", shown, me=me, hunches=best_hunches(gateway_of(request), shown), own=own)


@router.get("/table")
async def table(request: Request, study: str) -> Response:
    shown, me = await _reader(request, study)
    rows = [row for row in finished_table(gateway_of(request), shown) if row.retired != "removed"]
    return page("table", shown, me=me, rows=page_of(rows, page_number(request.query_params)))


async def _reader(request: Request, study: str) -> tuple[Study, Participation | None]:
    gateway, me = gateway_of(request), await visitor(request, study)
    shown = await gateway.study(study)
    is_enough = me is not None and shown.rules.results != "owner"
    await gateway.require_may_see_results(shown, token_of(request, "participant" if is_enough else "owner"))
    return shown, me
