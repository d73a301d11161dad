"""All that passes between the conversation and a transport."""

from typing import NamedTuple, Protocol

from msgspec import Struct

from hunchwork_shared.authors import digest
from hunchwork_shared.errors import HunchworkError


class Button(Struct, frozen=True):
    """`data` is up to 64 bytes, and comes back as it is when the button is pressed."""

    label: str
    data: str


class Message(Struct, frozen=True):
    """Plain text, which may quote participants: never hand it to a markup parser."""

    text: str
    buttons: tuple[Button, ...] = ()


class Heard(Struct, frozen=True, omit_defaults=True):
    """Something typed, or the `data` of a pressed button.

    A repeat has the same `id`. `position` is the text's place in the chat, on the scale of `Transport.send`.
    """

    text: str = ""
    button: str | None = None
    id: int = 0
    position: int = 0
    language: str = ""


class Unreachable(HunchworkError):
    """The person has blocked us, or their chat is gone."""


class Transport(Protocol):
    name: str

    async def send(self, address: str, message: Message) -> int:
        """Deliver it, and return its place in the chat: a number that grows with each message either way.

        Raise Unavailable to have it tried again, Invalid to drop it, or Unreachable.
        """


class Press(NamedTuple):
    """A button's data: its study's tag, the key of the prompt that it came with, and the choice."""

    tag: str
    key: str
    choice: str

    @classmethod
    def read(cls, data: str) -> "Press":
        return cls(*[*data.split("|", 2), "", ""][:3])

    def button(self, label: str) -> Button:
        return Button(label, "|".join(self))


def tag_of(study_id: str) -> str:
    """A study's id and a task's id would not both fit on a button."""
    return digest(study_id)[:10]
