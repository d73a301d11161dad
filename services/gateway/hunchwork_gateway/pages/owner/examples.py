"""A panel's targets and examples, and its table so far."""

from fastapi import Request, Response

from hunchwork_gateway.ownership import Ownership, editing
from hunchwork_gateway.ownership.drafts import checked, revised
from hunchwork_gateway.pages.browser import read_form
from hunchwork_gateway.pages.owner.forms import Typed
from hunchwork_gateway.pages.owner.session import back_to, owner_page, owner_router, signed_in_owner
from hunchwork_gateway.paging import page_number, page_of
from hunchwork_gateway.panel_table import table_of
from hunchwork_shared.errors import HunchworkError
from hunchwork_shared.examples import Example

router = owner_router()


@router.get("/examples")
async def examples(request: Request, study: str, done: str = "") -> Response:
    owner = await signed_in_owner(request, study)
    return _page(owner, number=page_number(request.query_params), done=done)


@router.post("/examples")
async def change_example(request: Request, study: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    described = {"description": sent.get("description", "").replace("\r\n", "\n")}
    try:
        if not (example := sent.get("example")):
            await editing.add_target(owner, checked(described, Example))
        elif "remove" in sent:
            await editing.remove_example(owner, example)
        else:
            await editing.edit_target(owner, revised(owner.study.panel.row(example).example, described))
    except HunchworkError as error:
        return _page(owner, error, sent)
    return back_to(owner, "/examples", done="removed" if "remove" in sent else "saved")


@router.get("/table")
async def table(request: Request, study: str) -> Response:
    owner = await signed_in_owner(request, study)
    rows = page_of(table_of(owner.gateway, owner.study), page_number(request.query_params))
    return owner_page("table", owner, frame="owner/layout.html", rows=rows)


def _page(
    owner: Ownership,
    error: Exception | None = None,
    sent: Typed | None = None,
    number: int = 1,
    done: str = "",
) -> Response:
    kept = (row for row in owner.study.panel.rows.values() if not row.retired)
    targets_first = sorted(kept, key=lambda row: row.origin != "target")
    return owner_page(
        "owner/examples", owner, error, rows=page_of(targets_first, number), sent=sent or {}, done=done
    )
