"""Finds the chats of one study that need a message, though nobody has written in them."""

import asyncio

from hunchwork_gateway.chat.state import unseal
from hunchwork_gateway.chat.steps.resting import Waiting
from hunchwork_gateway.gateway import Gateway
from hunchwork_shared.events import ChatStateSaved
from hunchwork_shared.study import Study

UNSEALED_AT_A_TIME = 100


class Watch:
    """Each saved state is unsealed at most once."""

    def __init__(self, gateway: Gateway, transport: str) -> None:
        self._gateway, self._transport = gateway, transport
        self._position = 0
        self._chats: dict[tuple[str, str], ChatStateSaved] = {}
        # By participant: since when a message has been owed, and who waits for a panel's task.
        self._owed_ms: dict[str, int] = {}
        self._waiting: set[str] = set()
        # Whether another look could find something even if the study stands still.
        self.has_unfinished = False

    def is_behind(self, study: Study) -> bool:
        return self._position != study.position

    async def neglected(self, study: Study, abandoned_ms: int) -> list[str]:
        """Whoever has been owed a message since `abandoned_ms`, or waits for a task that has come."""
        if self.is_behind(study):
            await self._catch_up(study)
        panel = study.panel
        found = [person for person, since_ms in self._owed_ms.items() if since_ms <= abandoned_ms]
        found += [
            person
            for person in self._waiting
            if person in study.participants and (panel.ending or panel.members[person].held)
        ]
        self.has_unfinished = bool(found or self._owed_ms)
        return found

    async def _catch_up(self, study: Study) -> None:
        before, self._chats, self._position = self._chats, dict(study.chats), study.position
        changed = [
            saved
            for key, saved in self._chats.items()
            if saved.transport == self._transport and before.get(key) is not saved
        ]
        for erased in (self._owed_ms.keys() | self._waiting) & study.erased.keys():
            self._forget(erased)
        for number, saved in enumerate(changed, 1):
            state = unseal(self._gateway, saved)
            self._forget(saved.actor)
            if state.owes_message:
                self._owed_ms[saved.actor] = saved.time_ms
            elif study.rules.kind == "panel" and state.step == Waiting():
                self._waiting.add(saved.actor)
            if number % UNSEALED_AT_A_TIME == 0:
                await asyncio.sleep(0)

    def _forget(self, participant: str) -> None:
        self._owed_ms.pop(participant, None)
        self._waiting.discard(participant)
