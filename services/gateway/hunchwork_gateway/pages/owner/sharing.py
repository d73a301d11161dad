"""Ways in: the study's address, invitations, embedding, and moderators' links."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

import segno
from fastapi import Request, Response
from markupsafe import Markup

from hunchwork_gateway.language import _
from hunchwork_gateway.links import invitation_path, login_path
from hunchwork_gateway.ownership import Ownership, access
from hunchwork_gateway.pages.browser import number_in, read_form
from hunchwork_gateway.pages.owner.session import back_to, owner_page, owner_router, signed_in_owner
from hunchwork_gateway.paging import page_number, page_of
from hunchwork_shared.errors import HunchworkError

router = owner_router()


class QrCode(NamedTuple):
    svg: Markup
    as_file: str


def _qr_code(address: str) -> QrCode:
    code = segno.make_qr(address, error="m")
    return QrCode(Markup(code.svg_inline(omitsize=True, light="#fff")), code.png_data_uri(scale=16))


# Drawing one takes longer than all the rest of the page. An invitation's is secret, and is not kept.
_public_qr_code = lru_cache(maxsize=64)(_qr_code)


class Links(NamedTuple):
    """Addresses to copy or save. A single one also comes as a QR code."""

    addresses: Sequence[str]

    @property
    def text(self) -> str:
        return "\n".join(self.addresses)

    @property
    def as_file(self) -> str:
        return "data:text/plain," + quote(self.text + "\n")

    @property
    def code(self) -> QrCode:
        return _qr_code(self.text)


@router.get("/sharing")
async def sharing(request: Request, study: str, done: str = "") -> Response:
    return _page(request, await signed_in_owner(request, study), done=done)


@router.post("/invitations")
async def invite(request: Request, study: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    shared = "shared" in sent
    try:
        count = 1 if shared else int(number_in(sent, "count", _("How many people?")) or 0)
        tokens = await access.invite(owner, count, shared)
    except HunchworkError as error:
        return _page(request, owner, error)
    links = Links([_site(request) + invitation_path(study, token) for token in tokens])
    return _page(request, owner, made="shared" if shared else "personal", links=links, token=tokens[0])


@router.post("/moderators")
async def add_moderator(request: Request, study: str) -> Response:
    owner, name = await signed_in_owner(request, study), (await read_form(request)).get("name", "")
    try:
        token = await access.add_moderator(owner, name)
    except HunchworkError as error:
        return _page(request, owner, error)
    return _page(
        request,
        owner,
        made="moderator",
        name_given=name,
        links=Links([_site(request) + login_path(study, token)]),
    )


@router.post("/revocations")
async def revoke(request: Request, study: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    try:
        if "grant" in sent:
            await access.revoke(owner, sent["grant"])
        else:
            await access.revoke_invitation(
                owner, sent.get("link", "").rpartition("invitation=")[2].partition("&")[0]
            )
    except HunchworkError as error:
        return _page(request, owner, error)
    return back_to(owner, "/sharing", done="dismissed" if "moderator" in sent else "revoked")


def _site(request: Request) -> str:
    return str(request.base_url).rstrip("/")


def _page(request: Request, owner: Ownership, error: Exception | None = None, **shown: object) -> Response:
    grants, address = access.grants(owner), f"{_site(request)}/s/{owner.study.id}"
    invitations = [each for each in grants if each.kind != "moderator"]
    return owner_page(
        "owner/sharing",
        owner,
        error,
        address=address,
        address_code=None if owner.study.rules.needs_invitation else _public_qr_code(address),
        invitations=page_of(invitations, page_number(request.query_params)),
        moderators=[each for each in grants if each.kind == "moderator"],
        **shown,
    )
