"""What is particular to each log: the settings that keep events safe."""

import secrets
import sqlite3
from contextlib import closing

import pytest
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewPartitions, NewTopic

from hunchwork_shared.errors import Invalid
from hunchwork_shared.logs.kafka import open_kafka_log
from hunchwork_shared.logs.sqlite import open_sqlite_log


@pytest.fixture
async def admin(kafka):
    admin = AIOKafkaAdminClient(bootstrap_servers=kafka)
    await admin.start()
    yield admin
    await admin.close()


@pytest.fixture
def topic():
    return f"test-{secrets.token_hex(4)}"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"flush.messages": "1"}, "would expire events"),
        ({"flush.messages": "1", "retention.ms": "-1", "retention.bytes": "1000000"}, "would expire events"),
        ({"cleanup.policy": "compact"}, "could lose acknowledged events"),
        ({"cleanup.policy": "compact", "flush.messages": "1"}, "would keep erased data"),
    ],
)
async def test_a_topic_that_would_lose_events_is_refused(kafka, admin, topic, settings, cause):
    await admin.create_topics([NewTopic(topic, 1, 1, topic_configs=settings)])
    with pytest.raises(Invalid, match=cause):
        async with open_kafka_log(kafka, topic):
            pass


async def test_adding_partitions_moves_no_study(kafka, admin, topic):
    async with open_kafka_log(kafka, topic) as log:
        partitions = log.partitions
    await admin.create_partitions({topic: NewPartitions(partitions + 5)})
    async with open_kafka_log(kafka, topic) as log:
        assert log.partitions == partitions


async def test_even_identical_records_have_their_own_keys(kafka, topic):
    async with open_kafka_log(kafka, topic) as log:
        for _ in range(2):
            await log.append(3, [b"same", b"same"])
    async with AIOKafkaConsumer(bootstrap_servers=kafka, auto_offset_reset="earliest") as consumer:
        consumer.assign([TopicPartition(topic, 3)])
        assert len({(await consumer.getone()).key for _ in range(4)}) == 4


async def test_the_embedded_log_is_private_to_its_user(tmp_path):
    async with open_sqlite_log(tmp_path / "data") as log:
        await log.append(0, [b"{}"])
        assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}


async def test_an_embedded_log_from_a_newer_version_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "log.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(Invalid, match="newer Hunchwork"):
        async with open_sqlite_log(tmp_path):
            pass
