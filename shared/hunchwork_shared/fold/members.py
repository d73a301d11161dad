"""Who is in a study, and the credentials that prove it."""

from hunchwork_shared.errors import Invalid
from hunchwork_shared.events import INVITED, OWNER, CredentialIssued, CredentialRevoked, ParticipantJoined
from hunchwork_shared.panel import Member
from hunchwork_shared.study import Participant, Study


def admits_participant(study: Study, event: ParticipantJoined) -> bool:
    if event.actor in (OWNER, INVITED):
        raise Invalid("A participant cannot take a role's name as their id.")
    return event.actor not in study.participants


def add_participant(study: Study, event: ParticipantJoined) -> None:
    study.participants[event.actor] = Participant(
        event.actor, len(study.participants), event.via == "import", event.simulated
    )
    if study.rules.kind == "panel":
        study.panel.members[event.actor] = Member(event.actor)


def admits_credential(study: Study, event: CredentialIssued) -> bool:
    return event.digest not in study.credentials


def add_credential(study: Study, event: CredentialIssued) -> None:
    study.credentials[event.digest] = event


def admits_revocation(study: Study, event: CredentialRevoked) -> bool:
    return study.credentials.get(event.digest) is not None


def revoke(study: Study, event: CredentialRevoked) -> None:
    study.credentials[event.digest] = None
