"""Invitations and moderators' accounts."""

from fastapi import Request, Response
from msgspec import Struct

from hunchwork_gateway.api.owner.signing_in import as_owner, owner_router
from hunchwork_gateway.api.wire import body, documented, reply
from hunchwork_gateway.ownership import access
from hunchwork_gateway.replies import Invitations

router = owner_router()


class Inviting(Struct, forbid_unknown_fields=True):
    count: int = 1
    # Whether each admits everyone who has it, rather than one person.
    shared: bool = False


class Revoking(Struct, forbid_unknown_fields=True):
    invitation: str


class Naming(Struct, forbid_unknown_fields=True):
    name: str


class ModeratorAccount(Struct):
    name: str
    token: str


@router.post("/invitations", openapi_extra=documented(Invitations, Inviting))
async def invite(request: Request, study: str) -> Response:
    """They are shown only here."""
    owner, wanted = await as_owner(request, study), await body(request, Inviting)
    return reply(Invitations(await access.invite(owner, wanted.count, wanted.shared)))


@router.post("/revocations", openapi_extra=documented(None, Revoking))
async def revoke_invitation(request: Request, study: str) -> Response:
    owner = await as_owner(request, study)
    await access.revoke_invitation(owner, (await body(request, Revoking)).invitation)
    return reply(None)


@router.post("/moderators", openapi_extra=documented(ModeratorAccount, Naming))
async def add_moderator(request: Request, study: str) -> Response:
    """The token is shown only here. It opens the queue, and nothing else."""
    owner, name = await as_owner(request, study), (await body(request, Naming)).name
    return reply(ModeratorAccount(name, await access.add_moderator(owner, name)))


@router.get("/grants", openapi_extra=documented(list[access.Grant]))
async def grants(request: Request, study: str) -> Response:
    """The invitations and moderators' tokens that still work."""
    return reply(access.grants(await as_owner(request, study)))


@router.delete("/grants/{grant}", openapi_extra=documented(None))
async def revoke(request: Request, study: str, grant: str) -> Response:
    await access.revoke(await as_owner(request, study), grant)
    return reply(None)
