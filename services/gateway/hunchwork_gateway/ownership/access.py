"""The links that let people in: the owner's, moderators' and invitations. Only their digests are kept."""

import re
from typing import Literal

from msgspec import Struct

from hunchwork_gateway.ownership.roles import Ownership
from hunchwork_shared.authors import Author, digest, new_token, now_ms
from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.events import ADMINISTRATOR, ANYONE, DEPLOYMENT, INVITED, MODERATOR, OWNER
from hunchwork_shared.replica import Replica

TOKEN_LIFE_DAYS = 30
MAX_INVITATIONS = 1_000
MODERATOR_NAME = re.compile(r"\w[\w .'@-]{0,39}")


class Grant(Struct):
    """Links that were made together and still work: invitations, or a moderator's."""

    id: str
    kind: Literal["personal", "shared", "moderator"]
    name: str | None
    time_ms: int
    links: int


async def issue_owner_token(replica: Replica, study_id: str, revoke_others: bool = False) -> str:
    """For the study DEPLOYMENT, the administrator's."""
    keyring = replica.studies if study_id == DEPLOYMENT else replica.studies.get(study_id)
    holder = Author(study_id, ADMINISTRATOR if study_id == DEPLOYMENT else OWNER, now_ms())
    earlier = keyring.credentials.values() if revoke_others else ()
    revocations = [holder.revokes(each.digest) for each in earlier if each and each.actor == holder.actor]
    token, expires_ms = new_token(), holder.time_ms + TOKEN_LIFE_DAYS * 86_400_000
    await replica.record(*revocations, holder.holds_token(token, expires_ms))
    return token


async def issue_invitations(replica: Replica, study_id: str, count: int, shared: bool = False) -> list[str]:
    """A personal one lets one person join, and brings them back on any device. A shared one admits all."""
    if not 1 <= count <= MAX_INVITATIONS:
        raise Invalid("Ask for 1 to {most} invitations at a time.", most=MAX_INVITATIONS)
    holder = Author(study_id, ANYONE if shared else INVITED, now_ms())
    tokens = [new_token() for _ in range(count)]
    await replica.record(*map(holder.holds_token, tokens))
    return tokens


async def invite(owner: Ownership, count: int, shared: bool = False) -> list[str]:
    return await issue_invitations(owner.gateway.replica, owner.study.id, count, shared)


async def add_moderator(owner: Ownership, name: str) -> str:
    if not MODERATOR_NAME.fullmatch(name):
        raise Invalid("A moderator's name has up to 40 letters, digits and spaces.")
    token = new_token()
    await owner.record(Author(owner.study.id, MODERATOR + name, owner.author.time_ms).holds_token(token))
    return token


def grants(owner: Ownership) -> list[Grant]:
    """The newest first."""
    return [_grant(*made, len(digests)) for made, digests in reversed(owner.study.grants.items())]


async def revoke(owner: Ownership, grant_id: str) -> None:
    """Whoever has already joined stays in the study."""
    digests = next((each for made, each in owner.study.grants.items() if _grant_id(*made) == grant_id), None)
    if not digests:
        raise NotFound("There are no such links, or they have already been revoked.")
    await owner.record(*map(owner.author.revokes, sorted(digests)))


async def revoke_invitation(owner: Ownership, token: str) -> None:
    credential = owner.study.credentials.get(digest(token))
    if not credential or credential.actor not in (INVITED, ANYONE):
        raise NotFound("This is not one of the study's invitations, or it has already been revoked.")
    await owner.record(owner.author.revokes(credential.digest))


def _grant_id(holder: str, time_ms: int) -> str:
    return digest(f"{holder}/{time_ms}")[:16]


def _grant(holder: str, time_ms: int, links: int) -> Grant:
    grant_id = _grant_id(holder, time_ms)
    if holder.startswith(MODERATOR):
        return Grant(grant_id, "moderator", holder.removeprefix(MODERATOR), time_ms, links)
    return Grant(grant_id, "personal" if holder == INVITED else "shared", None, time_ms, links)
