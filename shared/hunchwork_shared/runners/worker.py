"""Drives one service: looks at each study's state, records the decisions owed, publishes the snapshot."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from hunchwork_shared import metrics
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
# With no new event, how soon a worker notices that a task has expired, or that it has been given a study.
IDLE_TICK_S = 1.0
# How soon a snapshot that has gone from the store is published again.
AUDIT_S = 1.0
RETRY_AFTER_FAULT_S = 10.0
# A step on the event loop is followed by a rest this many times as long, however large the study.
REST_RATIO = 20
# From about this many cells a fit takes several seconds, and gets a process of its own.
LARGE_STUDY_CELLS = 200_000
# A smaller study whose job runs this long is cut off, and from then on is treated as large.
SMALL_JOB_LIMIT_S = 180.0

logger = logging.getLogger(__name__)


@dataclass
class Progress:
    """The last step for one study. Losing it costs only a repeat of that step."""

    position: int = 0
    snapshot: bytes = b""
    published: bool = False
    due_s: float = 0.0
    again_at_ms: int | None = None
    behind_since_s: float | None = None
    is_slow: bool = False


class Worker:
    def __init__(
        self, service: Service, replica: Replica, store: Store, owns: Callable[[str], bool] = lambda _: True
    ) -> None:
        self._service, self._replica, self._store, self._owns = service, replica, store, owns
        self._progress: dict[str, Progress] = {}
        self._stepped = asyncio.Event()
        self._store_down_since_s: float | None = None

    async def run(self) -> None:
        # Apart, so that decisions go on while the store is down, and small studies during a large one's fit.
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_stepping(large_studies=False))
            tasks.create_task(self._keep_stepping(large_studies=True))
            tasks.create_task(self._keep_publishing())

    def snapshot_age_s(self) -> float:
        """How long the stalest of its studies has been waiting for a step, or for the store."""
        waits = [self._store_down_since_s, *(each.behind_since_s for each in self._progress.values())]
        now_s = time.monotonic()
        return max(now_s - (since_s or now_s) for since_s in waits)

    async def _keep_stepping(self, large_studies: bool) -> None:
        with closing(JobProcess()) as jobs:
            while True:
                reached, is_behind = dict(self._replica.reached), False
                for study in list(self._replica.studies.running.values()):
                    if self._is_large(study) == large_studies and (progress := self._behind(study)):
                        is_behind = True
                        if time.monotonic() >= progress.due_s:
                            await self._try_step(study, progress, jobs)
                await asyncio.sleep(TICK_S * (10 if large_studies else 1))
                if not is_behind and reached == self._replica.reached:
                    await wait_at_most(IDLE_TICK_S, self._replica.advanced)

    def _is_large(self, study: Study) -> bool:
        progress = self._progress.get(study.id)
        is_slow = progress is not None and progress.is_slow
        return is_slow or len(study.labels) * len(study.columns) > LARGE_STUDY_CELLS

    def _behind(self, study: Study) -> Progress | None:
        progress = self._progress.get(study.id) or self._progress.setdefault(study.id, Progress())
        is_time = progress.again_at_ms is not None and progress.again_at_ms <= now_ms()
        is_behind = is_time or progress.position < self._service.position(study)
        if not is_behind or study.is_restoring or not self._owns(study.id):
            progress.behind_since_s = None
            return None
        progress.behind_since_s = progress.behind_since_s or time.monotonic()
        return progress

    async def _try_step(self, study: Study, progress: Progress, jobs: JobProcess) -> None:
        name = self._service.name
        try:
            with metrics.CYCLE.labels(name).time():
                await self._step(study, progress, jobs)
        except (Conflict, NotFound, Unavailable) as error:
            logger.info("The %s will look at '%s' again: %s", name, study.id, error)
        except TimeoutError:
            logger.warning("The %s is slow on '%s', which now waits with the large studies.", name, study.id)
            jobs.close()
            progress.is_slow = True
        except Exception:
            # Nothing is skipped: the work stays owed, and the other studies go on meanwhile.
            logger.exception("The %s failed on '%s' and will try again.", name, study.id)
            metrics.FAILURES.labels(name).inc()
            progress.due_s = time.monotonic() + RETRY_AFTER_FAULT_S

    async def _step(self, study: Study, progress: Progress, jobs: JobProcess) -> None:
        started_s, started_cpu_s = time.monotonic(), time.thread_time()
        step = self._service.step(study, now_ms())
        rest_s = REST_RATIO * (time.thread_time() - started_cpu_s)
        progress.due_s = started_s + max(self._service.interval_s[study.rules.kind], rest_s)
        if isinstance(step, Owed):
            owed = step
        else:
            async with asyncio.timeout(None if self._is_large(study) else SMALL_JOB_LIMIT_S):
                owed = await jobs.run(step)
            progress.due_s = max(progress.due_s, started_s + jobs.last_cpu_s / self._service.job_share)
        await self._replica.record(*owed.decisions)
        # A study that has just grown large can have a step under way in each lane.
        if owed.snapshot.position >= progress.position:
            progress.position, progress.snapshot = owed.snapshot.position, encode(owed.snapshot)
            progress.again_at_ms, progress.behind_since_s = owed.again_at_ms, None
            self._stepped.set()

    async def _keep_publishing(self) -> None:
        while True:
            self._stepped.clear()
            metrics.SNAPSHOT_AGE.labels(self._service.name).set(self.snapshot_age_s())
            try:
                await self._publish()
                self._store_down_since_s = None
            except Unavailable as error:
                self._store_down_since_s = self._store_down_since_s or time.monotonic()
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
