"""The log and the snapshot store fail."""

import asyncio
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
import redis

from hunchwork_shared.logs import partition_of
from hunchwork_shared.logs.kafka import open_kafka_log
from hunchwork_shared.logs.kafka_topic import PARTITIONS
from tests.end_to_end.deployment import WORKERS, eventually
from tests.faults.invariants import Answer
from tests.infra import running_redis
from tests.infra.cluster import running_cluster
from tests.infra.ports import free_port

PROMISE_S = 5


class Visitor:
    """Someone who is part of the way through the survey when the log fails."""

    def __init__(self, trial):
        self.trial, deployment = trial, trial.deployment
        joined = deployment.http.post("/participants", json={"consent": True}).json()
        self.id, token = joined["participant"], joined["token"]
        self.http = httpx.Client(
            headers={"Authorization": f"Bearer {token}"},
            cookies={"hunchwork_participant": token},
            trust_env=False,
            timeout=30,
        )
        self.api, self.page = deployment.api, deployment.page
        self.http.put(f"{self.api}/me/outcome", json={"value": 25}).raise_for_status()

    def _answers_by_api(self):
        return self.http.post(f"{self.api}/me/answers", json={"task": "n0.0", "value": 111})

    def _answers_by_page(self):
        return self.http.post(f"{self.page}/answer", data={"task": "n1.0", "value": "654321"})

    def is_told_in_time(self):
        forms = {
            'value="31.25"': ("outcome", {"value": "31.25"}),
            "Do you own a kite?": (
                "propose",
                {"text": "Do you own a kite?", "type": "yes_no", "answer_yes_no": 1},
            ),
        }
        with ThreadPoolExecutor() as pool:
            sent = {
                "cannot be reached": pool.submit(self._answers_by_api),
                'value="654321"': pool.submit(self._answers_by_page),
            } | {
                kept: pool.submit(self.http.post, f"{self.page}/{path}", data=form)
                for kept, (path, form) in forms.items()
            }
        replies = {kept: each.result() for kept, each in sent.items()}
        for kept, reply in replies.items():
            assert (reply.status_code, "cannot be reached" in reply.text, kept in reply.text) == (
                503,
                True,
                True,
            )
        slowest_s = max(reply.elapsed.total_seconds() for reply in replies.values())
        self.trial.figures["slowest refusal"] = f"{slowest_s:.1f} s"
        assert slowest_s < PROMISE_S

    def tries_again(self):
        eventually(lambda: self._answers_by_api().is_success)
        eventually(lambda: self._answers_by_page().is_redirect)
        self.trial.loads["bmi"].acknowledged += [
            Answer(self.id, "n0.0", 111),
            Answer(self.id, "n1.0", 654321),
        ]


def test_redis_is_emptied(on_kafka, own_redis):
    deployment = on_kafka.deployment
    with redis.Redis.from_url(own_redis) as store:
        with on_kafka.under_load():
            for _ in range(3):
                store.flushall()
                on_kafka.goes_on()
        # With no event to prompt them, and then from workers that remember nothing.
        store.flushall()
        on_kafka.check()
        for worker in WORKERS:
            deployment.kill(worker)
        store.flushall()
        for worker in WORKERS:
            deployment.start_worker(worker)
        on_kafka.check()


def test_redis_is_down(kafka, new_trial):
    port = free_port()
    with ExitStack() as server:
        trial = new_trial(kafka, server.enter_context(running_redis(port)))
        with trial.under_load():
            server.close()
            for _ in range(3):
                trial.goes_on()
            assert not any(load.failed_tries for load in trial.loads.values())
            server.enter_context(running_redis(port))


@pytest.fixture
def brokers(request, tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("brokers"), request.param) as cluster:
        yield cluster


@pytest.mark.parametrize("brokers", [1], indirect=True)
def test_the_broker_is_killed_and_restarted(brokers, own_redis, new_trial):
    trial = new_trial(brokers.address, own_redis)
    with trial.under_load():
        visitor = Visitor(trial)
        brokers.kill(0)
        visitor.is_told_in_time()
        # Past the clients' own timeouts of 40 seconds.
        time.sleep(45)
        brokers.start(0)
        visitor.tries_again()


@pytest.mark.parametrize("brokers", [1], indirect=True)
async def test_an_append_that_was_given_up_leaves_nothing_retrying(brokers):
    def senders():
        return [task for task in asyncio.all_tasks() if task.get_coro().__name__ == "_sender_routine"]

    async with open_kafka_log(brokers.address, "events") as log:
        await log.append(0, [b"taken"])
        assert senders()
        brokers.kill(0)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(log.append(0, [b"given up"]), 1)
    assert not senders()


@pytest.mark.parametrize("brokers", [3], indirect=True)
def test_the_leader_of_three_brokers_is_killed(brokers, own_redis, new_trial):
    trial = new_trial(brokers.address, own_redis)
    with trial.under_load():
        for study in trial.loads:
            partition = partition_of(study, SimpleNamespace(partitions=PARTITIONS))
            leader = brokers.leader_of(trial.deployment.settings["TOPIC"], partition)
            brokers.kill(leader)
            killed_s = time.monotonic()
            trial.loads[study].goes_on(15)
            trial.figures[f"{study} went on after"] = f"{time.monotonic() - killed_s:.0f} s"
            trial.goes_on()
            brokers.start(leader)
            trial.goes_on()


def test_the_disk_fills_and_is_cleared(embedded):
    """A limit on the size of the server's files stands in for the disk's."""
    deployment = embedded.deployment
    pid, data = deployment.processes["gateway"].pid, deployment.folder / "data"
    with embedded.under_load():
        visitor = Visitor(embedded)
        room = (data / "log.sqlite-wal").stat().st_size // 2
        unlimited = resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        eventually(lambda: len(embedded.loads["bmi"].failed_tries) > 50)
        visitor.is_told_in_time()
        assert visitor.http.get(f"{visitor.page}/results").is_success
        resource.prlimit(pid, resource.RLIMIT_FSIZE, unlimited)
        visitor.tries_again()
