"""One chat on a transport: the studies that it takes part in, and how it comes to join another."""

from dataclasses import dataclass, field
from typing import Literal

from hunchwork_gateway import language
from hunchwork_gateway.chat.conversation import Conversation
from hunchwork_gateway.chat.door import DOOR, Door, study_of
from hunchwork_gateway.chat.messages import Button, Heard, Message, Press, tag_of
from hunchwork_gateway.chat.steps.account import Reminding
from hunchwork_gateway.chat.steps.resting import Stopped
from hunchwork_gateway.chat.steps.step import paragraphs
from hunchwork_gateway.chat.words import command_in
from hunchwork_gateway.gateway import Forbidden, Gateway
from hunchwork_gateway.language import _
from hunchwork_gateway.participation import participation_of
from hunchwork_gateway.participation.joining import join
from hunchwork_shared.errors import Conflict, HunchworkError, Invalid, Unavailable
from hunchwork_shared.logs import partition_of
from hunchwork_shared.study import Study

# A transport may deliver again up to this many of a chat's latest messages.
REMEMBERED = 20
MOST_STUDIES_LISTED = 20


@dataclass
class Lobby:
    """What is said outside any study, and so is kept in memory only."""

    unsent: Message | None = None
    door: Door | None = None
    shown_at: int | None = None
    held: Heard | None = None
    seen: list[int] = field(default_factory=list)
    # The studies that the chat was last found in, and how far the log had been read by then.
    studies: tuple[str, ...] = ()
    searched_to: dict[int, int] = field(default_factory=dict)


def channel_of(transport: str) -> Literal["telegram", "chat"]:
    return "telegram" if transport == "telegram" else "chat"


def language_of(conversation: Conversation) -> str:
    return language.choose(conversation.me.study.rules.language, conversation.state.language)


class Chat:
    """Made afresh for each turn, from the log."""

    def __init__(self, gateway: Gateway, transport: str, address: str, lobby: Lobby) -> None:
        self._gateway, self._transport, self.lobby = gateway, transport, lobby
        self._contact = f"{transport}:{address}"
        # The last is the one that typed text goes to.
        self.conversations = sorted(self._search(), key=lambda each: each.state.focus)

    def _search(self) -> list[Conversation]:
        """Each study knows a chat by another name, so only those that may know this one are asked."""
        gateway, lobby, log, found = self._gateway, self.lobby, self._gateway.replica.log, []
        for study in gateway.replica.studies.running.values():
            has_moved = study.position > lobby.searched_to.get(partition_of(study.id, log), 0)
            if (has_moved or study.id in lobby.studies) and study.lookups and not study.is_restoring:
                person = gateway.find_by_contact(study, channel_of(self._transport), self._contact)
                if person:
                    found.append(self._conversation(study, person))
        lobby.studies = tuple(each.me.study.id for each in found)
        lobby.searched_to = dict(gateway.replica.reached)
        return found

    @property
    def is_owed_a_message(self) -> bool:
        return self.lobby.unsent is not None or any(each.state.owes_message for each in self.conversations)

    def in_study(self, study: Study) -> Conversation | None:
        return next((each for each in self.conversations if each.me.study is study), None)

    async def hear(self, heard: Heard) -> None:
        lobby = self.lobby
        if heard.id in lobby.seen or any(heard.id in each.state.seen for each in self.conversations):
            return
        await self.act_on(heard)
        lobby.seen = [*lobby.seen, heard.id][-REMEMBERED:]

    async def act_on(self, heard: Heard) -> None:
        with language.speaking(language.choose(None, heard.language)):
            try:
                await self._route(heard)
            except Unavailable:
                raise
            except HunchworkError as error:
                await self._list_studies(language.sentence(error))

    async def stop(self) -> None:
        """Write no more, about any study, until they do."""
        self.lobby.unsent = self.lobby.door = None
        for each in self.conversations:
            if each.me.reminders == "telegram":
                await each.me.prefer(each.me.is_credited, None)
            each.move(Stopped())
            state = each.state
            state.notes, state.held, state.owes_prompt, state.owes_reminder = [], None, False, False
            await each.save()

    async def interrupt(self) -> None:
        """Something else is about to be said, so that the next text may not be about any open prompt."""
        for each in self.conversations:
            if each.state.shown_at is not None:
                each.state.shown_at = None
                await each.save()

    async def _route(self, heard: Heard) -> None:
        word, _space, ticket = heard.text.partition(" ")
        command = command_in(heard.text)
        if heard.button:
            await self._press(heard, Press.read(heard.button))
        elif word == "/start" and ticket.strip():
            await self._enter(ticket.strip(), heard)
        elif self.lobby.door and command in (None, "help", "continue"):
            await self._knock(self.lobby.door, heard)
        elif self.conversations and (
            command != "studies" or self.conversations[-1].understand(heard).command is None
        ):
            await self.converse(self.conversations[-1], heard)
        elif command in ("stop", "delete"):
            await self._say(Message(_("Nothing is stored about you.")))
        elif len(offered := self._offered()) == 1 and not self.conversations:
            await self._enter(offered[0].id, heard)
        else:
            await self._list_studies(None)

    async def _press(self, heard: Heard, press: Press) -> None:
        if press.tag == DOOR:
            return await self._enter(press.key.partition(".")[0], heard, press.key)
        for each in self.conversations:
            if tag_of(each.me.study.id) == press.tag:
                return await self.converse(each, heard)
        raise Conflict("That button has expired.")

    async def converse(self, conversation: Conversation, heard: Heard) -> None:
        state = conversation.state
        state.language = heard.language or state.language
        with language.speaking(language_of(conversation)):
            meaning = conversation.understand(heard)
            if meaning.command == "stop":
                await self.stop()
            if heard.button or meaning.command:
                await conversation.hear(meaning)
            elif state.shown_at is None:
                # Only when the prompt has gone out will we know which of the two came first.
                state.held = heard
            else:
                await conversation.hear(meaning, saw_prompt=heard.position > state.shown_at)
            if conversation.is_erased:
                self.conversations.remove(conversation)
                await self._say(Message(paragraphs(*state.notes)))
                return
        await self._turn_to(conversation, heard)

    async def _turn_to(self, conversation: Conversation, heard: Heard) -> None:
        state, others = conversation.state, [each for each in self.conversations if each is not conversation]
        if others and state.focus <= others[-1].state.focus:
            state.focus, state.shown_at = others[-1].state.focus + 1, None
        state.seen = [*(each for each in state.seen if each != heard.id), heard.id][-REMEMBERED:]
        state.owes_prompt, state.owes_reminder = True, False
        await conversation.save()
        self.conversations = [*others, conversation]
        self.lobby.door = self.lobby.unsent = None

    async def _enter(self, ticket: str, heard: Heard, key: str | None = None) -> None:
        study, token = await study_of(self._gateway, ticket)
        actor = await self._gateway.actor(study, token) if token else None
        conversation = self.in_study(study)
        if actor and actor in study.participants:
            await self._link(conversation or self._conversation(study, actor), actor, heard)
        elif conversation:
            await self._resume(conversation, heard)
        else:
            door = await Door.open(self._gateway, study, token)
            if key and (pressed := door.at(key)):
                await self._knock(pressed, heard)
            else:
                await self._show(door, heard)

    async def _link(self, conversation: Conversation, participant: str, heard: Heard) -> None:
        """They joined elsewhere, and have followed a link that was made for them."""
        if conversation.me.participant.id != participant:
            raise Conflict("This chat already takes part in that study as someone else.")
        await conversation.me.give_contact(channel_of(self._transport), self._contact)
        if self._transport == "telegram":
            conversation.move(Reminding())
        await self._resume(conversation, heard)

    async def _resume(self, conversation: Conversation, heard: Heard) -> None:
        conversation.state.notes.append(conversation.me.study.rules.title)
        await self.converse(conversation, Heard("/continue", id=heard.id, language=heard.language))

    async def _knock(self, door: Door, heard: Heard) -> None:
        shown_at = self.lobby.shown_at
        if door.revision != door.study.revision:
            await self._show(await Door.open(self._gateway, door.study, door.invitation), heard)
            return
        if not heard.button and self.lobby.unsent:
            self.lobby.held = heard
            return
        if not heard.button and (shown_at is None or heard.position < shown_at):
            await self._show(door, heard)
            return
        with language.speaking(language.choose(door.study.rules.language, heard.language)):
            try:
                door = door.after(heard)
            except Forbidden as refusal:
                await self._say(Message(language.sentence(refusal)))
                return
            except Invalid as error:
                await self._show(door, heard, language.sentence(error))
                return
        await (self._join(door, heard) if door.is_passed else self._show(door, heard))

    async def _join(self, door: Door, heard: Heard) -> None:
        study, gateway = door.study, self._gateway
        membership = await join(
            gateway,
            study,
            self._contact,
            channel_of(self._transport),
            invitation=door.invitation,
            eligibility=door.eligibility,
            # After a crash between joining and the contact below, they join as the same person.
            origin=gateway.sealer.lookups(study.id, f"joining/{len(study.erased)}", self._contact)[0],
        )
        conversation = self._conversation(study, membership.participant)
        await conversation.me.give_contact(channel_of(self._transport), self._contact)
        with language.speaking(language.choose(study.rules.language, heard.language)):
            conversation.state.notes.append(_("Thank you. Say “help” at any time."))
        await self.converse(conversation, Heard("/continue", id=heard.id, language=heard.language))

    async def _show(self, door: Door, heard: Heard, note: str | None = None) -> None:
        with language.speaking(language.choose(door.study.rules.language, heard.language)):
            prompt = door.prompt()
        await self._say(Message(paragraphs(note, prompt.text), prompt.buttons), door)

    async def _list_studies(self, note: str | None) -> None:
        buttons: list[Button] = [
            Press(DOOR, each.id, "").button(each.rules.title) for each in self._offered()
        ]
        text = _("Choose a study.") if buttons else _("To take part, open the link from a study's owner.")
        await self._say(Message(paragraphs(note, text), tuple(buttons)))

    def _offered(self) -> list[Study]:
        joined = {each.me.study.id: each.me.study for each in self.conversations}
        open_to_all = {
            study.id: study
            for study in self._gateway.replica.studies.running.values()
            if study.status == "open" and not (study.rules.needs_invitation or study.is_restoring)
        }
        return list((joined | open_to_all).values())[:MOST_STUDIES_LISTED]

    async def _say(self, message: Message, door: Door | None = None) -> None:
        await self.interrupt()
        self.lobby.unsent, self.lobby.door = message, door
        self.lobby.shown_at = self.lobby.held = None

    def _conversation(self, study: Study, participant: str) -> Conversation:
        secret = self._gateway.sealer.lookups(study.id, "proposing", participant)[0]
        me = participation_of(self._gateway, study, participant, secret)
        return Conversation(self._gateway, me, self._transport)
