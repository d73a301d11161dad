"""The owner's page: the moderation queue, and the state of the study."""

from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from hunchwork_gateway.ownership import Ownership, access
from hunchwork_gateway.ownership.roles import MAX_REASON_LENGTH
from hunchwork_gateway.pages.browser import keep_token, number_in, read_form, token_of
from hunchwork_gateway.pages.joining import invitation_path
from hunchwork_gateway.pages.rendering import STUDY, page, redirect
from hunchwork_gateway.panel_table import table_of
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.snapshots import Counts, Model, Rulings

router = APIRouter(prefix=STUDY + "/owner", include_in_schema=False)


def login_path(study_id: str, token: str) -> str:
    return f"{STUDY.format(study=study_id)}/owner/login?token={token}"


@router.get("/login")
async def login(request: Request, study: str, token: str = "") -> Response:
    await Ownership.of(gateway_of(request), study, token)
    return keep_token(request, redirect(study, "/owner"), "owner", token)


@router.get("")
async def overview(request: Request, study: str) -> Response:
    return _owner_page(request, await _owner(request, study))


@router.post("")
async def decide(request: Request, study: str) -> Response:
    owner, form = await _owner(request, study), await read_form(request)
    try:
        if form.get("decision") not in ("accept", "reject"):
            raise Invalid("Choose to accept or to reject.")
        reason = form.get("reason", "")[:MAX_REASON_LENGTH]
        await owner.decide(form.get("question", ""), form["decision"] == "accept", reason)
    except HunchworkError as error:
        return _owner_page(request, owner, error)
    return redirect(study, "/owner")


@router.post("/invitations")
async def invite(request: Request, study: str) -> Response:
    owner, form = await _owner(request, study), await read_form(request)
    try:
        invitations = await access.invite(owner, int(number_in(form, "count", "People") or 0))
    except HunchworkError as error:
        return _owner_page(request, owner, error)
    site = str(request.base_url).rstrip("/")
    return _owner_page(request, owner, links=[site + invitation_path(study, each) for each in invitations])


@router.get("/table")
async def table(request: Request, study: str) -> Response:
    shown = (await _owner(request, study)).study
    return page("table", shown, rows=table_of(gateway_of(request), shown))


async def _owner(request: Request, study: str) -> Ownership:
    return await Ownership.of(gateway_of(request), study, token_of(request, "owner"))


def _owner_page(
    request: Request, owner: Ownership, error: Exception | None = None, links: Sequence[str] = ()
) -> Response:
    study, published = owner.study, gateway_of(request).published
    model = published.get(study.id, Model)
    return page(
        "owner",
        study,
        error,
        links=links,
        progress=gateway_of(request).progress(study),
        queue=owner.queue(),
        counts=published.get(study.id, Counts),
        rulings=published.get(study.id, Rulings),
        model_is_current=model is not None and model.position >= study.input_position,
        reason_length=MAX_REASON_LENGTH,
    )
