"""Email reminders: confirming an address, the mail itself, and the sealed keys in its links."""

from contextlib import suppress
from typing import Literal
from urllib.parse import urlencode

import msgspec
from msgspec import Struct

from hunchwork_gateway import language
from hunchwork_gateway.chat.conversation import Conversation
from hunchwork_gateway.chat.steps.step import lines, paragraphs
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.language import _
from hunchwork_gateway.participation import Participation, participation_of
from hunchwork_gateway.rate_limits import Allowance
from hunchwork_gateway.reminders.mail import Mailer, checked_address
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import NotFound, Phrase
from hunchwork_shared.study import Study

DAY_MS = 86_400_000
Purpose = Literal["confirm", "back", "stop"]
LIFE_DAYS: dict[Purpose, int] = {"confirm": 2, "back": 14}
# In a day, on each gateway.
CONFIRMATIONS_PER_PERSON, CONFIRMATIONS_PER_NETWORK = 3, 100


class Key(Struct, frozen=True, array_like=True):
    purpose: Purpose
    study: str
    participant: str
    made_ms: int
    # How often their address had been changed. One more change voids every link but the one to stop.
    changes: int
    address: str = ""


class EmailReminders:
    def __init__(self, gateway: Gateway, mailer: Mailer, public_url: str) -> None:
        self.mailer, self._gateway, self._public_url = mailer, gateway, public_url
        self._by_person = Allowance(Phrase("confirmation emails"), CONFIRMATIONS_PER_PERSON, 86_400)
        self._by_network = Allowance(Phrase("confirmation emails"), CONFIRMATIONS_PER_NETWORK, 86_400)

    async def ask_to_confirm(self, me: Participation, address: str, network: str) -> None:
        """Until it is confirmed, the address is in the link and nowhere else."""
        mailbox, _at, domain = checked_address(address).lower().partition("@")
        self._by_person.spend(me.participant.id)
        self._by_network.spend(network)
        self._by_person.spend(f"{mailbox.partition('+')[0].replace('.', '')}@{domain}")
        title = me.study.rules.title
        body = paragraphs(
            lines(
                _("To be reminded when “{title}” has something new for you, open this link:", title=title),
                self._link("confirm", me, address),
            ),
            _("If you did not ask for this, do nothing. Your address has not been stored."),
        )
        await self.mailer.send(address, _("Confirm your reminders: {title}", title=title), body)

    async def remind(self, me: Participation, address: str) -> None:
        rules, stop = me.study.rules, self._link("stop", me)
        theirs = Conversation(self._gateway, me, "email").state.language
        with language.speaking(language.choose(rules.language, theirs)):
            subject = _("There is something new for you in “{title}”.", title=rules.title)
            body = paragraphs(
                subject,
                lines(_("Go on where you left off. This link is for you alone:"), self._link("back", me)),
                lines(_("Stop these reminders:"), stop),
            )
        await self.mailer.send(address, subject, body, stop)

    def _link(self, purpose: Purpose, me: Participation, address: str = "") -> str:
        key = Key(purpose, me.study.id, me.participant.id, self._gateway.now_ms(), _changes(me), address)
        query = urlencode({"key": self._gateway.sealer.seal(encode(key).decode())})
        return f"{self._public_url}/s/{me.study.id}/reminders/{purpose}?{query}"


async def holder_of(gateway: Gateway, study: Study, purpose: str, sealed: str) -> tuple[Participation, Key]:
    await gateway.replica.sync(study.id)
    with suppress(msgspec.DecodeError, NotFound):
        key = msgspec.json.decode(gateway.sealer.open(sealed) or "", type=Key)
        me = participation_of(gateway, study, key.participant)
        is_live = key.purpose == "stop" or (
            gateway.now_ms() < key.made_ms + LIFE_DAYS[key.purpose] * DAY_MS and key.changes == _changes(me)
        )
        if is_live and (key.purpose, key.study) == (purpose, study.id):
            return me, key
    raise NotFound("This link is not valid, or no longer is.")


async def confirm(gateway: Gateway, me: Participation, address: str) -> None:
    conversation = Conversation(gateway, me, "email")
    conversation.state.language = language.current()
    await conversation.save()
    await me.prefer(me.is_credited, "email")
    await me.give_contact("email", address)


def _changes(me: Participation) -> int:
    given = me.study.contacts.get((me.participant.id, "email"))
    return given.edit + 1 if given else 0
