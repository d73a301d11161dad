"""Becoming a participant: eligibility, invitations and recruitment ids."""

from collections.abc import Sequence
from contextlib import suppress

from hunchwork_gateway.gateway import Forbidden, Gateway, NotSignedIn
from hunchwork_gateway.participation import participation_of
from hunchwork_gateway.participation.common import MAX_CONTACT_LENGTH
from hunchwork_gateway.replies import Membership
from hunchwork_shared.authors import Author, digest
from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import ANYONE, INVITED, Via
from hunchwork_shared.study import Study


async def join(
    gateway: Gateway,
    study: Study,
    address: str,
    via: Via,
    *,
    invitation: str | None = None,
    eligibility: Sequence[bool] = (),
    recruitment_id: str | None = None,
    agent: str | None = None,
    simulated: bool = False,
    origin: str | None = None,
) -> Membership:
    """Call it once they have consented. `eligibility` holds their answers to the study's requirements.

    Joining twice with one secret `origin` makes one participant.
    """
    _require_eligible(study, eligibility)
    if recruitment_id and len(recruitment_id) > MAX_CONTACT_LENGTH:
        raise Invalid("This address or id is too long.")
    # One personal invitation is one person, however often it is used: nobody can be a panel by themself.
    is_personal = await check_invitation(gateway, study, invitation) == INVITED
    origin = invitation if is_personal else origin or gateway.new_token()
    membership = Membership(_participant_id(origin), gateway.new_token())
    author = Author(study.id, membership.participant, gateway.now_ms())
    # Someone who is turned away, or whom the owner has invited by name, uses up nobody else's turn.
    if is_personal:
        gateway.writes.spend(author.actor)
    elif study.status == "open":
        gateway.joins.spend(study.id, address)
    if recruitment_id:
        await _free_recruitment_id(gateway, study, recruitment_id, author.actor)
    joined = author.joins(via, study.revision, simulated, agent)
    await gateway.replica.record(joined, author.holds_token(membership.token))
    if recruitment_id:
        await participation_of(gateway, study, author.actor).give_contact("recruitment", recruitment_id)
    return membership


async def _free_recruitment_id(gateway: Gateway, study: Study, recruitment_id: str, newcomer: str) -> None:
    """A holder who has given nothing is most likely the same person, whose first reply was lost."""
    await gateway.replica.sync(study.id)
    holder_id = gateway.find_by_contact(study, "recruitment", recruitment_id)
    if holder_id and holder_id != newcomer:
        holder = participation_of(gateway, study, holder_id)
        if holder_id in study.labels or holder.replies() or holder.proposals():
            raise Conflict(
                "Someone with this recruitment id has already joined. Use your private link to go on."
            )
        await holder.give_contact("recruitment", None)


def _participant_id(origin: str | None) -> str:
    return "p" + digest(f"participant/{origin}")[:16]


def invitee(study: Study, invitation: str) -> str | None:
    """Whoever has already joined with this invitation, which the caller has found to be a personal one."""
    participant_id = _participant_id(invitation)
    return participant_id if participant_id in study.participants else None


def _require_eligible(study: Study, answers: Sequence[bool]) -> None:
    wanted = [requirement.answer for requirement in study.rules.eligibility]
    if len(answers) != len(wanted):
        raise Invalid("Please answer each question on who may take part.")
    if list(answers) != wanted:
        raise Forbidden(
            "Thank you for your interest, but this study is not for you. Nothing has been stored."
        )


async def check_invitation(gateway: Gateway, study: Study, invitation: str | None) -> str | None:
    """INVITED for a personal invitation, ANYONE for a shared one, and None where none is given or needed."""
    if not invitation:
        if study.rules.needs_invitation:
            raise Forbidden("This study is by invitation. Ask its owner for a link.")
        return None
    with suppress(NotSignedIn):
        if (kind := await gateway.actor(study, invitation)) in (INVITED, ANYONE):
            return kind
    raise Forbidden("This invitation is not valid for this study, or no longer is.")
