"""The next message that a chat is owed, and what its delivery changes."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from hunchwork_gateway import language
from hunchwork_gateway.chat.chats import Chat, language_of
from hunchwork_gateway.chat.conversation import Conversation
from hunchwork_gateway.chat.messages import Message, tag_of
from hunchwork_gateway.chat.steps.step import Prompt, paragraphs
from hunchwork_gateway.language import _
from hunchwork_shared.study import Study


class Owed(NamedTuple):
    message: Message
    # Given the chat as it stands by then, and the message's place in it: None if it was dropped.
    on_sent: Callable[[Chat, int | None], Awaitable[None]]


async def owed_to(chat: Chat) -> Owed | None:
    lobby = chat.lobby
    for conversation in chat.conversations:
        state, study = conversation.state, conversation.me.study
        if not state.owes_message:
            continue
        lobby.shown_at = None  # a "yes" to this must not be taken as consent to another study
        with language.speaking(language_of(conversation)):
            if state.owes_reminder:
                await chat.interrupt()
                return Owed(_reminder(study), partial(_reminded, study))
            if conversation.settle():
                await conversation.save()
            prompt = conversation.prompt()
        message = Message(paragraphs(*state.notes, prompt.text), prompt.buttons)
        return Owed(message, partial(_prompted, conversation))
    return Owed(lobby.unsent, partial(_welcomed, lobby.unsent)) if lobby.unsent else None


def _reminder(study: Study) -> Message:
    choices = {"/continue": _("Go on"), "/reminders off": _("Stop reminders")}
    text = _("There is something new for you in “{title}”.", title=study.rules.title)
    return Prompt(text, choices).message(tag_of(study.id), "")


async def _reminded(study: Study, chat: Chat, position: int | None) -> None:
    if conversation := chat.in_study(study):
        conversation.state.owes_reminder = False
        await conversation.save()


async def _welcomed(sent: Message, chat: Chat, position: int | None) -> None:
    lobby = chat.lobby
    if lobby.unsent is sent:
        held, lobby.held, lobby.unsent, lobby.shown_at = lobby.held, None, None, position
        if held:
            await chat.act_on(held)


async def _prompted(sent: Conversation, chat: Chat, position: int | None) -> None:
    """The conversation may have moved on while the message was on its way."""
    conversation = chat.in_study(sent.me.study)
    if conversation is None:
        return
    state, told, held = conversation.state, sent.state.notes, None
    if state.notes[: len(told)] == told:
        del state.notes[: len(told)]
    if state.key == sent.state.key:
        state.owes_prompt = bool(state.notes)
        if position is not None and conversation is chat.conversations[-1] and not chat.lobby.unsent:
            # The earlier place can be the higher one, if it was in another chat or with another bot.
            state.shown_at = position if state.shown_at is None else min(position, state.shown_at)
            held, state.held = state.held, None
    await (chat.converse(conversation, held) if held else conversation.save())
