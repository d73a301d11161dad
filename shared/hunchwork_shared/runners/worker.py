"""Drives one service: looks at each study's state, records the decisions owed, publishes the snapshot."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from hunchwork_shared.authors import now_ms
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Conflict, NotFound, Unavailable
from hunchwork_shared.replica import Replica
from hunchwork_shared.runners.jobs import JobProcess
from hunchwork_shared.service import Owed, Service
from hunchwork_shared.stores import Store, snapshot_key
from hunchwork_shared.study import Study
from hunchwork_shared.waiting import wait_at_most

TICK_S = 0.05
# How soon a snapshot that has gone from the store is published again.
AUDIT_S = 1.0
RETRY_AFTER_FAULT_S = 10.0
# A step on the event loop is followed by a rest this many times as long, however large the study.
REST_RATIO = 20

logger = logging.getLogger(__name__)


@dataclass
class Progress:
    """The last step for one study. Losing it costs only a repeat of that step."""

    position: int = 0
    snapshot: bytes = b""
    published: bool = False
    due_s: float = 0.0
    again_at_ms: int | None = None


class Worker:
    def __init__(
        self, service: Service, replica: Replica, store: Store, owns: Callable[[str], bool] = lambda _: True
    ) -> None:
        self._service, self._replica, self._store, self._owns = service, replica, store, owns
        self._progress: dict[str, Progress] = {}
        self._stepped = asyncio.Event()
        self._jobs = JobProcess()

    async def run(self) -> None:
        # Apart, so that decisions go on while the store is down, and publishing during a long fit.
        with closing(self._jobs):
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._keep_stepping())
                tasks.create_task(self._keep_publishing())

    async def _keep_stepping(self) -> None:
        while True:
            for study in list(self._replica.studies.running.values()):
                if study.is_restoring:
                    continue
                progress = self._progress.get(study.id) or self._progress.setdefault(study.id, Progress())
                is_time = progress.again_at_ms is not None and progress.again_at_ms <= now_ms()
                behind = is_time or progress.position < self._service.position(study)
                if behind and time.monotonic() >= progress.due_s and self._owns(study.id):
                    await self._try_step(study, progress)
            await asyncio.sleep(TICK_S)

    async def _try_step(self, study: Study, progress: Progress) -> None:
        try:
            await self._step(study, progress)
        except (Conflict, NotFound, Unavailable) as error:
            logger.info("The %s will look at '%s' again: %s", self._service.name, study.id, error)
        except Exception:
            # Nothing is skipped: the work stays owed, and the other studies go on meanwhile.
            logger.exception("The %s failed on '%s' and will try again.", self._service.name, study.id)
            progress.due_s = time.monotonic() + RETRY_AFTER_FAULT_S

    async def _step(self, study: Study, progress: Progress) -> None:
        started_s, started_cpu_s = time.monotonic(), time.thread_time()
        step = self._service.step(study, now_ms())
        rest_s = REST_RATIO * (time.thread_time() - started_cpu_s)
        progress.due_s = started_s + max(self._service.interval_s[study.rules.kind], rest_s)
        owed = step if isinstance(step, Owed) else await self._jobs.run(step)
        await self._replica.record(*owed.decisions)
        progress.position, progress.snapshot = owed.snapshot.position, encode(owed.snapshot)
        progress.again_at_ms = owed.again_at_ms
        self._stepped.set()

    async def _keep_publishing(self) -> None:
        while True:
            self._stepped.clear()
            try:
                await self._publish()
            except Unavailable as error:
                logger.warning("%s", error)
                await asyncio.sleep(AUDIT_S)
            await wait_at_most(AUDIT_S, self._stepped)

    async def _publish(self) -> None:
        for study_id in self._progress.keys() - self._replica.studies.running.keys():
            del self._progress[study_id]
        done = {
            snapshot_key(study_id, self._service.name): progress
            for study_id, progress in self._progress.items()
            if progress.position and self._owns(study_id)
        }
        stored = await self._store.positions(list(done))
        for (key, progress), position in zip(done.items(), stored, strict=True):
            # An equal position is overwritten once, as an older version may have left it.
            if position < progress.position or not progress.published:
                await self._store.put(key, progress.position, progress.snapshot)
                progress.published = True
