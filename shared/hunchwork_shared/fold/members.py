"""Who is in a study: joining, consent, credentials, and what each person has asked for."""

import re
from typing import Protocol

from hunchwork_shared.errors import Conflict, Invalid, Phrase
from hunchwork_shared.events import (
    ANYONE,
    INVITED,
    MODERATOR,
    ChatStateSaved,
    ConsentRenewed,
    ContactGiven,
    CredentialIssued,
    CredentialRevoked,
    ParticipantJoined,
    PreferencesSet,
    ReminderClaimed,
    is_role,
)
from hunchwork_shared.panel import Member
from hunchwork_shared.study import Participant, Study

_MODEL_NAME = re.compile(r"[A-Za-z0-9./:@+_-]{1,100}")
_CHANGED_MEANWHILE = Phrase("This was changed from elsewhere at the same moment. Try again.")


class Keyring(Protocol):
    credentials: dict[str, CredentialIssued | None]


def require_open(study: Study) -> None:
    if study.status == "paused":
        raise Conflict("This study is paused. Please come back later.")
    if study.status == "closed":
        raise Conflict("This study has closed.")


def require_taking_part(study: Study, participant: Participant) -> None:
    require_open(study)
    if study.owes_consent(participant):
        raise Conflict("The terms of this study have changed. Please read them, and agree again to go on.")


def admits_participant(study: Study, event: ParticipantJoined) -> bool:
    if earlier := study.participants.get(event.actor):
        if earlier.agent != event.agent:
            raise Conflict(
                "This invitation has been used already, as a person or as an agent of another model."
            )
        return False
    if is_role(event.actor):
        raise Invalid("A participant cannot take a role's name as their id.")
    if event.actor in study.erased:
        raise Conflict("This participant's data has been erased. Joining again takes a new invitation.")
    if event.agent and not study.rules.takes_agents:
        raise Conflict("This study does not take AI agents.")
    if event.agent is not None and not _MODEL_NAME.fullmatch(event.agent):
        raise Invalid("An agent's model name takes up to 100 letters, digits and . / : @ + _ -")
    require_open(study)
    return True


def add_participant(study: Study, event: ParticipantJoined) -> None:
    participant = study.participants[event.actor] = Participant(
        event.actor,
        study.rows,
        event.via == "import",
        event.simulated,
        event.agent,
        event.consent,
        event.time_ms,
    )
    study.roster.add(participant)
    study.rows += 1
    if study.rules.kind == "panel":
        study.panel.members[event.actor] = Member(event.actor)


def admits_consent(study: Study, event: ConsentRenewed) -> bool:
    earlier = study.participant(event.actor).consent
    return earlier is not None and earlier < event.consent <= study.revision


def renew_consent(study: Study, event: ConsentRenewed) -> None:
    participant = study.participants[event.actor]
    study.roster.consents[participant.consent] -= 1
    study.roster.consents[event.consent] += 1
    participant.consent = event.consent


def admits_credential(keyring: Keyring, event: CredentialIssued) -> bool:
    if isinstance(keyring, Study) and event.actor in keyring.erased:
        raise Conflict("This participant's data has been erased.")
    return event.digest not in keyring.credentials


def add_credential(keyring: Keyring, event: CredentialIssued) -> None:
    keyring.credentials[event.digest] = event
    if isinstance(keyring, Study):
        if holder := keyring.participants.get(event.actor):
            holder.digests.append(event.digest)
        elif event.actor.startswith((INVITED, ANYONE, MODERATOR)):
            keyring.grants.setdefault((event.actor, event.time_ms), set()).add(event.digest)


def admits_revocation(keyring: Keyring, event: CredentialRevoked) -> bool:
    return keyring.credentials.get(event.digest) is not None


def revoke(keyring: Keyring, event: CredentialRevoked) -> None:
    issued, keyring.credentials[event.digest] = keyring.credentials[event.digest], None
    if isinstance(keyring, Study) and issued and (key := (issued.actor, issued.time_ms)) in keyring.grants:
        keyring.grants[key].remove(event.digest)
        if not keyring.grants[key]:
            del keyring.grants[key]


def admits_preferences(study: Study, event: PreferencesSet) -> bool:
    study.participant(event.actor)
    return _is_next(study.preferences.get(event.actor), event)


def set_preferences(study: Study, event: PreferencesSet) -> None:
    study.preferences[event.actor] = event


def admits_contact(study: Study, event: ContactGiven) -> bool:
    study.participant(event.actor)
    return _is_next(study.contacts.get((event.actor, event.channel)), event)


def set_contact(study: Study, event: ContactGiven) -> None:
    if earlier := study.contacts.get((event.actor, event.channel)):
        forget_lookup(study, earlier)
    study.contacts[event.actor, event.channel] = event
    if event.lookup:
        study.lookups[event.lookup] = event.actor
    if event.channel == "recruitment" and bool(event.sealed) != bool(earlier and earlier.sealed):
        (study.roster.recruited.append if event.sealed else study.roster.recruited.remove)(event.actor)


def forget_lookup(study: Study, contact: ContactGiven) -> None:
    if contact.lookup and study.lookups.get(contact.lookup) == contact.actor:
        del study.lookups[contact.lookup]


def _is_next(latest: PreferencesSet | ContactGiven | None, event: PreferencesSet | ContactGiven) -> bool:
    if latest is None or event.edit > latest.edit:
        return True
    if event == latest:
        return False
    raise Conflict(_CHANGED_MEANWHILE)


def admits_chat_state(study: Study, event: ChatStateSaved) -> bool:
    study.participant(event.actor)
    latest = study.chats.get((event.actor, event.transport))
    return latest is None or event.turn > latest.turn


def save_chat_state(study: Study, event: ChatStateSaved) -> None:
    study.chats[event.actor, event.transport] = event


def admits_reminder(study: Study, event: ReminderClaimed) -> bool:
    study.participant(event.participant)
    latest = study.reminders.get(event.participant)
    return latest is None or event.number > latest.number


def claim_reminder(study: Study, event: ReminderClaimed) -> None:
    study.reminders[event.participant] = event
