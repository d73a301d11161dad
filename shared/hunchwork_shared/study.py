"""The state of one study. Only the fold changes it."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from hunchwork_shared import events
from hunchwork_shared.errors import NotFound
from hunchwork_shared.events import ExampleProposed, Origin, OutcomeReported, QuestionProposed, Reason, Status
from hunchwork_shared.ledger import NO_ENTRY, Ledger
from hunchwork_shared.panel import Panel
from hunchwork_shared.questions import Question
from hunchwork_shared.release import Release
from hunchwork_shared.results import Verdict
from hunchwork_shared.roster import Roster
from hunchwork_shared.rules import Rules


class Refusal(NamedTuple):
    """An impossible value. The question is None for an outcome."""

    participant: str | None
    question: str | None


class Fit(NamedTuple):
    time_ms: int
    examples: int
    r2: float | None
    verdict: Verdict


class Tally(NamedTuple):
    """How many had joined, been added and been given, just before this time."""

    time_ms: int
    participants: int
    questions: int
    replies: int


@dataclass(slots=True)
class Column:
    index: int
    question: Question
    origin: Origin
    added_ms: int
    revision: int = 0
    dominance: Literal["flagged", "approved", "refused"] | None = None


@dataclass(slots=True)
class Participant:
    id: str
    row: int
    imported: bool
    simulated: bool
    agent: str | None = None
    # The revision of the rules that they last agreed to; None if they were imported.
    consent: int | None = None
    joined_ms: int = 0
    report: OutcomeReported | None = None
    # The latest ledger entry for each question that they answered or skipped.
    entries: dict[str, int] = field(default_factory=dict)
    # The digests of all the tokens that they have held.
    digests: list[str] = field(default_factory=list)

    @property
    def is_automated(self) -> bool:
        return self.simulated or self.agent is not None

    @property
    def next_outcome_edit(self) -> int:
        return self.report.edit + 1 if self.report else 0


@dataclass(frozen=True, slots=True)
class Ruling:
    status: Status
    reasons: tuple[Reason, ...] = ()
    time_ms: int = 0


PENDING = Ruling("pending")


@dataclass(slots=True)
class Study:
    id: str
    rules: Rules
    revision: int = 0
    # The revision at which the consent text last changed.
    consent_revision: int = 0
    status: events.StudyStatus = "open"
    status_changes: int = 0
    file_digest: str | None = None
    file_parts: dict[str, str] = field(default_factory=dict)
    is_restoring: bool = False

    columns: dict[str, Column] = field(default_factory=dict)
    participants: dict[str, Participant] = field(default_factory=dict)
    roster: Roster = field(default_factory=Roster)
    # Rows given out so far. An erased participant's row stays empty.
    rows: int = 0
    ledger: Ledger = field(default_factory=Ledger)
    # Outcomes by participant, or in a panel by example, in the order that they first arrived.
    labels: dict[str, float] = field(default_factory=dict)
    release: Release = field(default_factory=Release)
    refused: dict[str, Refusal] = field(default_factory=dict)
    panel: Panel = field(default_factory=Panel)

    proposals: dict[str, QuestionProposed | ExampleProposed] = field(default_factory=dict)
    # Those that are pending or held.
    waiting: dict[str, QuestionProposed | ExampleProposed] = field(default_factory=dict)
    rulings: dict[str, Ruling] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)
    exclusions: list[events.ParticipantsExcluded] = field(default_factory=list)
    excluded: set[str] = field(default_factory=set)
    # For each erased participant, whether their bytes have been removed from the log yet.
    erased: dict[str, bool] = field(default_factory=dict)
    # Every ruling, edit and exclusion, in order.
    audit: list[events.Event] = field(default_factory=list)

    # By digest. A revoked credential stays as None, so that a repeated event cannot revive it.
    credentials: dict[str, events.CredentialIssued | None] = field(default_factory=dict)
    # The digests of the invitations and moderators' links that still work, by holder and time of making.
    grants: dict[tuple[str, int], set[str]] = field(default_factory=dict)
    # The latest of each, by participant, and where there are several by channel or transport.
    preferences: dict[str, events.PreferencesSet] = field(default_factory=dict)
    contacts: dict[tuple[str, events.Channel], events.ContactGiven] = field(default_factory=dict)
    chats: dict[tuple[str, str], events.ChatStateSaved] = field(default_factory=dict)
    reminders: dict[str, events.ReminderClaimed] = field(default_factory=dict)
    # Participants by a contact's `lookup`.
    lookups: dict[str, str] = field(default_factory=dict)

    fits: dict[str, Fit] = field(default_factory=dict)
    tallies: list[Tally] = field(default_factory=list)
    next_tally_ms: int = 0
    # Log positions of the last event that counted, and of the last that a model depends on.
    position: int = 0
    input_position: int = 0
    last_input: str = ""
    # The latest time of any such input. It never falls, whatever the writers' clocks say.
    input_ms: int = 0

    def column(self, question_id: str) -> Column:
        try:
            return self.columns[question_id]
        except KeyError:
            raise NotFound("This study has no such question.") from None

    def participant(self, participant_id: str) -> Participant:
        try:
            return self.participants[participant_id]
        except KeyError:
            raise NotFound("This study has no such participant.") from None

    def open_columns(self) -> list[Column]:
        return [column for column in self.columns.values() if not column.question.retired]

    def is_asked(self, column: Column) -> bool:
        question, panel = column.question, self.panel
        return not (
            question.retired or question.id in panel.unanswerable or ("question", question.id) in panel.pruned
        )

    def undecided(self) -> list[QuestionProposed | ExampleProposed]:
        return list(self.waiting.values())

    def ruling(self, proposal_id: str) -> Ruling:
        return self.rulings.get(proposal_id, PENDING)

    def answers(self, participant: Participant) -> dict[str, float]:
        values = self.ledger.values
        return {
            question: value
            for question, entry in participant.entries.items()
            if not math.isnan(value := values[entry])
        }

    def next_edit(self, participant: Participant, question_id: str) -> int:
        return self.ledger.next_edit(participant.entries.get(question_id, NO_ENTRY))

    def owes_consent(self, participant: Participant) -> bool:
        return participant.consent is not None and participant.consent < self.consent_revision

    def owes_outcome(self, participant: Participant) -> bool:
        return (
            participant.id not in self.labels
            and self.rules.kind == "survey"
            and self.rules.outcome.ask == "first"
            and not participant.imported
        )
