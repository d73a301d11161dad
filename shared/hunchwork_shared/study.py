"""The state of one study. Only the fold changes it."""

import math
from dataclasses import dataclass, field
from typing import Literal

from hunchwork_shared.errors import NotFound
from hunchwork_shared.events import (
    CredentialIssued,
    ExampleProposed,
    OutcomeReported,
    QuestionProposed,
    Reason,
)
from hunchwork_shared.ledger import NO_ENTRY, Ledger
from hunchwork_shared.panel import Panel
from hunchwork_shared.questions import Question
from hunchwork_shared.rules import Rules

Origin = Literal["study_file", "import", "crowd"]
Status = Literal["pending", "held", "accepted", "rejected"]


@dataclass(slots=True)
class Column:
    index: int
    question: Question
    origin: Origin
    revision: int = 0
    dominance: Literal["flagged", "approved", "refused"] | None = None


@dataclass(slots=True)
class Participant:
    id: str
    row: int
    imported: bool
    simulated: bool
    report: OutcomeReported | None = None
    # The latest ledger entry for each question that they answered or skipped.
    entries: dict[str, int] = field(default_factory=dict)

    @property
    def next_outcome_edit(self) -> int:
        return self.report.edit + 1 if self.report else 0


@dataclass(frozen=True, slots=True)
class Ruling:
    status: Status
    reasons: tuple[Reason, ...] = ()


PENDING = Ruling("pending")


@dataclass(slots=True)
class Study:
    id: str
    rules: Rules
    revision: int = 0
    columns: dict[str, Column] = field(default_factory=dict)
    participants: dict[str, Participant] = field(default_factory=dict)
    ledger: Ledger = field(default_factory=Ledger)
    # Outcomes by participant, or in a panel by example, in the order that they first arrived.
    labels: dict[str, float] = field(default_factory=dict)
    # The question of each refused value (None for an outcome), by event id.
    refused: dict[str, str | None] = field(default_factory=dict)
    proposals: dict[str, QuestionProposed | ExampleProposed] = field(default_factory=dict)
    rulings: dict[str, Ruling] = field(default_factory=dict)
    # By digest. A revoked credential stays as None, so that a repeated event cannot revive it.
    credentials: dict[str, CredentialIssued | None] = field(default_factory=dict)
    fits: set[str] = field(default_factory=set)
    panel: Panel = field(default_factory=Panel)
    # Log positions of the last event that counted, and of the last that a model depends on.
    position: int = 0
    input_position: int = 0
    last_input: str = ""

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
        return [
            each for key, each in self.proposals.items() if self.ruling(key).status in ("pending", "held")
        ]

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

    def owes_outcome(self, participant: Participant) -> bool:
        return (
            participant.id not in self.labels
            and self.rules.kind == "survey"
            and self.rules.outcome.ask == "first"
            and not participant.imported
        )
