"""The way in: the study's requirements, then its terms. Nothing is stored until they agree.

How far someone has got is written on the buttons, so it survives a restart without being kept anywhere.
"""

from dataclasses import dataclass, replace

from hunchwork_gateway.chat.messages import Heard, Message, Press
from hunchwork_gateway.chat.steps.account import consent_choices
from hunchwork_gateway.chat.steps.step import Prompt, Reply, paragraphs, yes_or_no
from hunchwork_gateway.gateway import Forbidden, Gateway
from hunchwork_gateway.language import _
from hunchwork_gateway.participation.joining import check_invitation
from hunchwork_shared.authors import digest
from hunchwork_shared.errors import NotFound
from hunchwork_shared.fold.members import require_open
from hunchwork_shared.study import Study

# In place of a study's tag.
DOOR = "door"


@dataclass(frozen=True)
class Door:
    study: Study
    invitation: str | None
    # The rules as they were shown, and how many of their requirements are met so far.
    revision: int
    met: int = 0

    @classmethod
    async def open(cls, gateway: Gateway, study: Study, invitation: str | None) -> "Door":
        await check_invitation(gateway, study, invitation)
        require_open(study)
        return cls(study, invitation, study.revision)

    @property
    def key(self) -> str:
        return f"{self.invitation or self.study.id}.{self.revision}.{self.met}"

    @property
    def is_passed(self) -> bool:
        return self.met > len(self.study.rules.eligibility)

    @property
    def eligibility(self) -> list[bool]:
        return [requirement.answer for requirement in self.study.rules.eligibility]

    def at(self, key: str) -> "Door | None":
        """The door as it stood when it had this key, unless the rules have changed since."""
        doors = (replace(self, met=met) for met in range(len(self.eligibility) + 1))
        return next((door for door in doors if door.key == key), None)

    def prompt(self) -> Message:
        return self._asking().message(DOOR, self.key)

    def after(self, heard: Heard) -> "Door":
        """Forbidden ends the visit. Any other error asks again."""
        choice = Press.read(heard.button).choice if heard.button else self._asking().choice_typed(heard.text)
        agrees = Reply(heard.text, choice).agrees
        if self._asks_consent and not agrees:
            raise Forbidden("That is fine. Nothing has been stored.")
        if not self._asks_consent and agrees != self.eligibility[self.met]:
            raise Forbidden(
                "Thank you for your interest, but this study is not for you. Nothing has been stored."
            )
        return replace(self, met=self.met + 1)

    @property
    def _asks_consent(self) -> bool:
        return self.met >= len(self.eligibility)

    def _asking(self) -> Prompt:
        rules = self.study.rules
        welcome = () if self.met else (rules.title, rules.description)
        if self._asks_consent:
            return Prompt(paragraphs(*welcome, rules.consent, _("Do you agree?")), consent_choices())
        return Prompt(paragraphs(*welcome, rules.eligibility[self.met].text), yes_or_no())


async def study_of(gateway: Gateway, ticket: str) -> tuple[Study, str | None]:
    """A ticket is a study's id, or a token alone: both together would not fit in a Telegram link."""
    studies, credential = gateway.replica.studies, digest(ticket)
    await gateway.replica.sync(ticket)
    if ticket in studies.running:
        return studies.get(ticket), None
    for study in studies.running.values():
        if study.credentials.get(credential):
            return studies.get(study.id), ticket
    raise NotFound("This link is not valid, or no longer is.")
