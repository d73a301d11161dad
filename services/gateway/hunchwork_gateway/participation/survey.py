"""Taking part in a survey: giving an outcome, and answering about oneself."""

from collections.abc import Mapping

from msgspec.structs import replace

from hunchwork_gateway.participation.common import CommonParticipation
from hunchwork_gateway.participation.next_question import Draw
from hunchwork_gateway.participation.tasks import Typed, code_of, parse_task
from hunchwork_gateway.replies import OwnPrediction, Task
from hunchwork_shared.additive import AdditiveModel
from hunchwork_shared.authors import digest
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import OutcomeReported
from hunchwork_shared.fold.answers import require_outcome
from hunchwork_shared.questions import Question
from hunchwork_shared.snapshots import Model, Routing, bucket_of
from hunchwork_shared.study_file import MAX_QUESTIONS

MOST_WAITING = 2_000
# Of one participant's proposals.
MOST_REJECTED = 50


class SurveyParticipation(CommonParticipation):
    @property
    def outcome(self) -> float | None:
        return self.study.labels.get(self.participant.id)

    @property
    def report(self) -> OutcomeReported | None:
        return None if self.outcome is None else self.participant.report

    def next_task(self) -> Task | None:
        require_outcome(self.study, self.participant)
        study, published = self.study, self._gateway.published
        routing = published.get(study.id, Routing)
        draw = published.once(study, Draw, routing, lambda: Draw(study, routing))
        question = draw.next_question(self.participant)
        return self.task_for(question.id) if question else None

    def task_for(self, question_id: str) -> Task:
        """A fresh task for the question, which is also how an answer is changed."""
        question = self.study.column(question_id).question
        if question.retired:
            raise Conflict("This question is no longer asked.")
        return Task(
            f"{question_id}.{self.study.next_edit(self.participant, question_id)}", "answer", question
        )

    def reply_count(self) -> int:
        return len(self.participant.entries)

    def replies(self) -> dict[str, tuple[Task, float | None]]:
        """What they were asked and last said, by the name that `task_for` takes."""
        columns, ledger = self.study.columns, self.study.ledger
        return {
            name: (
                Task(f"{name}.{ledger.edit(entry)}", "answer", columns[name].question),
                ledger.value(entry),
            )
            for name, entry in self.participant.entries.items()
        }

    def may_change(self, question_id: str) -> bool:
        return not self.study.column(question_id).question.retired

    def predictor(self) -> AdditiveModel | None:
        model = self._gateway.published.get(self.study.id, Model)
        return (
            model.predictors[bucket_of(self.participant.id)] if model and self.study.rules.feedback else None
        )

    def prediction(self) -> OwnPrediction | None:
        if (predictor := self.predictor()) is None:
            return None
        return OwnPrediction(predictor.predict(self.study.answers(self.participant).items()), self.outcome)

    async def reply(self, task_id: str, typed: Typed | None, source: str | None = None) -> None:
        """Answer a task, or skip it with None."""
        if source is not None:
            raise Invalid("An answer about yourself takes no source.")
        author = self._author()
        question_id, edit = parse_task(task_id)
        if question_id not in self.study.columns:
            await self.refresh()
        value = None if typed is None else code_of(self.study.column(question_id).question, typed)
        await self._record_value(author.replies(question_id, edit, value), question_id, value)

    async def propose(self, draft: Question, answer: Typed | None, task_id: str | None = None) -> str:
        if task_id is not None:
            raise Invalid("In a survey a proposal needs no task.")
        # Sent twice, it is one proposal. The secret is not in the log, so the id cannot point to its author.
        question = replace(draft, id="q" + digest(self._secret.encode() + encode(draft))[:12])
        proposal = self._author().proposes(question, None if answer is None else code_of(question, answer))
        if question.id not in self.study.proposals:
            self._require_room()
            self._require_fair_share()
            self._gateway.proposals.spend(self.participant.id)
        await self._gateway.replica.record(proposal)
        return question.id

    def _require_room(self) -> None:
        waiting = len(self.study.undecided())
        if len(self.study.columns) + waiting >= MAX_QUESTIONS:
            raise Conflict("This study has as many questions as it can take.")
        if waiting >= MOST_WAITING:
            raise Conflict("Many proposals are waiting to be read. Please send yours again later.")
        if sum(ruling.status == "rejected" for _, ruling in self.proposals()) >= MOST_REJECTED:
            raise Conflict("Too many of your proposals have been rejected for you to send another.")

    def _require_fair_share(self) -> None:
        """Checked here and not in the fold, because it depends on what others have proposed."""
        rules = self.study.rules
        standing = [
            proposal.actor
            for proposal_id, proposal in self.study.proposals.items()
            if self.study.ruling(proposal_id).status != "rejected"
        ]
        own = standing.count(self.participant.id)
        if own >= rules.free_proposals and own + 1 > rules.proposal_share * (len(standing) + 1):
            raise Conflict(
                "You have proposed your share of the questions. You can add more once others have."
            )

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
