"""The gateway's copy of the snapshots. It refreshes in the background, so no request waits for the store."""

import asyncio
import logging
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TypeVar, cast

import msgspec

from hunchwork_gateway.disclosure import PublicView
from hunchwork_shared.errors import Unavailable
from hunchwork_shared.fold import Studies
from hunchwork_shared.snapshots import SNAPSHOTS, Counts, Model, Snapshot
from hunchwork_shared.stores import Store, snapshot_key
from hunchwork_shared.study import Study

REFRESH_S = 0.2
RETRY_S = 2.0

# A study's id, and a kind of snapshot.
Slot = tuple[str, type[Snapshot]]
S = TypeVar("S", bound=Snapshot)
T = TypeVar("T")
logger = logging.getLogger(__name__)


class Published:
    def __init__(self, store: Store, studies: Studies) -> None:
        self._store, self._studies = store, studies
        self._followed: set[str] = set()
        self._slots: dict[str, Slot] = {}
        self._latest: dict[Slot, Snapshot] = {}
        self._derived: dict[tuple[str, Hashable], tuple[object, object]] = {}

    def get(self, study_id: str, kind: type[S]) -> S | None:
        return cast("S | None", self._latest.get((study_id, kind)))

    def view(self, study: Study) -> PublicView:
        model, counts = self.get(study.id, Model), self.get(study.id, Counts)
        return self.once(study, PublicView, (model, counts), lambda: PublicView(study, model, counts))

    def once(self, study: Study, name: Hashable, sources: object, derive: Callable[[], T]) -> T:
        """What `derive` gave, until its `sources` change or the study has an edit, a ruling or a removal."""
        version, held = (len(study.audit), sources), self._derived.get((study.id, name))
        if held is None or held[0] != version:
            held = self._derived[study.id, name] = (version, derive())
        return cast("T", held[1])

    async def keep_fresh(self) -> None:
        while True:
            try:
                await self.refresh()
                await asyncio.sleep(REFRESH_S)
            except Unavailable as error:
                logger.warning("%s", error)
                await asyncio.sleep(RETRY_S)

    async def refresh(self) -> None:
        if self._followed != self._studies.running.keys():
            self._follow(set(self._studies.running))
        slots = self._slots
        positions = await self._store.positions(list(slots))
        for (key, slot), position in zip(slots.items(), positions, strict=True):
            held = self._latest.get(slot)
            if position > (held.position if held else 0) and (stored := await self._store.get(key)):
                # Another version's snapshot is as good as none; this version's worker will replace it.
                with suppress(msgspec.DecodeError):
                    self._latest[slot] = msgspec.json.decode(stored, type=slot[1])

    def _follow(self, study_ids: set[str]) -> None:
        self._followed = study_ids
        self._slots = {
            snapshot_key(each, kind.service): (each, kind) for each in study_ids for kind in SNAPSHOTS
        }
        self._latest = {slot: each for slot, each in self._latest.items() if slot[0] in study_ids}
        self._derived.clear()
