"""Proposing a question or an example, one part at a time. `task` is the panel's request for it, if any."""

from typing import Literal, TypeVar

import msgspec
from msgspec.structs import replace

from hunchwork_gateway.chat.steps.answering import TaskStep
from hunchwork_gateway.chat.steps.questions import put, value_of
from hunchwork_gateway.chat.steps.step import SKIP, Prompt, Reply, Step, Turn, lines, paragraphs, yes_or_no
from hunchwork_gateway.language import _
from hunchwork_gateway.participation import in_panel
from hunchwork_gateway.wording import TYPE_NAMES
from hunchwork_shared.errors import Invalid
from hunchwork_shared.examples import MAX_DESCRIPTION_LENGTH, Example
from hunchwork_shared.questions import MAX_TEXT_LENGTH, Question
from hunchwork_shared.validation import explain

MAX_SOURCE_LENGTH = 200

Item = TypeVar("Item", Question, Example)


class ProposalStep(Step, frozen=True):
    task: str | None

    def stands(self, turn: Turn) -> bool:
        return TaskStep(self.task).stands(turn) if self.task else super().stands(turn)

    async def decline(self, turn: Turn) -> None:
        if self.task:
            await turn.me.reply(self.task, None)
        turn.notes.append(_("Nothing was proposed."))

    async def send(self, turn: Turn, draft: Question, answer: float | None = None) -> Step | None:
        if answer is None and self.task is None:
            return AnsweringOwn(None, draft)
        await turn.me.propose(draft, answer, self.task)
        turn.notes.append(_("Thank you. Your proposal will be checked before anyone sees it."))
        return None


class WordingQuestion(ProposalStep, frozen=True):
    def prompt(self, turn: Turn) -> Prompt:
        name = turn.me.study.rules.outcome.name
        text = _("What might predict {name}? Type one question for others to answer.", name=name)
        return Prompt(text, {SKIP: _("Skip")})

    async def take(self, turn: Turn, reply: Reply) -> Step | None:
        if reply.skips:
            await self.decline(turn)
            return None
        return ChoosingType(self.task, _passage(reply, MAX_TEXT_LENGTH))


class ChoosingType(ProposalStep, frozen=True):
    text: str

    def prompt(self, turn: Turn) -> Prompt:
        choices = {kind: _(name) for kind, name in TYPE_NAMES.items()} | {"/undo": _("Start again")}
        return Prompt(_("What kind of answer does “{text}” take?", text=self.text), choices)

    async def take(self, turn: Turn, reply: Reply) -> Step | None:
        if reply.picks() == "choice":
            return ListingOptions(self.task, self.text)
        draft = _checked(Question, text=self.text, type=reply.picks())
        return Detailing(self.task, draft, "unit") if draft.type == "number" else await self.send(turn, draft)


class Detailing(ProposalStep, frozen=True):
    draft: Question
    detail: Literal["unit", "min", "max"]

    def prompt(self, turn: Turn) -> Prompt:
        texts = {
            "unit": _("What is its unit, such as hours or km?"),
            "min": _("What is the lowest possible answer?"),
            "max": _("What is the highest possible answer?"),
        }
        return Prompt(texts[self.detail], {SKIP: _("There is none")})

    async def take(self, turn: Turn, reply: Reply) -> Step | None:
        draft = self.draft
        # Here "none" would otherwise be read as a unit, or as zero.
        if not reply.skips and reply.text.strip().casefold() not in ("none", "no"):
            given = reply.text.strip() if self.detail == "unit" else reply.quantity(draft.unit)
            draft = _checked(Question, **msgspec.to_builtins(draft) | {self.detail: given})
        if self.detail == "max":
            return await self.send(turn, draft)
        return Detailing(self.task, draft, "min" if self.detail == "unit" else "max")


class ListingOptions(ProposalStep, frozen=True):
    text: str

    def prompt(self, turn: Turn) -> Prompt:
        return Prompt(_("List the options in one message, with a semicolon between them."), {})

    async def take(self, turn: Turn, reply: Reply) -> Step | None:
        options = [each.strip() for each in reply.text.replace("\n", ";").split(";") if each.strip()]
        if len(options) < 2:
            raise Invalid("Please give two or more options.")
        return await self.send(turn, _checked(Question, text=self.text, type="choice", options=options))


class AnsweringOwn(ProposalStep, frozen=True):
    draft: Question

    def prompt(self, turn: Turn) -> Prompt:
        text, choices = put(self.draft)
        return Prompt(lines(_("Last, your own answer:"), text), choices)

    async def take(self, turn: Turn, reply: Reply) -> Step | None:
        return await self.send(turn, self.draft, value_of(reply, self.draft))


class DescribingExample(ProposalStep, frozen=True):
    # The description, the evidence and the source, as far as they have been given.
    parts: tuple[str, ...] = ()

    def prompt(self, turn: Turn) -> Prompt:
        study = turn.me.study
        name, targets = study.rules.outcome.name, study.panel.targets()
        match len(self.parts):
            case 0:
                text = paragraphs(
                    _("Describe a real example whose {name} is known, without giving that away.", name=name),
                    lines(_("It should be comparable to:"), targets[0].description) if targets else None,
                )
            case 1:
                text = _("What is the evidence of its {name}? Only those who vote will see it.", name=name)
            case 2:
                text = _("Where does that evidence come from?")
            case _:
                return Prompt(paragraphs(*self.parts, _("Shall I send this example?")), yes_or_no())
        return Prompt(text, {SKIP: _("Skip")})

    async def take(self, turn: Turn, reply: Reply) -> Step | None:
        if reply.skips:
            await self.decline(turn)
            return None
        if len(self.parts) < 3:
            longest = MAX_SOURCE_LENGTH if len(self.parts) == 2 else MAX_DESCRIPTION_LENGTH
            return replace(self, parts=(*self.parts, _passage(reply, longest)))
        if not reply.agrees:
            return DescribingExample(self.task)
        description, evidence, source = self.parts
        draft = _checked(Example, description=description, evidence=evidence, source=source)
        await in_panel(turn.me).propose_example(draft, self.task)
        turn.notes.append(_("Thank you. Your proposal will be checked before anyone sees it."))
        return None


def _passage(reply: Reply, longest: int) -> str:
    if not 0 < len(text := reply.text.strip()) <= longest:
        raise Invalid("Please write up to {longest} characters.", longest=longest)
    return text


def _checked(shape: type[Item], **fields: object) -> Item:
    try:
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as error:
        raise Invalid("That will not do: {reason}.", reason=explain(error, shape).replace("`", "")) from None
