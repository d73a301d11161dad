"""How events are made. An id names the slot that the event fills, so a retry has the same id."""

import hashlib
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypedDict

from hunchwork_shared import events
from hunchwork_shared.codec import encode
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.rules import Rules


class Envelope(TypedDict):
    id: str
    study: str
    time_ms: int
    actor: str


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest(text: str | bytes) -> str:
    return hashlib.sha256(text.encode() if isinstance(text, str) else text).hexdigest()


@dataclass(frozen=True, slots=True)
class Author:
    """A participant, the owner or a service, acting in one study at one time."""

    study: str
    actor: str
    time_ms: int

    def envelope(self, event_id: str) -> Envelope:
        return {"id": event_id, "study": self.study, "time_ms": self.time_ms, "actor": self.actor}

    def defines_study(self, revision: int, rules: Rules) -> events.StudyDefined:
        return events.StudyDefined(**self.envelope(f"rules:{revision}"), revision=revision, rules=rules)

    def defines_question(
        self, revision: int, question: Question, origin: events.Origin, reworded: bool = False
    ) -> events.QuestionDefined:
        envelope = self.envelope(f"question:{question.id}.{revision}")
        return events.QuestionDefined(
            **envelope, revision=revision, question=question, origin=origin, reworded=reworded
        )

    def holds_token(self, token: str, expires_ms: int | None = None) -> events.CredentialIssued:
        envelope = self.envelope(f"credential:{digest(token)[:16]}")
        return events.CredentialIssued(**envelope, digest=digest(token), expires_ms=expires_ms)

    def revokes(self, credential: str) -> events.CredentialRevoked:
        return events.CredentialRevoked(**self.envelope(f"revocation:{credential[:16]}"), digest=credential)

    def joins(
        self, via: events.Via, consent: int | None, simulated: bool = False, agent: str | None = None
    ) -> events.ParticipantJoined:
        envelope = self.envelope(f"join:{self.actor}")
        return events.ParticipantJoined(
            **envelope, via=via, consent=consent, simulated=simulated, agent=agent
        )

    def reports(
        self,
        edit: int,
        value: float,
        fields: dict[str, float] | None = None,
        readings: dict[str, float] | None = None,
    ) -> events.OutcomeReported:
        envelope = self.envelope(f"outcome:{self.actor}.{edit}")
        return events.OutcomeReported(**envelope, edit=edit, value=value, fields=fields, readings=readings)

    def replies(
        self, question: str, edit: int, value: float | None
    ) -> events.AnswerGiven | events.QuestionSkipped:
        envelope = self.envelope(f"task:{self.actor}.{question}.{edit}")
        if value is None:
            return events.QuestionSkipped(**envelope, question=question, edit=edit)
        return events.AnswerGiven(**envelope, question=question, edit=edit, value=value)

    def is_refused(self, question: str | None, value: float | Mapping[str, float]) -> events.ValueRefused:
        typed = value if isinstance(value, float | int) else dict(value)
        envelope = self.envelope(f"refusal:{self.actor}.{digest(encode([question, typed]))[:12]}")
        return events.ValueRefused(**envelope, question=question, value=typed)

    def proposes(self, question: Question, answer: float | None) -> events.QuestionProposed:
        envelope = self.envelope(f"proposal:{question.id}")
        return events.QuestionProposed(**envelope, question=question, answer=answer)

    def holds(self, proposal: str, reasons: tuple[events.Reason, ...]) -> events.ProposalHeld:
        envelope = self.envelope(f"screening:{proposal}")
        return events.ProposalHeld(**envelope, proposal=proposal, reasons=reasons)

    def accepts(
        self, in_round: events.Round, item: Question | Example
    ) -> events.ProposalAccepted | events.ExampleAccepted:
        envelope = self.envelope(f"{in_round}:{item.id}")
        if isinstance(item, Example):
            return events.ExampleAccepted(**envelope, round=in_round, example=item)
        return events.ProposalAccepted(**envelope, round=in_round, question=item)

    def rejects(
        self, in_round: events.Round, proposal: str, reasons: tuple[events.Reason, ...]
    ) -> events.ProposalRejected:
        envelope = self.envelope(f"{in_round}:{proposal}")
        return events.ProposalRejected(**envelope, round=in_round, proposal=proposal, reasons=reasons)

    def flags_dominance(self, question: str) -> events.DominanceFlagged:
        return events.DominanceFlagged(**self.envelope(f"dominance:{question}"), question=question)

    def reviews_dominance(self, question: str, approved: bool) -> events.DominanceReviewed:
        envelope = self.envelope(f"dominance-review:{question}")
        return events.DominanceReviewed(**envelope, question=question, approved=approved)

    def defines_example(
        self, revision: int, example: Example, label: float | None, answers: dict[str, float]
    ) -> events.ExampleDefined:
        envelope = self.envelope(f"example:{example.id}.{revision}")
        return events.ExampleDefined(
            **envelope, revision=revision, example=example, label=label, answers=answers
        )

    def proposes_example(self, example: Example) -> events.ExampleProposed:
        return events.ExampleProposed(**self.envelope(f"proposal:{example.id}"), example=example)

    def does_task(self, task: str, edit: int, value: float | None, source: str | None) -> events.TaskAnswered:
        envelope = self.envelope(f"task:{self.actor}.{task}.{edit}")
        return events.TaskAnswered(**envelope, task=task, edit=edit, value=value, source=source)

    def comes_back(self, returns: int) -> events.ParticipantReturned:
        return events.ParticipantReturned(**self.envelope(f"return:{self.actor}.{returns}"), returns=returns)

    def retires_example(
        self, example: str, revision: int, reason: events.Retirement
    ) -> events.ExampleRetired:
        envelope = self.envelope(f"retirement:{example}.{revision}")
        return events.ExampleRetired(**envelope, example=example, revision=revision, reason=reason)

    def serves_file(self, file_digest: str, parts: dict[str, str]) -> events.StudyFileServed:
        return events.StudyFileServed(
            **self.envelope(f"file:{file_digest[:16]}.{self.time_ms}"), digest=file_digest, parts=parts
        )

    def sets_status(self, number: int, status: events.StudyStatus) -> events.StatusSet:
        return events.StatusSet(**self.envelope(f"status:{number}"), number=number, status=status)

    def deletes_study(self) -> events.StudyDeleted:
        return events.StudyDeleted(**self.envelope("deletion"))

    def merges(self, question: str, into: str) -> events.QuestionMerged:
        return events.QuestionMerged(**self.envelope(f"merge:{question}"), question=question, into=into)

    def excludes(
        self, number: int, participants: tuple[str, ...], excluded: bool
    ) -> events.ParticipantsExcluded:
        envelope = self.envelope(f"exclusion:{number}")
        return events.ParticipantsExcluded(
            **envelope, number=number, participants=participants, excluded=excluded
        )

    def erases(self, participant: str) -> events.ParticipantErased:
        envelope = self.envelope(f"erasure:{participant}")
        envelope["actor"] = "self" if self.actor == participant else self.actor
        return events.ParticipantErased(**envelope, participant=participant)

    def renews_consent(self, revision: int) -> events.ConsentRenewed:
        return events.ConsentRenewed(**self.envelope(f"consent:{self.actor}.{revision}"), consent=revision)

    def prefers(
        self, edit: int, credited: bool, reminders: Literal["email", "telegram"] | None
    ) -> events.PreferencesSet:
        envelope = self.envelope(f"preferences:{self.actor}.{edit}")
        return events.PreferencesSet(**envelope, edit=edit, credited=credited, reminders=reminders)

    def gives_contact(
        self, channel: events.Channel, edit: int, sealed: str | None, lookup: str | None
    ) -> events.ContactGiven:
        envelope = self.envelope(f"contact:{self.actor}.{channel}.{edit}")
        return events.ContactGiven(**envelope, channel=channel, edit=edit, sealed=sealed, lookup=lookup)
