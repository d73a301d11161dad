"""Kafka and Redis through testcontainers."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache

from docker.errors import DockerException
from testcontainers.community.kafka import KafkaContainer
from testcontainers.community.redis import RedisContainer
from testcontainers.core.docker_client import DockerClient
from testcontainers.core.utils import inside_container

from tests.infra.ports import LOOPBACK
from tests.infra.processes import START_TIMEOUT_S

# KafkaContainer's start script is written for this image; apache/kafka does not work with it.
KAFKA_IMAGE = "confluentinc/cp-kafka:7.6.0"
REDIS_IMAGE = "redis:7.2-alpine"


class PatientKafkaContainer(KafkaContainer):
    def start(self, timeout: int = START_TIMEOUT_S) -> "PatientKafkaContainer":
        return super().start(timeout)


@cache
def docker_answers() -> bool:
    """Whether there is an engine whose published ports appear on this machine's loopback."""
    if os.environ.get("HUNCHWORK_TEST_DOCKER") == "off" or inside_container():
        return False
    try:
        docker = DockerClient(timeout=5)
        with closing(docker.client):
            return docker.client.ping() and docker.host() in ("localhost", LOOPBACK)
    except (DockerException, OSError):
        return False


@contextmanager
def kafka(
    port: int, settings: Mapping[str, object], jvm_options: Sequence[str]
) -> Iterator[Callable[[str], bytes]]:
    container = PatientKafkaContainer(KAFKA_IMAGE).with_kraft()
    container.with_env("KAFKA_HEAP_OPTS", " ".join(jvm_options))
    for key, value in settings.items():
        container.with_env("KAFKA_" + key.upper().replace(".", "_"), str(value))
    _publish(container, port)
    with container:
        yield lambda script: container.exec(["sh", "-c", f"cd /var/lib/kafka/data && {script}"]).output


def redis(port: int) -> RedisContainer:
    container = RedisContainer(REDIS_IMAGE)
    _publish(container, port)
    return container


def _publish(container: KafkaContainer | RedisContainer, port: int) -> None:
    # `with_bind_ports` takes no address and would publish on every interface; Docker's client takes a pair.
    container.ports[str(container.port)] = (LOOPBACK, port)
