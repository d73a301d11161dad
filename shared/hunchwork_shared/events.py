"""Everything that can happen in a study, as it is stored. docs/reference.md describes the format.

Two rules keep erasure possible. A personal value appears only in events whose `actor` is that
participant, and every other event can be folded without them.
"""

from typing import Literal

from msgspec import Struct

from hunchwork_shared.examples import Example
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Verdict
from hunchwork_shared.rules import Rules

FORMAT = 1
# The `study` of an event about the whole deployment: an administrator's credential, or its revocation.
DEPLOYMENT = ""

# Actors that are roles. A credential of INVITED lets one person join; one of ANYONE lets in all who have it.
ADMINISTRATOR = "administrator"
OWNER = "owner"
MODERATOR = "moderator:"  # followed by their name
INVITED = "invited"
ANYONE = "anyone"

Origin = Literal["study_file", "browser", "import", "crowd"]
Via = Literal["web", "api", "chat", "telegram", "import"]
StudyStatus = Literal["open", "paused", "closed"]
# Of a proposal.
Status = Literal["pending", "held", "accepted", "rejected"]
Channel = Literal["email", "telegram", "chat", "recruitment"]
TaskKind = Literal["vote", "propose_question", "propose_example", "answer"]
Retirement = Literal["unanswerable", "no_agreement", "removed"]
Ending = Literal["size", "precision", "deadline", "no_agreement", "exhausted"]


def is_role(actor: str) -> bool:
    return actor in (ADMINISTRATOR, OWNER, INVITED, ANYONE) or actor.startswith(MODERATOR)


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
    """Revision 0 adds one of the owner's questions; each later one edits or retires a question.

    New text drops the stored answers, unless a moderator vouches that it is only `reworded`.
    """

    revision: int
    question: Question
    origin: Origin
    reworded: bool = False


class StudyFileServed(Event, frozen=True, kw_only=True, tag="study_file_served"):
    """`parts` has a digest of each rule, question and target, so that a later file changes only those that
    were edited in it, and undoes nothing that was done in the browser.
    """

    digest: str
    parts: dict[str, str] = {}


class StatusSet(Event, frozen=True, kw_only=True, tag="status_set"):
    number: int
    status: StudyStatus


class StudyDeleted(Event, frozen=True, kw_only=True, tag="study_deleted"):
    """Erases the study. This event stays, so that its id is never used again."""


class RestoreStarted(Event, frozen=True, kw_only=True, tag="restore_started"):
    """A backup is arriving. Until it is whole, nobody uses the study and no service decides anything."""


class RestoreFinished(Event, frozen=True, kw_only=True, tag="restore_finished"):
    """The backup is whole."""


class CredentialIssued(Event, frozen=True, kw_only=True, tag="credential_issued"):
    """Whoever shows the token with this SHA-256 digest may act as `actor`."""

    digest: str
    expires_ms: int | None = None

    def has_expired(self, now_ms: int) -> bool:
        return self.expires_ms is not None and self.expires_ms <= now_ms


class CredentialRevoked(Event, frozen=True, kw_only=True, tag="credential_revoked"):
    digest: str


class ParticipantJoined(Event, frozen=True, kw_only=True, tag="participant_joined"):
    """`consent` is the revision of the rules whose consent text they accepted; None if imported.

    `agent` names the model behind an AI agent.
    """

    via: Via
    consent: int | None
    simulated: bool = False
    agent: str | None = None


class ConsentRenewed(Event, frozen=True, kw_only=True, tag="consent_renewed"):
    consent: int


class PreferencesSet(Event, frozen=True, kw_only=True, tag="preferences_set"):
    """`credited` puts a pseudonym beside their questions."""

    edit: int
    credited: bool
    reminders: Literal["email", "telegram"] | None


class ContactGiven(Event, frozen=True, kw_only=True, tag="contact_given"):
    """`sealed` is encrypted, and `lookup` is a keyed hash. None for both withdraws the contact."""

    channel: Channel
    edit: int
    sealed: str | None
    lookup: str | None


class ChatStateSaved(Event, frozen=True, kw_only=True, tag="chat_state_saved"):
    """Where a conversation stands, encrypted. Only a higher `turn` replaces it."""

    transport: str
    turn: int
    sealed: str


class ReminderClaimed(Event, frozen=True, kw_only=True, tag="reminder_claimed"):
    """Recorded before sending. Of several gateways, only the one whose `claim` comes first sends it."""

    participant: str
    number: int
    claim: str


class ParticipantsExcluded(Event, frozen=True, kw_only=True, tag="participants_excluded"):
    """Their data stays in the log, and out of every figure. `excluded` is False to undo that."""

    number: int
    participants: tuple[str, ...]
    excluded: bool


class ParticipantErased(Event, frozen=True, kw_only=True, tag="participant_erased"):
    """Its actor is the owner, or "self": every event whose actor is the participant leaves the log."""

    participant: str


class ErasureCompleted(Event, frozen=True, kw_only=True, tag="erasure_completed"):
    """The log no longer holds the participant's events, or where that is None, the study's."""

    participant: str | None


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
    """The proposal has its question's id. In a panel that is the id of the task that asked for it.

    In a survey, `answer` is the author's own, and counts once the question is accepted.
    """

    question: Question
    answer: float | None

    @property
    def item(self) -> Question:
        return self.question


class ExampleProposed(Event, frozen=True, kw_only=True, tag="example_proposed"):
    example: Example

    @property
    def item(self) -> Example:
        return self.example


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


class ExampleAccepted(Event, frozen=True, kw_only=True, tag="example_accepted"):
    round: Round
    example: Example


class ProposalRejected(Event, frozen=True, kw_only=True, tag="proposal_rejected"):
    round: Round
    proposal: str
    reasons: tuple[Reason, ...]


class QuestionMerged(Event, frozen=True, kw_only=True, tag="question_merged"):
    """Rejects a proposal, or retires a question, in favour of the one that it repeats."""

    question: str
    into: str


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
    # The same for what a survey's participants are shown, which lags behind.
    public_examples: int | None = None
    public_r2: float | None = None
    # For a panel's scheduler: the kind and id of what was pruned, and the widest half-interval of a target.
    pruned: tuple[tuple[str, str], ...] = ()
    margin: float | None = None


class ExampleDefined(Event, frozen=True, kw_only=True, tag="example_defined"):
    """One of the owner's examples, with any answers that they know. Without a label it is a target."""

    revision: int
    example: Example
    label: float | None
    answers: dict[str, float]


class TaskAssigned(Event, frozen=True, kw_only=True, tag="task_assigned"):
    """The participant must have taken fewer than `cap` tasks of this kind.

    Only in a `small_group` may
    they fill a cell of an example whose evidence they have seen.
    """

    task: str
    kind: TaskKind
    participant: str
    example: str | None
    question: str | None
    expires_ms: int
    cap: int
    small_group: bool


class TaskAnswered(Event, frozen=True, kw_only=True, tag="task_answered"):
    """A cell's value or a vote. None is "don't know", or declines a request."""

    task: str
    edit: int
    value: float | None
    source: str | None


class TaskExpired(Event, frozen=True, kw_only=True, tag="task_expired"):
    task: str


class ParticipantReturned(Event, frozen=True, kw_only=True, tag="participant_returned"):
    """Ready for work again, after letting a task expire. `returns` counts the earlier times."""

    returns: int


class LabelAgreed(Event, frozen=True, kw_only=True, tag="label_agreed"):
    example: str
    round: int
    value: float


class RoundDiscarded(Event, frozen=True, kw_only=True, tag="round_discarded"):
    example: str
    round: int


class ExampleRetired(Event, frozen=True, kw_only=True, tag="example_retired"):
    example: str
    revision: int
    reason: Retirement


class QuestionUnanswerable(Event, frozen=True, kw_only=True, tag="question_unanswerable"):
    question: str


class StudyFinished(Event, frozen=True, kw_only=True, tag="study_finished"):
    """Final, because it opens the panel's table, labels and all, to its participants."""

    reason: Ending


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
    | StudyFileServed
    | StatusSet
    | StudyDeleted
    | RestoreStarted
    | RestoreFinished
    | ConsentRenewed
    | PreferencesSet
    | ContactGiven
    | ChatStateSaved
    | ReminderClaimed
    | ParticipantsExcluded
    | ParticipantErased
    | ErasureCompleted
    | QuestionMerged
    | ExampleDefined
    | ExampleProposed
    | ExampleAccepted
    | TaskAssigned
    | TaskAnswered
    | TaskExpired
    | ParticipantReturned
    | LabelAgreed
    | RoundDiscarded
    | ExampleRetired
    | QuestionUnanswerable
    | StudyFinished
)
