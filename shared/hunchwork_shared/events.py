"""Everything that can happen in a study, as it is stored. docs/events.md describes the format.

Two rules keep erasure possible. A personal value appears only in events whose `actor` is that
participant, and every other event can be folded without them.
"""

from typing import Literal

from msgspec import Struct

from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Verdict
from hunchwork_shared.rules import Rules

FORMAT = 1
OWNER = "owner"


class Event(Struct, frozen=True, kw_only=True, gc=False):
    format: int = FORMAT
    id: str
    study: str
    time_ms: int
    actor: str


class StudyDefined(Event, frozen=True, kw_only=True, tag="study_defined"):
    """Revision 0 creates the study; each later one replaces its rules."""

    revision: int
    rules: Rules


class QuestionDefined(Event, frozen=True, kw_only=True, tag="question_defined"):
    """Revision 0 adds one of the owner's questions; each later one edits or retires a question."""

    revision: int
    question: Question
    origin: Literal["study_file", "import", "crowd"]


class CredentialIssued(Event, frozen=True, kw_only=True, tag="credential_issued"):
    """Whoever shows the token with this SHA-256 digest may act as `actor`."""

    digest: str
    expires_ms: int | None = None


class CredentialRevoked(Event, frozen=True, kw_only=True, tag="credential_revoked"):
    digest: str


class ParticipantJoined(Event, frozen=True, kw_only=True, tag="participant_joined"):
    """`consent` is the revision of the rules whose consent text they accepted; None if imported."""

    via: Literal["web", "api", "import"]
    consent: int | None
    simulated: bool = False


class OutcomeReported(Event, frozen=True, kw_only=True, tag="outcome_reported"):
    """`fields` or `readings` hold what was typed, where `value` was worked out from them."""

    edit: int
    value: float
    fields: dict[str, float] | None = None
    readings: dict[str, float] | None = None


class AnswerGiven(Event, frozen=True, kw_only=True, tag="answer_given"):
    """`edit` counts the participant's earlier answers and skips of this question."""

    question: str
    edit: int
    value: float


class QuestionSkipped(Event, frozen=True, kw_only=True, tag="question_skipped"):
    """Also withdraws an earlier answer."""

    question: str
    edit: int


class ValueRefused(Event, frozen=True, kw_only=True, tag="value_refused"):
    """An impossible answer to `question`, or an impossible outcome where that is None."""

    question: str | None
    value: float | dict[str, float]


class QuestionProposed(Event, frozen=True, kw_only=True, tag="question_proposed"):
    """The proposal has its question's id. `answer` counts once the question is accepted."""

    question: Question
    answer: float


class Reason(Struct, frozen=True):
    rule: str
    text: str


Round = Literal["screening", "review"]


class ProposalHeld(Event, frozen=True, kw_only=True, tag="proposal_held"):
    proposal: str
    reasons: tuple[Reason, ...]


class ProposalAccepted(Event, frozen=True, kw_only=True, tag="proposal_accepted"):
    """Carries the question, so that it outlives its author's erasure."""

    round: Round
    question: Question


class ProposalRejected(Event, frozen=True, kw_only=True, tag="proposal_rejected"):
    round: Round
    proposal: str
    reasons: tuple[Reason, ...]


class DominanceFlagged(Event, frozen=True, kw_only=True, tag="dominance_flagged"):
    """A crowd's question predicts too much alone, and stays out of the model until it is reviewed."""

    question: str


class DominanceReviewed(Event, frozen=True, kw_only=True, tag="dominance_reviewed"):
    """Approval restores the question for good. Otherwise it is retired."""

    question: str
    approved: bool


class ModelFitted(Event, frozen=True, kw_only=True, tag="model_fitted"):
    """What is needed to recompute a published result, and the scores to compare with."""

    last_input: str
    engine: str
    settings: ModelSettings
    verdict: Verdict
    examples: int
    r2: float | None
    median_abs_error: float | None


AnyEvent = (
    StudyDefined
    | QuestionDefined
    | CredentialIssued
    | CredentialRevoked
    | ParticipantJoined
    | OutcomeReported
    | AnswerGiven
    | QuestionSkipped
    | ValueRefused
    | QuestionProposed
    | ProposalHeld
    | ProposalAccepted
    | ProposalRejected
    | DominanceFlagged
    | DominanceReviewed
    | ModelFitted
)
