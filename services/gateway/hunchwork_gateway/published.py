"""The gateway's copy of the snapshots. It refreshes in the background, so no request waits for the store."""

import asyncio
import logging
from contextlib import suppress
from typing import TypeVar, cast

import msgspec

from hunchwork_shared.errors import Unavailable
from hunchwork_shared.fold import Studies
from hunchwork_shared.snapshots import SNAPSHOTS, Snapshot
from hunchwork_shared.stores import Store, snapshot_key

REFRESH_S = 0.2
RETRY_S = 2.0

S = TypeVar("S", bound=Snapshot)
logger = logging.getLogger(__name__)


class Published:
    def __init__(self, store: Store, studies: Studies) -> None:
        self._store, self._studies = store, studies
        self._latest: dict[tuple[str, type[Snapshot]], Snapshot] = {}

    def get(self, study_id: str, kind: type[S]) -> S | None:
        return cast("S | None", self._latest.get((study_id, kind)))

    async def keep_fresh(self) -> None:
        while True:
            try:
                await self.refresh()
                await asyncio.sleep(REFRESH_S)
            except Unavailable as error:
                logger.warning("%s", error)
                await asyncio.sleep(RETRY_S)

    async def refresh(self) -> None:
        wanted = [(study_id, kind) for study_id in self._studies.running for kind in SNAPSHOTS]
        self._latest = {slot: each for slot, each in self._latest.items() if slot[0] in self._studies.running}
        keys = [snapshot_key(study_id, kind.service) for study_id, kind in wanted]
        for slot, key, position in zip(wanted, keys, await self._store.positions(keys), strict=True):
            held = self._latest.get(slot)
            if position > (held.position if held else 0) and (stored := await self._store.get(key)):
                # Another version's snapshot is as good as none; this version's worker will replace it.
                with suppress(msgspec.DecodeError):
                    self._latest[slot] = msgspec.json.decode(stored, type=slot[1])
