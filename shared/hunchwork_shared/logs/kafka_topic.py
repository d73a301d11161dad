"""The Kafka topic that holds the log: created to keep events for ever, and refused if it would not."""

import asyncio
from typing import Any

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import NoError, TopicAlreadyExistsError, for_code

from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.logs.kafka_security import hang_up

PARTITIONS = 12
REPLICAS = 3
# Erased bytes leave the brokers within about twice this.
COMPACTION_LAG_MS = 3_600_000
LONGEST_COMPACTION_LAG_MS = 7 * 86_400_000


async def prepare_topic(connection: dict[str, Any], topic: str, create: bool = True) -> tuple[int, int]:
    """Create the topic unless it exists, and check it. Returns its partitions and compaction lag."""
    admin = AIOKafkaAdminClient(**connection)
    try:
        await admin.start()
        if topic not in await admin.list_topics():
            if not create:
                raise NotFound(f"Kafka at {connection['bootstrap_servers']} has no topic '{topic}'.")
            await _create(admin, topic)
        # A broker learns of a new topic a moment after the controller has created it.
        while topic not in await admin.list_topics():  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        (described,) = await admin.describe_topics([topic])
        (response,) = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
    finally:
        await hang_up(admin.close())
    error_code, message, _, _, entries = response.resources[0]
    if error_code:
        raise for_code(error_code)(message)
    replicas = min(len(partition["replicas"]) for partition in described["partitions"])
    settings = {name: value for name, value, *_ in entries}
    _check(topic, settings, replicas)
    return len(described["partitions"]), int(settings["max.compaction.lag.ms"])


async def _create(admin: AIOKafkaAdminClient, topic: str) -> None:
    brokers = len((await admin.describe_cluster())["brokers"])
    replicas = min(brokers, REPLICAS)
    # Every record has its own key, so compaction removes nothing until a tombstone erases one.
    settings = {"cleanup.policy": "compact", "retention.ms": "-1", "retention.bytes": "-1"}
    settings["max.compaction.lag.ms"] = str(COMPACTION_LAG_MS)
    settings |= {"min.insync.replicas": "2"} if replicas == REPLICAS else {"flush.messages": "1"}
    response = await admin.create_topics([NewTopic(topic, PARTITIONS, replicas, topic_configs=settings)])
    _, error_code, message = response.topic_errors[0]
    if for_code(error_code) not in (NoError, TopicAlreadyExistsError):
        raise for_code(error_code)(message)


def _check(topic: str, settings: dict[str, str], replicas: int) -> None:
    expires = settings["retention.ms"] != "-1" or int(settings["retention.bytes"]) >= 0
    if "delete" in settings["cleanup.policy"] and expires:
        raise Invalid(
            f"The Kafka topic '{topic}' would expire events. "
            "Set cleanup.policy=compact, retention.ms=-1 and retention.bytes=-1 on it."
        )
    # `acks=all` does not fsync: durability comes from a second copy, or from a flush on each write.
    if min(replicas, int(settings["min.insync.replicas"])) < 2 and settings["flush.messages"] != "1":
        raise Invalid(
            f"The Kafka topic '{topic}' could lose acknowledged events in a power cut. "
            "Give it three replicas and min.insync.replicas=2, or set flush.messages=1."
        )
    if (
        "compact" not in settings["cleanup.policy"]
        or int(settings["max.compaction.lag.ms"]) > LONGEST_COMPACTION_LAG_MS
    ):
        raise Invalid(
            f"The Kafka topic '{topic}' would keep erased data. Set cleanup.policy=compact on it, and "
            f"max.compaction.lag.ms={COMPACTION_LAG_MS} or at most a week."
        )
