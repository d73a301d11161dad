"""Everything a participant can do, whichever transport they use."""

import re
import secrets
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hunchwork_gateway.gateway import Forbidden, Gateway
from hunchwork_gateway.routing import next_question
from hunchwork_shared.authors import Author, digest, new_token
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Conflict, Invalid, NotFound
from hunchwork_shared.events import OWNER, OutcomeReported
from hunchwork_shared.fold.answers import require_outcome
from hunchwork_shared.questions import Question, plain
from hunchwork_shared.snapshots import Model, Routing, bucket_of
from hunchwork_shared.study import Participant, Ruling, Study

_TASK_ID = re.compile(r"(.+)\.(0|[1-9][0-9]{0,6})")

# A choice may be answered with an option's text.
Typed = float | str


class Task(Struct, frozen=True):
    id: str
    kind: Literal["answer"]
    question: Question


class OwnPrediction(Struct, frozen=True):
    """`value` comes from a model that never saw this participant's outcome, `actual`."""

    value: float
    actual: float | None


class Membership(Struct, frozen=True):
    participant: str
    token: str


async def join(
    gateway: Gateway, study: Study, address: str, via: Literal["web", "api"], simulated: bool = False
) -> Membership:
    gateway.joins.spend(address)
    membership = Membership("p" + secrets.token_hex(8), new_token())
    author = Author(study.id, membership.participant, gateway.now_ms())
    joined = author.joins(via, study.revision, simulated)
    await gateway.replica.record(joined, author.holds_token(membership.token))
    return membership


class Participation:
    def __init__(self, gateway: Gateway, study: Study, participant: Participant, token: str) -> None:
        self.study, self.participant = study, participant
        self._gateway, self._token = gateway, token

    @classmethod
    async def of(cls, gateway: Gateway, study_id: str, token: str | None) -> "Participation":
        study = await gateway.study(study_id)
        actor = await gateway.actor(study, token)
        if actor == OWNER:
            raise Forbidden("This is the owner's token. Join the study to take part.")
        return cls(gateway, study, study.participant(actor), token or "")

    async def refresh(self) -> None:
        """Before a read: bring in what they wrote through any other gateway."""
        await self._gateway.replica.sync(self.study.id)

    @property
    def outcome(self) -> float | None:
        return self.study.labels.get(self.participant.id)

    @property
    def report(self) -> OutcomeReported | None:
        return None if self.outcome is None else self.participant.report

    def next_task(self) -> Task | None:
        require_outcome(self.study, self.participant)
        routing = self._gateway.published.get(self.study.id, Routing)
        question = next_question(self.study, self.participant, routing)
        return self.task_for(question.id) if question else None

    def task_for(self, question_id: str) -> Task:
        """A fresh task for the question, which is also how an answer is changed."""
        question = self.study.column(question_id).question
        if question.retired:
            raise Conflict("This question is no longer asked.")
        return Task(
            f"{question_id}.{self.study.next_edit(self.participant, question_id)}", "answer", question
        )

    def prediction(self) -> OwnPrediction | None:
        model = self._gateway.published.get(self.study.id, Model)
        predictor = model.predictors[bucket_of(self.participant.id)] if model else None
        if predictor is None:
            return None
        return OwnPrediction(predictor.predict(self.study.answers(self.participant).items()), self.outcome)

    def proposals(self) -> list[tuple[Question, Ruling]]:
        return [
            (proposal.question, self.study.ruling(proposal_id))
            for proposal_id, proposal in self.study.proposals.items()
            if proposal.actor == self.participant.id
        ]

    def ruling(self, proposal_id: str) -> Ruling:
        proposal = self.study.proposals.get(proposal_id)
        if proposal is None or proposal.actor != self.participant.id:
            raise NotFound("You have made no such proposal.")
        return self.study.ruling(proposal_id)

    async def reply(self, task_id: str, typed: Typed | None) -> None:
        """Answer a task, or skip it with None."""
        author = self._author()
        question_id, edit = parse_task(task_id)
        if question_id not in self.study.columns:
            await self.refresh()
        question = self.study.column(question_id).question
        value = None if typed is None else code_of(question, typed)
        try:
            await self._gateway.replica.record(author.replies(question_id, edit, value))
        except Invalid:
            if value is not None:
                await self._gateway.replica.record(author.is_refused(question_id, value))
            raise

    async def report_value(self, value: float) -> None:
        await self._report(value, None, None)

    async def report_fields(self, fields: dict[str, float]) -> None:
        await self._report(None, fields, None)

    async def report_readings(self, changes: Mapping[str, float | None]) -> None:
        """Add to or correct the series; None removes a reading."""
        await self.refresh()
        merged = {**((self.report and self.report.readings) or {}), **changes}
        readings = {period: value for period, value in sorted(merged.items()) if value is not None}
        await self._report(None, None, readings)

    async def _report(
        self, value: float | None, fields: dict[str, float] | None, readings: dict[str, float] | None
    ) -> None:
        author, outcome = self._author(), self.study.rules.outcome
        await self.refresh()
        try:
            if value is None:
                value = (
                    outcome.from_readings(readings or {}) if fields is None else outcome.from_fields(fields)
                )
            outcome.check(value)
        except Invalid:
            if (typed := fields or readings or value) is not None:
                await self._gateway.replica.record(author.is_refused(None, typed))
            raise
        last = self.report
        if not last or (last.value, last.fields, last.readings) != (value, fields, readings):
            edit = self.participant.next_outcome_edit
            await self._gateway.replica.record(author.reports(edit, value, fields, readings))

    async def propose(self, draft: Question, answer: Typed) -> str:
        # Sent twice, it is one proposal. The token is not in the log, so the id cannot point to its author.
        proposal_id = "q" + digest(self._token.encode() + encode(draft))[:12]
        question = replace(draft, id=proposal_id)
        proposal = self._author().proposes(question, code_of(question, answer))
        self._gateway.proposals.spend(self.participant.id)
        await self._gateway.replica.record(proposal)
        return proposal_id

    def _author(self) -> Author:
        self._gateway.writes.spend(self.participant.id)
        return Author(self.study.id, self.participant.id, self._gateway.now_ms())


def parse_task(task_id: str) -> tuple[str, int]:
    if parts := _TASK_ID.fullmatch(task_id):
        return parts[1], int(parts[2])
    raise NotFound("You have not been given this task.")


def code_of(question: Question, typed: Typed) -> float:
    if not isinstance(typed, str):
        return float(typed)
    for code, option in enumerate(question.options, start=1):
        if plain(option) == plain(typed):
            return float(code)
    raise Invalid(
        "The answer must be one of the options." if question.options else "The answer must be a number."
    )
