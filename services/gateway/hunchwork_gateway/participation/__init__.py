"""Everything a participant can do. Every transport (pages, API, chat, simulation) goes through here."""

from hunchwork_gateway.gateway import Forbidden, Gateway
from hunchwork_gateway.participation.panel import PanelParticipation
from hunchwork_gateway.participation.survey import SurveyParticipation
from hunchwork_shared.errors import Conflict
from hunchwork_shared.study import Study

Participation = SurveyParticipation | PanelParticipation


def completion_code(me: Participation) -> str | None:
    recruitment = me.study.rules.recruitment
    return recruitment.completion_code if recruitment and has_completed(me) else None


def has_completed(me: Participation) -> bool:
    """For a recruited person, once they have replied enough or nothing is left to ask them."""
    study, recruitment = me.study, me.study.rules.recruitment
    if recruitment is None or study.owes_outcome(me.participant):
        return False
    replies = me.reply_count()
    is_over = study.panel.ending if isinstance(me, PanelParticipation) else me.next_task() is None
    return bool(replies >= recruitment.replies or is_over or (replies and study.status == "closed"))


async def take_part(gateway: Gateway, study_id: str, token: str | None) -> Participation:
    study = await gateway.study(study_id)
    actor = await gateway.actor(study, token)
    if actor not in study.participants:
        raise Forbidden("This is not a participant's token. Join the study to take part.")
    return participation_of(gateway, study, actor, token)


def participation_of(
    gateway: Gateway, study: Study, participant_id: str, secret: str | None = None
) -> Participation:
    """For a transport that knows who is speaking. `secret` is something of theirs not in the log."""
    kind = PanelParticipation if study.rules.kind == "panel" else SurveyParticipation
    return kind(gateway, study, study.participant(participant_id), secret or gateway.new_token())


def in_survey(me: Participation) -> SurveyParticipation:
    if isinstance(me, PanelParticipation):
        raise Conflict("This study is a panel: nobody answers about themselves.")
    return me


def in_panel(me: Participation) -> PanelParticipation:
    if isinstance(me, SurveyParticipation):
        raise Conflict("This study is a survey: each participant is their own example.")
    return me
