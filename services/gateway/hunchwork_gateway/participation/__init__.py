"""Everything a participant can do. Every transport (pages, API, chat, simulation) goes through here."""

from typing import Literal

from msgspec import Struct

from hunchwork_gateway.gateway import Forbidden, Gateway, NotSignedIn
from hunchwork_gateway.participation.panel import PanelParticipation
from hunchwork_gateway.participation.survey import SurveyParticipation
from hunchwork_shared.authors import Author, digest
from hunchwork_shared.errors import Conflict
from hunchwork_shared.events import INVITED
from hunchwork_shared.study import Study

Participation = SurveyParticipation | PanelParticipation


class Membership(Struct, frozen=True):
    participant: str
    token: str


async def join(
    gateway: Gateway,
    study: Study,
    address: str,
    via: Literal["web", "api"],
    *,
    invitation: str | None = None,
    simulated: bool = False,
) -> Membership:
    gateway.joins.spend(address)
    # One invitation is one person, however often it is used: nobody can fill a panel with copies of themself.
    origin = await check_invitation(gateway, study, invitation) or gateway.new_token()
    membership = Membership("p" + digest(f"participant/{origin}")[:16], gateway.new_token())
    author = Author(study.id, membership.participant, gateway.now_ms())
    await gateway.replica.record(
        author.joins(via, study.revision, simulated), author.holds_token(membership.token)
    )
    return membership


async def check_invitation(gateway: Gateway, study: Study, invitation: str | None) -> str | None:
    if not invitation:
        if study.rules.needs_invitation:
            raise Forbidden("This study is by invitation. Ask its owner for a link.")
        return None
    try:
        if await gateway.actor(study, invitation) == INVITED:
            return invitation
    except NotSignedIn:
        pass
    raise Forbidden("This invitation is not valid for this study, or no longer is.")


async def take_part(gateway: Gateway, study_id: str, token: str | None) -> Participation:
    study = await gateway.study(study_id)
    participant = study.participants.get(await gateway.actor(study, token))
    if participant is None or token is None:
        raise Forbidden("This is not a participant's token. Join the study to take part.")
    kind = PanelParticipation if study.rules.kind == "panel" else SurveyParticipation
    return kind(gateway, study, participant, token)


def in_survey(me: Participation) -> SurveyParticipation:
    if isinstance(me, PanelParticipation):
        raise Conflict("This study is a panel: nobody answers about themselves.")
    return me


def in_panel(me: Participation) -> PanelParticipation:
    if isinstance(me, SurveyParticipation):
        raise Conflict("This study is a survey: each participant is their own example.")
    return me
