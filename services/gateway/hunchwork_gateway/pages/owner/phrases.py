"""The owner's pages' words for things that are kept as codes."""

from datetime import UTC, datetime

from babel.dates import format_datetime

from hunchwork_gateway.language import _, current
from hunchwork_shared.errors import Phrase
from hunchwork_shared.events import MODERATOR, OWNER

STATUSES = {"open": Phrase("Open"), "paused": Phrase("Paused"), "closed": Phrase("Closed")}

DONE = {
    "saved": Phrase("Saved."),
    "added": Phrase("Added."),
    "removed": Phrase("Removed."),
    "accepted": Phrase("Accepted."),
    "rejected": Phrase("Rejected."),
    "merged": Phrase("Merged."),
    "revoked": Phrase("Revoked. Whoever has already joined stays in the study."),
    "dismissed": Phrase("This moderator’s link no longer works."),
    "excluded": Phrase("Excluded. Their data is out of every figure until you undo this."),
    "included": Phrase("They count again."),
    "undone": Phrase("Undone."),
    "erased": Phrase("Their data has been erased."),
}

QUESTION_REASONS = (
    Phrase("The study already asks this."),
    Phrase("It asks for advice, rather than about the person who answers."),
    Phrase("It does not fit its type of answer."),
    Phrase("It asks for the outcome, or for something that the outcome follows from."),
    Phrase("It could identify someone."),
    Phrase("It is off topic, unclear or offensive."),
)
EXAMPLE_REASONS = (
    Phrase("The study already has this example."),
    Phrase("Its description gives away the outcome."),
    Phrase("Its evidence cannot be checked."),
    Phrase("It could identify someone."),
    Phrase("It is off topic, unclear or offensive."),
)

ORIGINS = {
    "study_file": Phrase("From the study file"),
    "browser": Phrase("Added by you"),
    "import": Phrase("Imported"),
    "crowd": Phrase("Proposed by a participant"),
}

ACTIONS = {
    "created": Phrase("Created the study"),
    "rules_changed": Phrase("Changed the settings"),
    "consent_changed": Phrase("Changed the consent text"),
    "open": Phrase("Opened the study"),
    "paused": Phrase("Paused the study"),
    "closed": Phrase("Closed the study"),
    "question_added": Phrase("Added a question"),
    "question_edited": Phrase("Edited a question"),
    "question_retired": Phrase("Retired a question"),
    "example_removed": Phrase("Removed an example"),
    "held": Phrase("Held a proposal"),
    "accepted": Phrase("Accepted a proposal"),
    "accepted_with_fixes": Phrase("Fixed and accepted a proposal"),
    "rejected": Phrase("Rejected a proposal"),
    "merged": Phrase("Merged a question into another"),
    "found_dominant": Phrase("Found a question dominant"),
    "dominant_kept": Phrase("Kept a dominant question"),
    "dominant_retired": Phrase("Retired a dominant question"),
    "excluded": Phrase("Excluded participants"),
    "included": Phrase("Counted participants again"),
    "erased": Phrase("Erased a participant"),
}


def actor_name(actor: str) -> str:
    if actor.startswith(MODERATOR):
        return _("{name} (moderator)", name=actor.removeprefix(MODERATOR))
    return {OWNER: _("The owner"), "self": _("The participant")}.get(actor, _("Automatic"))


def when(time_ms: int) -> str:
    moment = datetime.fromtimestamp(time_ms / 1000, UTC)
    return format_datetime(moment, "d MMM y, HH:mm 'UTC'", tzinfo=UTC, locale=current())
