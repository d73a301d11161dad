"""Taking part in a panel: doing the tasks that the scheduler assigns."""

from msgspec.structs import replace

from hunchwork_gateway.participation.common import CommonParticipation
from hunchwork_gateway.participation.tasks import Typed, code_of, parse_task
from hunchwork_gateway.replies import Task
from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import TaskKind
from hunchwork_shared.examples import Example
from hunchwork_shared.fold.tasks import may_change, require_held
from hunchwork_shared.ledger import NO_ENTRY
from hunchwork_shared.panel import Assignment, Member
from hunchwork_shared.questions import Question, plain


class PanelParticipation(CommonParticipation):
    @property
    def _member(self) -> Member:
        return self.study.panel.member(self.participant.id)

    async def refresh(self) -> None:
        """Also tells the scheduler that they are back, if they had let a task expire."""
        await super().refresh()
        if self._member.away and not self.study.panel.ending:
            await self._gateway.replica.record(self._author().comes_back(self._member.returns))

    def next_task(self) -> Task | None:
        return next(map(self._shown, self._member.held.values()), None)

    def task_for(self, assignment_id: str) -> Task:
        """A fresh task for one that they hold or have done, which is also how an answer is changed."""
        task = self.study.panel.task_of(self.participant.id, assignment_id)
        if not may_change(self.study, task):
            require_held(task)
        return self._shown(task)

    def replies(self) -> dict[str, tuple[Task, float | None]]:
        """What they were asked and last said, by the name that `task_for` takes."""
        return {task.id: (self._shown(task), self.study.ledger.value(task.entry)) for task in self._replied()}

    def reply_count(self) -> int:
        return len(self._replied())

    def may_change(self, assignment_id: str) -> bool:
        return may_change(self.study, self.study.panel.task_of(self.participant.id, assignment_id))

    def prediction(self) -> None:
        """A panel predicts its targets, not its members."""

    async def reply(self, task_id: str, typed: Typed | None, source: str | None = None) -> None:
        """Fill a cell or vote. None is "don't know", or declines a request."""
        author = self._author()
        assignment_id, edit = parse_task(task_id)
        if assignment_id not in self.study.panel.tasks:
            await self.refresh()
        task = self.study.panel.task_of(self.participant.id, assignment_id)
        value = None
        if typed is not None:
            question = self._shown(task).question
            if question is None:
                raise Invalid("This task asks for a proposal. Send one, or decline with a null value.")
            value = code_of(question, typed)
        reply = author.does_task(task.id, edit, value, None if value is None else self._cited(source))
        await self._record_value(reply, task.question, value)

    async def propose(self, draft: Question, answer: Typed | None, task_id: str | None = None) -> str:
        question = replace(draft, id=await self._request_for("propose_question", task_id, draft))
        own_answer = None if answer is None else code_of(question, answer)
        await self._gateway.replica.record(self._author().proposes(question, own_answer))
        return question.id

    async def propose_example(self, draft: Example, task_id: str | None = None) -> str:
        example = replace(draft, id=await self._request_for("propose_example", task_id, draft))
        await self._gateway.replica.record(self._author().proposes_example(example))
        return example.id

    async def _request_for(self, kind: TaskKind, task_id: str | None, draft: Question | Example) -> str:
        if task_id is not None:
            return parse_task(task_id)[0]
        await self.refresh()
        # Without a task, a retry looks like a new proposal, except that it has the same content.
        sent = [
            item.id
            for item, ruling in self.proposals()
            if replace(item, id=draft.id) == draft and ruling.status != "accepted"
        ]
        held = [task.id for task in self._member.held.values() if task.kind == kind]
        if not (sent or held):
            raise Conflict("In a panel you propose when a task asks you to. You hold no such task now.")
        return (sent or held)[0]

    def _replied(self) -> list[Assignment]:
        return [task for task in self._member.tasks.values() if task.example and task.entry != NO_ENTRY]

    def _cited(self, source: str | None) -> str | None:
        sources = self.study.rules.panel.sources
        cited = next((each for each in sources if source and plain(each) == plain(source)), None)
        if source and not cited:
            raise Invalid("The source must be one of: {sources}.", sources=", ".join(sources))
        return cited

    def _shown(self, task: Assignment) -> Task:
        study = self.study
        task_id = f"{task.id}.{study.ledger.next_edit(task.entry)}"
        if task.example is None:
            return Task(task_id, task.kind)
        example = study.panel.rows[task.example].example
        if task.question is None:
            return Task(task_id, task.kind, study.rules.outcome.as_question(), example)
        without_evidence = Example(id=example.id, description=example.description)
        question = study.columns[task.question].question
        return Task(task_id, task.kind, question, without_evidence, study.rules.panel.sources)
