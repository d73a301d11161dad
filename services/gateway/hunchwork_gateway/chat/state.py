"""Where one participant's conversation stands on one transport. It lives in the log, sealed."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from hunchwork_gateway.chat.messages import Heard
from hunchwork_gateway.chat.steps import AnyStep
from hunchwork_gateway.chat.steps.resting import Waiting
from hunchwork_gateway.gateway import Gateway
from hunchwork_shared.events import ChatStateSaved


class Line(Struct, frozen=True, array_like=True):
    theirs: bool
    text: str


class ChatState(Struct, omit_defaults=True):
    step: AnyStep = Waiting()
    # Names this asking of the step on its buttons.
    key: str = ""
    # What to say before the prompt.
    notes: list[str] = []
    # What `undo` takes back: a name that `task_for` takes, or the outcome.
    last: str | None = None
    offered_outcome: bool = False
    told_completion: bool = False

    # The web chat's recent lines.
    history: list[Line] = []

    # For a transport that delivers messages: see switchboard.py.
    language: str = ""
    seen: list[int] = []
    # Typed text goes to the study where this is highest.
    focus: int = 0
    owes_prompt: bool = False
    owes_reminder: bool = False
    # The place in the chat where the prompt first appeared, and text that came in before that was known.
    shown_at: int | None = None
    held: Heard | None = None

    @property
    def owes_message(self) -> bool:
        return self.owes_prompt or self.owes_reminder


def unseal(gateway: Gateway, saved: ChatStateSaved | None) -> ChatState:
    """What another version or a lost secret sealed starts afresh. The answers are elsewhere, and safe."""
    if saved and (text := gateway.sealer.open(saved.sealed)):
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(text, type=ChatState)
    return ChatState()
