"""A stale worker or a broken study harms nothing else. The clock is simulated."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise

import pytest

from hunchwork.storage import following
from hunchwork_modeler.service import MODELER
from hunchwork_moderation.service import MODERATION
from hunchwork_shared.authors import Author
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Halted
from hunchwork_shared.events import TaskAssigned
from hunchwork_shared.logs.memory import MemoryLog
from hunchwork_shared.replica import Replica
from hunchwork_shared.runners import worker
from hunchwork_shared.runners.eraser import sweep
from hunchwork_shared.runners.jobs import JobProcess
from hunchwork_shared.service import Service
from hunchwork_shared.stores.memory import MemoryStore
from tests.panel.builders import PanelHistory
from tests.simulated_faults.clock import simulated
from tests.studies.builders import OWNER, STUDY, History, author


async def log_of(*histories):
    log = MemoryLog()
    await log.append(0, [encode(event) for history in histories for event in history.events])
    return log


@asynccontextmanager
async def working(service, replica, store):
    async with asyncio.TaskGroup() as tasks:
        running = tasks.create_task(worker.Worker(service, replica, store).run())
        yield
        running.cancel()


def test_the_fit_of_a_modeler_that_was_paused_does_not_count_after_a_later_one():
    history = History()
    history.join("ann")
    stale = MODELER.step(history.study, 9_000)
    bob = Author("bmi", "bob", 1_000)
    history.add(bob.joins("api", 0), bob.reports(0, 30.0))
    history.add(*MODELER.step(history.study, 2_000)().decisions, *stale().decisions)
    assert [fit.examples for fit in history.study.fits.values()] == [2]


def test_a_worker_that_missed_a_deletion_does_not_bring_the_snapshot_back():
    async def story():
        log, store = await log_of(History()), MemoryStore()
        stale = Replica(log)
        await stale.catch_up()
        async with following(log) as current, working(MODERATION, stale, store):
            await asyncio.sleep(5)
            assert await store.get("bmi/moderation")
            await current.record(OWNER.deletes_study())
            assert [await sweep(current, store) for _ in range(2)] == [True, False]
            await asyncio.sleep(5)
            assert not await store.get("bmi/moderation")

    simulated(story, JobProcess)


async def test_an_event_that_breaks_the_fold_halts_only_its_study(caplog):
    panel = PanelHistory(1)
    request = TaskAssigned(
        **panel.author("scheduler").envelope("assignment"),
        task="t",
        kind="propose_example",
        participant="p0",
        example="never defined",
        question=None,
        small_group=False,
        expires_ms=1,
        cap=1,
    )
    panel.events += [request, panel.author("p0").does_task("t", 0, None, None)]
    async with following(await log_of(panel, History())) as replica:
        await replica.record(author("ann").joins("api", 0))
        with pytest.raises(Halted, match="a fault in Hunchwork"):
            replica.studies.get("cars")
    assert "KeyError" in caplog.text


class Jobs:
    last_cpu_s = 0.0

    async def run(self, job):
        return await job()

    def close(self):
        pass


@pytest.mark.parametrize(
    "trouble", [asyncio.Future, partial(asyncio.sleep, "not a number")], ids=["hangs", "raises"]
)
def test_a_study_whose_job_fails_does_not_stall_the_others(trouble):
    def step(study, now_ms):
        return trouble if study.id == "broken" else MODERATION.step(study, now_ms)

    async def story():
        log, store = await log_of(History(STUDY.replace('"bmi"', '"broken"')), History()), MemoryStore()
        service = Service("moderation", MODERATION.position, step, MODERATION.interval_s)
        async with following(log) as replica, working(service, replica, store):
            await asyncio.sleep(worker.SMALL_JOB_LIMIT_S + 5)
            await replica.record(author("ann").joins("api", 0))
            await asyncio.sleep(2)
            assert await store.positions(["broken/moderation", "bmi/moderation"]) == [0, replica.reached[0]]

    simulated(story, Jobs)


async def test_a_job_that_was_cut_off_does_not_hold_up_the_next():
    jobs = JobProcess()
    await jobs.run(int)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(jobs.run(partial(time.sleep, 3600)), 0.5)
    jobs.close()
    assert await jobs.run(partial(int, "7")) == 7
    jobs.close()


def test_an_idle_worker_steps_as_soon_as_there_is_news():
    async def story():
        store = MemoryStore()
        async with following(await log_of(History())) as replica, working(MODERATION, replica, store):
            for name in ("ann", "bob", "cy"):
                await asyncio.sleep(10.3)
                await replica.record(author(name).joins("api", 0))
                await asyncio.sleep(0.001)
                assert await store.positions(["bmi/moderation"]) == [replica.reached[0]]

    simulated(story, Jobs)


def test_a_studys_jobs_keep_to_their_share_of_a_core():
    started = []

    class Costly(Jobs):
        last_cpu_s = 2.0

    def step(study, now_ms):
        started.append(now_ms)
        return partial(asyncio.sleep, 2, MODERATION.step(study, now_ms))

    async def story():
        service = replace(MODERATION, step=step, job_share=0.1)
        async with following(await log_of(History())) as replica, working(service, replica, MemoryStore()):
            for number in range(70):
                await replica.record(author(f"p{number}").joins("api", 0))
                await asyncio.sleep(1)

    simulated(story, Costly)
    assert [round((later - earlier) / 1000, -1) for earlier, later in pairwise(started)] == [20, 20, 20]
