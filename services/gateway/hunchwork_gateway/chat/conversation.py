"""One participant's conversation with one study: what a reply does, and what is asked next."""

import secrets
from typing import NamedTuple

from hunchwork_gateway import language
from hunchwork_gateway.chat.messages import Heard, Message, Press, tag_of
from hunchwork_gateway.chat.results import results_text
from hunchwork_gateway.chat.state import unseal
from hunchwork_gateway.chat.steps.account import Deleting, Reconsenting, Reminding, stop_reminders
from hunchwork_gateway.chat.steps.answering import Asking, Citing, TaskStep
from hunchwork_gateway.chat.steps.outcome import OutcomeStep, first_outcome_step
from hunchwork_gateway.chat.steps.proposing import DescribingExample, ProposalStep, WordingQuestion
from hunchwork_gateway.chat.steps.resting import Stopped, Waiting
from hunchwork_gateway.chat.steps.step import Prompt, Reply, Step, Turn, lines
from hunchwork_gateway.chat.words import Command, command_in
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.language import _
from hunchwork_gateway.participation import Participation, completion_code
from hunchwork_gateway.participation.panel import PanelParticipation
from hunchwork_gateway.participation.survey import SurveyParticipation
from hunchwork_gateway.participation.tasks import parse_task
from hunchwork_shared.authors import Author
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Conflict, HunchworkError, Unavailable
from hunchwork_shared.events import ChatStateSaved

MOST_NOTES = 6
# No question or assignment has this name, and no random key this prefix.
_OUTCOME, _TASK_KEY = ":outcome", "t:"


class Meaning(NamedTuple):
    """What someone said, read beside the prompt that stood at the time."""

    prompt: Prompt
    reply: Reply
    command: Command | None
    # For a button, the key of the prompt that it came with.
    key: str | None


class Conversation:
    def __init__(self, gateway: Gateway, me: Participation, transport: str) -> None:
        self.me, self._gateway, self._transport = me, gateway, transport
        self._saved = me.study.chats.get((me.participant.id, transport))
        self.state = unseal(gateway, self._saved)

    @property
    def _turn(self) -> Turn:
        return Turn(self._gateway, self.me, self.state.notes)

    @property
    def is_erased(self) -> bool:
        return self.me.participant.id not in self.me.study.participants

    def prompt(self) -> Message:
        return self.state.step.prompt(self._turn).message(tag_of(self.me.study.id), self.state.key)

    def understand(self, heard: Heard) -> Meaning:
        """An option that happens to read "Stop" is an answer. With a slash it is always the command."""
        step, turn = self.state.step, self._turn
        prompt = step.prompt(turn) if isinstance(step, Waiting) or step.stands(turn) else Prompt("", {})
        press = Press.read(heard.button) if heard.button else None
        choice = press.choice if press else prompt.choice_typed(heard.text)
        if choice is None:
            command = command_in(heard.text)
        else:
            command = command_in(choice) if choice.startswith("/") else None
        reply = Reply("" if press else heard.text, choice, heard.language)
        return Meaning(prompt, reply, command, press.key if press else None)

    async def hear(self, meaning: Meaning, saw_prompt: bool = True) -> None:
        """Act on it, and leave in `state` what to say. Text answers only a prompt that they saw."""
        try:
            if meaning.command:
                await self._obey(meaning.command)
            elif meaning.key is not None:
                await self._reply(self._step_pressed(meaning.key, meaning), meaning.reply)
            elif saw_prompt or isinstance(self.state.step, Waiting | Stopped):
                await self._reply(self.state.step, meaning.reply)
            else:
                raise Conflict("I am not sure what your last message answers, so I have not recorded it.")
        except Unavailable:
            raise
        except HunchworkError as error:
            self.state.notes.append(str(language.sentence(error)))  # a Phrase cannot be encoded
        if not self.is_erased:
            await self.attend()
        del self.state.notes[:-MOST_NOTES]

    async def attend(self) -> bool:
        """They are here, and the log has just been read to its end. True if there is something new to say."""
        if isinstance(self.me, PanelParticipation) and not isinstance(self.state.step, Stopped):
            await self.me.refresh()  # which brings back a member who had let a task expire
        return self.settle()

    def settle(self) -> bool:
        """Move on from a step that no longer stands. True if there is something new to say."""
        before = self.state.key
        if not self.state.step.stands(self._turn):
            self.move(self._next_step())
        return self._tell_completion() or self.state.key != before

    def move(self, step: Step) -> None:
        state = self.state
        if step != state.step or not state.key:
            state.step = step  # type: ignore[assignment]
            state.key = _TASK_KEY + step.task if isinstance(step, Asking) else secrets.token_hex(6)
            state.shown_at = None

    async def save(self) -> None:
        """Of two gateways that save the same turn, the second is told to try again."""
        study, person = self.me.study, self.me.participant.id
        turn = self._saved.turn + 1 if self._saved else 0
        author = Author(study.id, person, self._gateway.now_ms())
        self._saved = ChatStateSaved(
            **author.envelope(f"chat:{person}.{self._transport}.{turn}"),
            transport=self._transport,
            turn=turn,
            sealed=self._gateway.sealer.seal(encode(self.state).decode()),
        )
        await self._gateway.replica.record(self._saved)
        if study.chats.get((person, self._transport)) != self._saved:
            raise Unavailable("A conversation moved on elsewhere at the same moment.")

    async def _obey(self, command: Command) -> None:
        match command:
            case "continue" if isinstance(self.state.step, Stopped):
                self.move(self._next_step())
            case "help":
                self.state.notes.append(_help(self.me))
            case "results":
                self.state.notes.append(results_text(self._turn))
            case "undo":
                self.move(await self._undo())
            case "propose" | "outcome":
                self.move(self._volunteered(command))
            case "reminders" | "reminders on" | "reminders off":
                await self._set_reminders(command)
            case "stop":
                await stop_reminders(self._turn)
                self.move(Stopped())
            case "delete":
                self.move(Deleting())

    def _step_pressed(self, key: str, meaning: Meaning) -> Step:
        """An earlier task's button still answers that task."""
        choice, earlier = meaning.reply.choice, Asking(key.removeprefix(_TASK_KEY))
        if key == self.state.key:
            # A step that no longer stands has no prompt, and gives its own reason for refusing.
            if choice in meaning.prompt.choices or not meaning.prompt.text:
                return self.state.step
        elif (
            key.startswith(_TASK_KEY)
            and earlier.stands(self._turn)
            and choice in earlier.prompt(self._turn).choices
        ):
            return earlier
        raise Conflict("That button has expired.")

    async def _reply(self, step: Step, reply: Reply) -> None:
        if following := await step.take(self._turn, reply):
            self.move(following)
            return
        if isinstance(step, TaskStep):
            self.state.last = parse_task(step.task)[0]
        elif isinstance(step, OutcomeStep):
            self.state.last, self.state.offered_outcome = _OUTCOME, True
        elif isinstance(step, ProposalStep):
            self.state.last = None
        if step == self.state.step and not self.is_erased:
            self.move(self._next_step())

    def _next_step(self) -> Step:
        me, study = self.me, self.me.study
        if study.status != "open" or study.panel.ending:
            return Waiting(finished=study.status != "paused")
        if study.owes_consent(me.participant):
            return Reconsenting(study.consent_revision)
        if study.owes_outcome(me.participant):
            return first_outcome_step(self._turn)
        if task := me.next_task():
            if task.kind == "propose_question":
                return WordingQuestion(task.id)
            return DescribingExample(task.id) if task.kind == "propose_example" else Asking(task.id)
        if isinstance(me, SurveyParticipation) and me.outcome is None and not self.state.offered_outcome:
            return first_outcome_step(self._turn)
        return Waiting()

    def _volunteered(self, command: Command) -> Step:
        if not isinstance(self.me, SurveyParticipation):
            raise Conflict("In a panel you are given your tasks, and asked when a proposal is needed.")
        if command == "outcome" or self.me.study.owes_outcome(self.me.participant):
            return first_outcome_step(self._turn)
        return WordingQuestion(None)

    async def _undo(self) -> Step:
        state, me = self.state, self.me
        if isinstance(state.step, Citing):
            return Asking(state.step.task)
        # Half way through a proposal or an outcome, that is what is dropped.
        is_draft = isinstance(state.step, ProposalStep | OutcomeStep | Deleting | Reminding)
        if is_draft and state.step != (afresh := self._next_step()):
            return afresh
        last, state.last = state.last, None
        if last is None:
            raise Conflict("There is nothing to undo.")
        if last == _OUTCOME:
            return first_outcome_step(self._turn)
        task = me.task_for(last)
        if isinstance(me, SurveyParticipation):
            await me.reply(task.id, None)
            state.notes.append(_("Your last answer is taken back."))
        else:
            # In a panel, taking it back would hand the task to someone else.
            state.notes.append(_("Your earlier answer stands until you give another."))
        return Asking(me.task_for(last).id)

    async def _set_reminders(self, command: Command) -> None:
        if command == "reminders off":
            await stop_reminders(self._turn)
        elif self._transport != "telegram":
            raise Conflict("Reminders are set up on the study's Reminders page.")
        elif command == "reminders":
            self.move(Reminding())
        else:
            await Reminding().take(self._turn, Reply(choice="yes"))

    def _tell_completion(self) -> bool:
        if self.state.told_completion or not (text := _completion_text(self.me)):
            return False
        self.state.told_completion = True
        self.state.notes.append(text)
        return True


def _completion_text(me: Participation) -> str | None:
    code, recruitment = completion_code(me), me.study.rules.recruitment
    if not (code and recruitment):
        return None
    return lines(_("Your completion code: {code}", code=code), recruitment.completion_url)


def _help(me: Participation) -> str:
    is_survey = isinstance(me, SurveyParticipation)
    return lines(
        _("Type your answer, or press a button. You can also say:"),
        _("skip: pass on this one"),
        _("undo: go back to your last answer"),
        _("propose: add a question of your own") if is_survey else None,
        _("outcome: give or change your {name}", name=me.study.rules.outcome.name) if is_survey else None,
        _("results: what has been found so far") if me.study.rules.results != "owner" else None,
        _("reminders: hear when there is something new"),
        _("studies: choose another study"),
        _("stop: no more messages"),
        _("delete me: erase all that you have given"),
        _completion_text(me),
    )
