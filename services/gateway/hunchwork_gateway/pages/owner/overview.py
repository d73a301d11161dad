"""Signing in, the study at a glance, its status, and its audit."""

from fastapi import Request, Response

from hunchwork_gateway.ownership import Moderator, Ownership, audit, editing
from hunchwork_gateway.ownership.drafts import checked
from hunchwork_gateway.pages.browser import keep_token, read_form
from hunchwork_gateway.pages.owner.session import (
    back_to,
    owner_page,
    owner_router,
    signed_in_moderator,
    signed_in_owner,
)
from hunchwork_gateway.pages.rendering import redirect
from hunchwork_gateway.paging import page_number
from hunchwork_gateway.web import gateway_of, refuse_other_sites
from hunchwork_shared.events import StudyStatus
from hunchwork_shared.rules import DEFAULT_CONSENT
from hunchwork_shared.snapshots import Counts

LATEST = 4

router = owner_router()


@router.get("/login")
async def login(request: Request, study: str, token: str = "") -> Response:
    staff = await Moderator.of(gateway_of(request), study, token)
    return keep_token(request, back_to(staff, ""), "owner", token)


@router.post("/logout")
async def logout(request: Request, study: str) -> Response:
    """For a shared computer. The link itself goes on working."""
    await signed_in_moderator(request, study)
    refuse_other_sites(request)
    return keep_token(request, redirect(study), "owner", "")


@router.get("")
async def overview(request: Request, study: str) -> Response:
    staff = await signed_in_moderator(request, study)
    if not staff.is_owner:
        return back_to(staff, "/queue")
    owner = Ownership(staff.gateway, staff.study)
    return owner_page(
        "owner/overview",
        owner,
        counts=owner.gateway.published.get(study, Counts),
        progress=owner.gateway.progress(owner.study),
        latest=audit.latest(owner, LATEST),
        has_own_consent=owner.study.rules.consent != DEFAULT_CONSENT,
    )


@router.post("/status")
async def set_status(request: Request, study: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    await editing.set_status(owner, checked(sent.get("status"), StudyStatus))  # type: ignore[arg-type]
    return back_to(owner, "")


@router.get("/audit")
async def audited(request: Request, study: str) -> Response:
    owner = await signed_in_owner(request, study)
    return owner_page("owner/audit", owner, entries=audit.page(owner, page_number(request.query_params)))
