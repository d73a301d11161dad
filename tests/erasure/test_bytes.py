"""Erased data leaves the files of SQLite, of a real Kafka broker and of Redis."""

import random
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
import redis
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

from hunchwork.settings import Storage
from hunchwork.storage import open_replica
from hunchwork.studies import define_studies
from hunchwork_shared.errors import Unavailable
from hunchwork_shared.runners.eraser import sweep
from hunchwork_shared.stores.memory import MemoryStore
from hunchwork_shared.study_file import parse_study
from tests.end_to_end.deployment import Deployment, eventually
from tests.infra import broker_files
from tests.studies.builders import OWNER, STUDY, author


def files_of(folder):
    contents = b""
    for path in Path(folder).rglob("*"):
        with suppress(FileNotFoundError, IsADirectoryError):
            contents += path.read_bytes()
    return contents


async def test_sqlite_keeps_no_stray_copy_however_many_are_erased(tmp_path):
    """Deleting the rows instead, even with `secure_delete`, fails this."""
    rng, names = random.Random(0), [f"person{number:02}" for number in range(30)]
    async with open_replica(Storage(data=tmp_path)) as replica:
        await define_studies(replica, [parse_study(STUDY)])
        await replica.append([author(name).joins("api", 0) for name in names])
        await replica.append(
            [author(rng.choice(names)).is_refused("dog", 2 + rng.random()) for _ in range(4_000)]
        )
        for name in names[:-1]:
            await replica.record(OWNER.erases(name))
            assert [await sweep(replica, MemoryStore()) for _ in range(2)] == [True, False]
            assert f'"actor":"{name}"'.encode() not in files_of(tmp_path)
    async with open_replica(Storage(data=tmp_path)) as replica:
        study = replica.studies.get("bmi")
        assert (list(study.participants), replica.studies.undecodable) == (names[-1:], 0)
        assert set(study.erased.values()) == {True}


async def test_an_erasure_is_not_complete_while_a_reader_holds_the_wal(tmp_path):
    async with open_replica(Storage(data=tmp_path)) as replica:
        await define_studies(replica, [parse_study(STUDY)])
        with closing(sqlite3.connect(tmp_path / "log.sqlite")) as reader:
            reading = reader.execute("SELECT * FROM events")
            await replica.record(OWNER.deletes_study())
            for _ in range(2):
                with pytest.raises(Unavailable, match="reading the log"):
                    await sweep(replica, MemoryStore())
            reading.close()
        assert replica.studies.deleted == {"bmi": False}


@pytest.fixture(params=["embedded", "kafka"])
async def site(request, tmp_path):
    """A running study, and a way to read every byte that it has stored."""
    if request.param == "embedded":
        with Deployment(tmp_path) as deployment:
            yield deployment.start(STUDY), lambda: files_of(tmp_path / "data")
        return
    kafka, redis_url = request.getfixturevalue("kafka"), request.getfixturevalue("redis_url")
    with (
        Deployment(tmp_path, kafka, redis_url, together=True) as deployment,
        redis.Redis.from_url(redis_url) as store,
    ):
        topic, admin = deployment.settings["TOPIC"], AIOKafkaAdminClient(bootstrap_servers=kafka)
        hasty = {"max.compaction.lag.ms": "2000", "file.delete.delay.ms": "0"}
        await admin.start()
        await admin.create_topics(
            [
                NewTopic(
                    topic, 1, 1, topic_configs={"cleanup.policy": "compact", "flush.messages": "1", **hasty}
                )
            ]
        )
        await admin.close()
        others = set(store.keys())

        def stored():
            snapshots = [repr(store.hgetall(key)).encode() for key in set(store.keys()) - others]
            return broker_files(kafka, topic) + b"".join(snapshots)

        yield deployment.start(STUDY), stored


def test_an_erased_participant_and_then_a_deleted_study_leave_no_bytes(site):
    deployment, stored = site
    leaving, staying = deployment.join(23.456789), deployment.join(31.415926)
    leaving("POST", "/me/answers", task="cooking.0", value=1.234567)
    leaving("POST", "/me/proposals", text="I am Jane Doe. Is your BMI high?", type="yes_no", answer=1)
    accepted = leaving("POST", "/me/proposals", text="Do you drink tea?", type="yes_no", answer=1)["id"]
    eventually(lambda: leaving("GET", f"/me/proposals/{accepted}")["status"] == "accepted")
    secrets = [b"23.456789", b"1.234567", b"Jane Doe"]
    assert all(secret in stored() for secret in secrets)

    leaving("DELETE", "/me")
    assert deployment.http.get("/me", headers={"Authorization": f"Bearer {leaving.token}"}).status_code == 401
    eventually(lambda: not any(secret in stored() for secret in secrets))
    deployment.kill("gateway")
    deployment.start_gateway()
    assert staying("GET", f"/me/tasks/{accepted}")["task"]["question"]["text"] == "Do you drink tea?"
    assert staying("GET", "/me")["outcome"] == 31.415926

    deployment.owner("DELETE", "/owner/study")
    eventually(lambda: not any(each in stored() for each in (b"31.415926", b"drink tea", b"predictors")))
