"""What a step is, and what it works with."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from hunchwork_gateway.chat.messages import Message, Press
from hunchwork_gateway.chat.understanding import read_quantity, read_yes_no
from hunchwork_gateway.chat.words import is_skip
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.language import _
from hunchwork_gateway.participation import Participation
from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import plain

SKIP = "skip"


class Prompt(NamedTuple):
    """`choices` holds the buttons' labels. A choice that starts with "/" is a command."""

    text: str
    choices: dict[str, str]

    def message(self, tag: str, key: str) -> Message:
        buttons = [Press(tag, key, choice).button(label) for choice, label in self.choices.items()]
        return Message(self.text, tuple(buttons))

    def choice_typed(self, text: str) -> str | None:
        """A numbered button reads "2. Bus", and is typed with or without its number."""
        if not text.startswith("/"):
            typed = plain(text)
            for choice, label in self.choices.items():
                if plain(label) in (typed, f"{choice}. {typed}"):
                    return choice
        return None


class Reply(NamedTuple):
    """One of the prompt's choices, or else typed text. `locale` says how its author writes numbers."""

    text: str = ""
    choice: str | None = None
    locale: str = ""

    @property
    def skips(self) -> bool:
        return self.choice == SKIP if self.choice else is_skip(self.text)

    @property
    def agrees(self) -> bool:
        return self.choice == "yes" if self.choice else read_yes_no(self.text)

    def quantity(self, unit: str | None) -> float:
        return read_quantity(self.text, unit, locale=self.locale)

    def picks(self) -> str:
        if self.choice is None:
            raise Invalid("Please pick one of the options.")
        return self.choice


@dataclass
class Turn:
    gateway: Gateway
    me: Participation
    # What to tell them before the next prompt.
    notes: list[str] = field(default_factory=list)


class Step(Struct, frozen=True, tag=True, omit_defaults=True):
    """Taking the same reply twice must record it once: after a crash, the reply is delivered again."""

    def prompt(self, turn: Turn) -> Prompt:
        raise NotImplementedError

    async def take(self, turn: Turn, reply: Reply) -> "Step | None":
        """The step that follows, or None for whatever the study wants next. An error asks again."""
        raise NotImplementedError

    def stands(self, turn: Turn) -> bool:
        """False once the study has moved on, so that there is no point in asking."""
        return turn.me.study.status == "open" and not turn.me.study.owes_consent(turn.me.participant)


def lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def yes_or_no() -> dict[str, str]:
    return {"yes": _("Yes"), "no": _("No")}
