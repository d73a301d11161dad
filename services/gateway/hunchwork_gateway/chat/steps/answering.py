"""Answering a question or voting on a label, and in a panel naming the answer's source."""

from contextlib import suppress

from hunchwork_gateway.chat.steps.questions import noted, put, value_or_skip
from hunchwork_gateway.chat.steps.step import SKIP, Prompt, Reply, Step, Turn, lines, paragraphs
from hunchwork_gateway.chat.understanding import read_option
from hunchwork_gateway.language import _
from hunchwork_gateway.participation import Participation
from hunchwork_gateway.participation.tasks import parse_task
from hunchwork_gateway.replies import Task
from hunchwork_shared.errors import Conflict, HunchworkError, Invalid
from hunchwork_shared.questions import Question


class TaskStep(Step, frozen=True):
    """It names its task and edit count, so a late reply can never be taken for another task."""

    task: str

    def stands(self, turn: Turn) -> bool:
        with suppress(HunchworkError):
            return super().stands(turn) and self.shown(turn.me).id == self.task
        return False

    def shown(self, me: Participation) -> Task:
        return me.task_for(parse_task(self.task)[0])


class Asking(TaskStep, frozen=True):
    def prompt(self, turn: Turn) -> Prompt:
        task = self.shown(turn.me)
        question = _question_of(task)
        text, choices = put(question)
        choices[SKIP] = _("Don't know") if task.example else _("Skip")
        return Prompt(paragraphs(_warning(turn, question), _about(task), text), choices)

    async def take(self, turn: Turn, reply: Reply) -> Step | None:
        task = self.shown(turn.me)
        question = _question_of(task)
        value = value_or_skip(reply, question)
        if value is not None and task.sources and task.id == self.task:
            # An impossible value goes on to the study, which records the attempt and gives the reason.
            with suppress(Invalid):
                question.check(value)
                return Citing(self.task, value)
        await turn.me.reply(self.task, value)
        turn.notes.append(noted(value, question))
        return None


class Citing(TaskStep, frozen=True):
    value: float

    def prompt(self, turn: Turn) -> Prompt:
        sources = self.shown(turn.me).sources
        choices = {str(place): source for place, source in enumerate(sources, 1)}
        return Prompt(_("Where does your answer come from?"), choices | {SKIP: _("Rather not say")})

    async def take(self, turn: Turn, reply: Reply) -> None:
        task, source = self.shown(turn.me), None
        if not reply.skips:
            place = read_option(reply.text, task.sources) if reply.choice is None else reply.choice
            source = self.prompt(turn).choices.get(str(place))
        await turn.me.reply(self.task, self.value, source)
        turn.notes.append(noted(self.value, _question_of(task)))


def _question_of(task: Task) -> Question:
    if task.question is None:
        raise Conflict("That button has expired.")
    return task.question


def _warning(turn: Turn, question: Question) -> str | None:
    if not question.sensitive:
        return None
    url = turn.me.study.rules.support_url
    return lines(
        _("The next question is a sensitive one. You are free to skip it."),
        url and _("If you would like support: {url}", url=url),
    )


def _about(task: Task) -> str | None:
    example = task.example
    if example is None:
        return None
    if task.kind == "answer":
        return lines(_("About this example:"), example.description)
    return lines(
        _("Read the evidence, and say what this example's outcome was."),
        example.description,
        _("Evidence: {evidence}", evidence=example.evidence),
        _("Source: {source}", source=example.source),
    )
