"""Each version of the consent text, and how many agreed to it."""

from msgspec import Struct

from hunchwork_gateway.ownership.roles import Ownership
from hunchwork_shared.events import StudyDefined


class ConsentVersion(Struct):
    version: int
    time_ms: int
    text: str
    # How many have this as the last version that they agreed to.
    participants: int


def versions(owner: Ownership) -> list[ConsentVersion]:
    """The newest first."""
    found: list[ConsentVersion] = []
    for event in owner.study.audit:
        if isinstance(event, StudyDefined):
            if not found or found[-1].text != event.rules.consent:
                found.append(ConsentVersion(len(found) + 1, event.time_ms, event.rules.consent, 0))
            found[-1].participants += owner.study.roster.consents[event.revision]
    return found[::-1]
