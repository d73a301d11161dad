"""Gateways on one log in memory, and people who chat with them."""

import asyncio
import itertools

import httpx

from hunchwork.studies import define_studies
from hunchwork_gateway.app import create_app
from hunchwork_gateway.chat.messages import Heard
from hunchwork_gateway.chat.switchboard import Switchboard
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.participation import participation_of
from hunchwork_gateway.participation.joining import join
from hunchwork_gateway.rate_limits import RateLimits
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.authors import Author, now_ms
from hunchwork_shared.logs.memory import MemoryLog
from hunchwork_shared.replica import Replica
from hunchwork_shared.sealing import Sealer
from hunchwork_shared.stores.memory import MemoryStore
from hunchwork_shared.study_file import parse_study
from tests.studies.builders import STUDY

# Its questions are all core, and so come in order.
SURVEY = STUDY.replace("\ntype = ", "\ncore = true\ntype = ")


def with_rules(text, rules):
    return text.replace("\n[outcome]", f"{rules}\n[outcome]", 1)


async def until(look):
    async with asyncio.timeout(60):
        while True:
            if seen := look():
                return seen
            await asyncio.sleep(0.002)


class World:
    def __init__(self):
        self.log, self.store, self.tasks, self.skipped_ms = MemoryLog(), MemoryStore(), [], 0
        self.gateway = self.new_gateway()
        self._wire = None

    def now_ms(self):
        return now_ms() + self.skipped_ms

    def start(self, work):
        self.tasks.append(asyncio.create_task(work))
        return self.tasks[-1]

    def new_gateway(self):
        replica = Replica(self.log)
        self.start(replica.follow())
        return Gateway(replica, self.store, RateLimits(), self.now_ms, sealer=Sealer(("s" * 32,)))

    async def serve(self, text=SURVEY):
        file = parse_study(text)
        await define_studies(self.gateway.replica, [file])
        self.study = self.gateway.replica.studies.get(file.id)
        return self.study

    def author(self, actor="owner"):
        return Author(self.study.id, actor, self.now_ms())

    async def record(self, *events):
        await self.gateway.replica.record(*events)

    async def schedule(self):
        while decisions := SCHEDULER.owed(self.study, self.now_ms()).decisions:
            await self.record(*decisions)

    async def member(self):
        membership = await join(self.gateway, self.study, "", "api")
        return participation_of(self.gateway, self.study, membership.participant)

    def answers(self, study=None):
        study = study or self.study
        (person,) = study.participants.values()
        return study.answers(person)

    @property
    def stored(self):
        return b"\n".join(self.log._records).decode()

    def browser(self, outreach=None, **options):
        transport = httpx.ASGITransport(create_app(self.gateway, outreach))
        return httpx.AsyncClient(
            transport=transport, base_url="http://site", follow_redirects=True, **options
        )

    def person(self, language=""):
        if self._wire is None:
            self._wire = Wire(self.gateway)
            self.start(self._wire.switchboard.run())
        return Person(self._wire, language)


class Wire:
    """A transport with no network."""

    name = "telegram"

    def __init__(self, gateway):
        self.switchboard, self.inboxes, self.numbers = Switchboard(gateway, self), {}, itertools.count(1)

    async def send(self, address, message):
        self.inboxes[address].append(message)
        return next(self.numbers)


class Person:
    def __init__(self, wire, language):
        self.wire, self.language, self.address = wire, language, str(next(wire.numbers))
        self.inbox = wire.inboxes[self.address] = []

    async def say(self, *texts):
        """Type each in turn, and return the last thing that comes back."""
        for text in texts:
            await self._send(text=text)
        return self.inbox[-1].text

    async def press(self, label, message=None):
        (button,) = [each for each in (message or self.inbox[-1]).buttons if each.label == label]
        await self._send(button=button.data)
        return self.inbox[-1].text

    async def _send(self, **what):
        number, before = next(self.wire.numbers), len(self.inbox)
        heard = Heard(**what, id=number, position=number, language=self.language)
        await self.wire.switchboard.hear(self.address, heard)
        await until(lambda: len(self.inbox) > before and self.address not in self.wire.switchboard._senders)
