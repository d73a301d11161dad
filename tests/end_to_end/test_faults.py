import itertools
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
import redis

from tests.end_to_end.crowd import take_part
from tests.end_to_end.deployment import HUNCHWORK, WORKERS, Deployment, eventually
from tests.infra import running_kafka, running_redis
from tests.studies.builders import STUDY

CLIENTS = 8
LONGEST_RUN_S = 200


class Load:
    """Each client answers one new question after another, and retries until it is acknowledged."""

    def __init__(self, deployment):
        self.people = [deployment.join(25.0) for _ in range(CLIENTS)]
        self.acknowledged = [{} for _ in self.people]
        self.in_doubt = [{} for _ in self.people]
        self.stop = Event()

    def run(self, client):
        deadline = time.monotonic() + LONGEST_RUN_S
        for count in itertools.count():
            question, edit = f"n{count % 50}", count // 50
            self.in_doubt[client] = {question: count}
            while not self._try(client, f"{question}.{edit}", count):
                if self.stop.wait(0.05) or time.monotonic() > deadline:
                    return
            self.acknowledged[client][question], self.in_doubt[client] = count, {}
            if self.stop.is_set() or time.monotonic() > deadline:
                return

    def _try(self, client, task, value):
        try:
            self.people[client]("POST", "/me/answers", task=task, value=value)
        except httpx.TransportError:
            return False
        return True

    def total(self):
        return sum(max(each.copy().values(), default=-1) + 1 for each in self.acknowledged)


def test_after_kill_9_no_acknowledged_answer_is_missing_or_counted_twice(deployment):
    numbers = "".join(
        f'[[questions]]\nid = "n{n}"\ntext = "Number {n}"\ntype = "number"\n' for n in range(50)
    )
    load = Load(deployment.start(STUDY + numbers))
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(load.run, client) for client in range(CLIENTS)]
        try:
            for _ in range(3):
                goal = load.total() + 200
                eventually(lambda goal=goal: load.total() > goal or any(each.done() for each in clients))
                for name in list(deployment.processes):
                    deployment.kill(name)
                deployment.start(STUDY + numbers)
        finally:
            load.stop.set()
        for client in clients:
            client.result()

    cells = 0
    for person, acknowledged, in_doubt in zip(load.people, load.acknowledged, load.in_doubt, strict=True):
        stored = person("GET", "/me")["answers"]
        assert stored in (acknowledged, acknowledged | in_doubt)
        cells += len(stored)
        # A task id holds the edit count, which an answer lost or counted twice would shift.
        for question, value in stored.items():
            assert person("GET", f"/me/tasks/{question}")["task"]["id"] == f"{question}.{value // 50 + 1}"
    assert load.total() > 600
    eventually(lambda: (deployment.owner("GET", "/owner/counts") or {}).get("answers") == cells)


def settled_snapshots(deployment, store):
    """All four snapshots, once the model is current and nothing has moved for a while."""

    def read():
        return {
            field: value for key in store.keys("hunchwork:*") for field, value in store.hgetall(key).items()
        }

    def settled():
        before = read()
        if len(before) == 2 * len(WORKERS) and before[b"bmi/modeler@"] == before[b"bmi/scheduler@"]:
            time.sleep(3)
            return before == read() and before
        return None

    return eventually(settled)


def test_with_redis_emptied_the_same_snapshots_come_back(tmp_path, kafka):
    with (
        running_redis() as url,
        redis.Redis.from_url(url) as store,
        Deployment(tmp_path, kafka, url) as deployment,
    ):
        take_part(deployment.start(STUDY), 30)
        before = settled_snapshots(deployment, store)
        store.flushall()
        assert settled_snapshots(deployment, store) == before

        # Again, from workers that remember nothing and must replay the log.
        for worker in WORKERS:
            deployment.kill(worker)
        store.flushall()
        for worker in WORKERS:
            deployment.spawn(worker, *HUNCHWORK, "run", worker)
        assert settled_snapshots(deployment, store) == before


def test_a_second_worker_takes_over_from_the_first(on_kafka):
    def counted():
        return (on_kafka.owner("GET", "/owner/counts") or {}).get("participants")

    on_kafka.start(STUDY).join(20.0)
    eventually(lambda: counted() == 1)
    on_kafka.spawn("second", *HUNCHWORK, "run", "ingest", "--port", "0")
    url = eventually(lambda: on_kafka.output("second").partition(" at ")[2].split())[0]
    eventually(lambda: on_kafka.http.get(f"{url}/readyz").is_success)
    on_kafka.join(21.0)
    eventually(lambda: counted() == 2)
    on_kafka.processes["ingest"].send_signal(signal.SIGTERM)
    on_kafka.processes["ingest"].wait(60)
    on_kafka.join(22.0)
    eventually(lambda: counted() == 3)


def test_answers_are_taken_without_workers_or_redis_and_refused_without_the_log(tmp_path):
    with Deployment(tmp_path) as deployment:
        with running_kafka() as kafka:
            with running_redis() as url:
                deployment.settings |= {"KAFKA": kafka, "REDIS": url}
                deployment.separate = True
                (tmp_path / "study.toml").write_text(STUDY)
            deployment.start_gateway()
            person = deployment.join(25.0)
            assert person("POST", "/me/answers", task="dog.0", value=1)["next"]

        headers = {"Authorization": f"Bearer {person.token}"}
        refused = deployment.http.post("/me/answers", json={"task": "sleep.0", "value": 1}, headers=headers)
        assert (refused.status_code, refused.json()["status"]) == (503, 503)
        assert deployment.http.get(f"{deployment.url}/readyz").status_code == 503
        assert deployment.http.get(f"{deployment.url}/healthz").status_code == 200
