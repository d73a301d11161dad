"""The ways that a gateway has of reaching people, and the round that reminds them."""

import asyncio
import logging
import secrets
from dataclasses import dataclass, field

from hunchwork_gateway.chat.telegram.bot import Bot
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.participation import Participation, participation_of
from hunchwork_gateway.reminders.by_email import EmailReminders
from hunchwork_gateway.reminders.due import Agenda
from hunchwork_shared.authors import Author
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.events import ReminderClaimed
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Study

ROUND_EVERY_S = 60.0
# A third of what Telegram allows, so that replies to those who are chatting do not queue behind a round.
TELEGRAM_GAP_S = 0.1

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outreach:
    gateway: Gateway
    bot: Bot | None = None
    email: EmailReminders | None = None
    # By study and channel.
    _agendas: dict[tuple[str, str], Agenda] = field(default_factory=dict, init=False)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            if self.bot:
                tasks.create_task(self.bot.run())
            while self.bot or self.email:
                await self.remind_all()
                await asyncio.sleep(ROUND_EVERY_S)

    async def remind_all(self) -> None:
        """Each channel goes round on its own, so that a dead mail server stops nothing else."""
        studies = self.gateway.replica.studies.running
        for deleted in [key for key in self._agendas if key[0] not in studies]:
            del self._agendas[deleted]
        for channel in ["telegram"] * bool(self.bot) + ["email"] * bool(self.email):
            for study in list(studies.values()):
                try:
                    if study.preferences and not study.is_restoring:
                        await self._go_round(study, channel)
                except HunchworkError as error:
                    logger.warning("%s", error)

    async def _go_round(self, study: Study, channel: str) -> None:
        gateway, agenda = self.gateway, self._agendas.setdefault((study.id, channel), Agenda(channel))
        await agenda.update(study, gateway.published.get(study.id, Routing))
        if not agenda.has_due(gateway.now_ms()):
            return
        await gateway.replica.sync(study.id)
        for person in agenda.due(study, gateway.now_ms()):
            me = participation_of(gateway, study, person)
            # A survey may put only so many questions to one person.
            if study.rules.kind == "panel" or study.owes_outcome(me.participant) or me.next_task():
                await self._remind(me)
            await asyncio.sleep(0)

    async def _remind(self, me: Participation) -> None:
        last = me.study.reminders.get(me.participant.id)
        if self.bot and me.reminders == "telegram":
            if await self._claim(me, last):
                await self.bot.switchboard.remind(me.study, me.participant.id)
                await asyncio.sleep(TELEGRAM_GAP_S)
        elif self.email and (address := me.contact("email")):
            # A claim is spent even if the mail then fails, so none is made while the server is down.
            await self.email.mailer.check()
            if await self._claim(me, last) and me.reminders == "email":
                try:
                    await self.email.remind(me, address)
                except Invalid as error:
                    logger.warning("%s", error)

    async def _claim(self, me: Participation, last: ReminderClaimed | None) -> bool:
        """Only the first claim to follow `last` counts, whichever gateway makes it."""
        person, number, claim = me.participant.id, last.number + 1 if last else 0, secrets.token_hex(8)
        envelope = Author(me.study.id, "reminders", self.gateway.now_ms()).envelope(
            f"reminder:{person}.{number}"
        )
        await self.gateway.replica.record(
            ReminderClaimed(**envelope, participant=person, number=number, claim=claim)
        )
        won = me.study.reminders.get(person)
        return won is not None and won.claim == claim
