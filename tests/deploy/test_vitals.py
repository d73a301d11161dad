import asyncio

from hunchwork.running.monitoring import MOST_LAG, Vitals
from hunchwork_shared.logs.memory import MemoryLog
from hunchwork_shared.replica import Replica
from hunchwork_shared.runners.worker import Worker
from hunchwork_shared.service import Service
from hunchwork_shared.stores.memory import MemoryStore
from tests.studies.builders import History


async def test_a_process_is_not_ready_while_it_is_behind_or_its_workers_are_not_working():
    replica, is_working = Replica(MemoryLog()), [True]
    vitals = Vitals(replica, replica.reached.keys, lambda: is_working[0])
    await replica.log.append(0, [b"{}"] * (MOST_LAG + 1))
    assert not await vitals.is_ready()
    await replica.catch_up()
    assert await vitals.is_ready()
    is_working[0] = False
    assert not await vitals.is_ready()


async def test_a_snapshot_ages_while_its_step_keeps_failing():
    replica = Replica(MemoryLog())
    replica.studies = History().studies
    broken = Service("broken", lambda study: study.position, lambda *_: 1 / 0, {"survey": 0})
    worker = Worker(broken, replica, MemoryStore())
    running = asyncio.create_task(worker.run())
    await asyncio.sleep(0.01)
    first = worker.snapshot_age_s()
    await asyncio.sleep(0.1)
    assert (worker.snapshot_age_s() - first >= 0.09, running.done()) == (True, False)
    running.cancel()
