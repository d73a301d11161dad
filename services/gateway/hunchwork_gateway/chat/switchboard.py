"""Runs the conversation over any transport that delivers messages to an address.

Hearing and sending are apart. `hear` returns once the reply, and the fact that a message is owed, are in
the log. Each chat then has a sender of its own, so a slow one holds up nobody, and what is owed is one
message however much has piled up.
"""

import asyncio
import logging
from collections import OrderedDict, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from hunchwork_gateway import language
from hunchwork_gateway.chat.chats import Chat, Lobby, channel_of, language_of
from hunchwork_gateway.chat.conversation import Conversation
from hunchwork_gateway.chat.messages import Heard, Transport, Unreachable
from hunchwork_gateway.chat.outbox import owed_to
from hunchwork_gateway.chat.watch import Watch
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.participation import participation_of
from hunchwork_gateway.rate_limits import TooFast
from hunchwork_shared.errors import HunchworkError, Invalid, Unavailable
from hunchwork_shared.logs import partition_of
from hunchwork_shared.study import Study

MOST_LOBBIES = 10_000
MOST_SENDERS = 1_000
LOOK_EVERY_S = 0.25
# A message that has been owed for this long is no longer left to the gateway that came to owe it.
ABANDONED_MS = 30_000
FIRST_RETRY_S, LONGEST_RETRY_S = 0.5, 60.0

T = TypeVar("T")
logger = logging.getLogger(__name__)


class Switchboard:
    def __init__(self, gateway: Gateway, transport: Transport) -> None:
        self._gateway, self._transport = gateway, transport
        self._started_ms = gateway.now_ms()
        self._lobbies: OrderedDict[str, Lobby] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._senders: dict[str, asyncio.Task[None]] = {}
        self._watches = defaultdict[str, Watch](lambda: Watch(gateway, transport.name))

    async def hear(self, address: str, heard: Heard) -> None:
        """Acknowledge it only when this returns. After Unavailable, deliver it again."""
        with suppress(TooFast):
            self._gateway.writes.spend(f"{self._transport.name}:{address}")
            await self._sync()
            async with self._chat(address) as chat:
                await chat.hear(heard)
            self._start_sending(address)

    async def blocked(self, address: str) -> None:
        async with self._chat(address) as chat:
            await chat.stop()

    async def remind(self, study: Study, participant: str) -> None:
        async with self._reaching(study, participant) as found:
            if found:
                found[1].state.owes_reminder = True
                await found[1].save()

    async def run(self) -> None:
        """Send panel members their tasks as they are assigned, and whatever a stopped gateway still owed."""
        replica, next_full_look_ms, looked_to = self._gateway.replica, 0, dict[int, int]()
        try:
            while True:
                if is_full := self._gateway.now_ms() >= next_full_look_ms:
                    next_full_look_ms = self._gateway.now_ms() + ABANDONED_MS
                    for address in [address for address, lobby in self._lobbies.items() if lobby.unsent]:
                        self._start_sending(address)
                if is_full or looked_to != replica.reached:
                    looked_to = dict(replica.reached)
                    await self._look(is_full)
                await asyncio.sleep(LOOK_EVERY_S)
        finally:
            for sender in self._senders.values():
                sender.cancel()

    async def _look(self, is_full: bool) -> None:
        studies = self._gateway.replica.studies.running
        for study_id in self._watches.keys() - studies.keys():
            del self._watches[study_id]
        for study in [each for each in studies.values() if is_full or each.rules.kind == "panel"]:
            watch = self._watches[study.id]
            if study.is_restoring or not (watch.is_behind(study) or (is_full and watch.has_unfinished)):
                continue
            abandoned_ms = max(self._started_ms, self._gateway.now_ms() - ABANDONED_MS)
            for participant in await watch.neglected(study, abandoned_ms):
                # If another gateway saves first, the message is its to send.
                with suppress(HunchworkError):
                    await self._attend(study, participant)

    async def _attend(self, study: Study, participant: str) -> None:
        async with self._reaching(study, participant, unless_sending=True) as found:
            if found is None:
                return
            chat, conversation = found
            state = conversation.state
            with language.speaking(language_of(conversation)):
                has_news = conversation.settle()
            if has_news and conversation is chat.conversations[-1]:
                state.owes_prompt = True
            elif has_news:
                # They are in the middle of another study, and what they type next is about that one.
                state.owes_reminder = True
            if state.owes_message:
                await conversation.save()

    @asynccontextmanager
    async def _reaching(
        self, study: Study, participant: str, unless_sending: bool = False
    ) -> AsyncIterator[tuple[Chat, Conversation] | None]:
        contact = participation_of(self._gateway, study, participant).contact(
            channel_of(self._transport.name)
        )
        name, _colon, address = (contact or "").partition(":")
        if name != self._transport.name or (unless_sending and address in self._senders):
            yield None
            return
        async with self._chat(address) as chat:
            conversation = chat.in_study(study)
            yield (chat, conversation) if conversation else None
        self._start_sending(address)

    @asynccontextmanager
    async def _chat(self, address: str) -> AsyncIterator[Chat]:
        async with self._locks.setdefault(address, asyncio.Lock()):
            lobby = self._lobbies[address] = self._lobbies.pop(address, Lobby())
            if len(self._lobbies) > MOST_LOBBIES:
                self._lobbies.popitem(last=False)
            yield Chat(self._gateway, self._transport.name, address, lobby)

    async def _sync(self) -> None:
        replica = self._gateway.replica
        one_in_each = {partition_of(study_id, replica.log): study_id for study_id in replica.studies.running}
        await asyncio.gather(*map(replica.sync, one_in_each.values()))

    def _start_sending(self, address: str) -> None:
        """Past the limit the message stays owed, and a later look sends it."""
        if address not in self._senders and len(self._senders) < MOST_SENDERS:
            self._senders[address] = asyncio.create_task(self._keep_sending(address))

    async def _keep_sending(self, address: str) -> None:
        try:
            while noting := await _until_available(partial(self._send_next, address)):
                # Tried on its own, or a log that is down would have the message sent again and again.
                if not await _until_available(noting):
                    break
        except Exception:
            logger.exception("A message could not be sent.")
        finally:
            del self._senders[address]

    async def _send_next(self, address: str) -> Callable[[], Awaitable[bool]] | None:
        """Send what is owed, if anything. What this returns notes how that went, and says if more is owed."""
        async with self._chat(address) as chat:
            owed = await owed_to(chat)
        if owed is None:
            return None
        position, is_blocked = None, False
        try:
            position = await self._transport.send(address, owed.message)
        except Unreachable:
            is_blocked = True
        except Invalid as error:
            logger.warning("%s", error)

        async def noting() -> bool:
            async with self._chat(address) as chat:
                await (chat.stop() if is_blocked else owed.on_sent(chat, position))
                return chat.is_owed_a_message

        return noting


async def _until_available(work: Callable[[], Awaitable[T]]) -> T:
    wait_s = FIRST_RETRY_S
    while True:
        try:
            return await work()
        except Unavailable as error:
            logger.warning("%s", error)
        await asyncio.sleep(wait_s)
        wait_s = min(2 * wait_s, LONGEST_RETRY_S)
