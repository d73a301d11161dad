"""Real Kafka and Redis on loopback: in containers where Docker answers, otherwise as child processes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType

from tests.infra import containers, native
from tests.infra.ports import LOOPBACK, free_port

BROKER_SETTINGS = {
    "offsets.topic.num.partitions": 1,
    "offsets.topic.replication.factor": 1,
    # A group forms at once, and a test may ask that a killed member be noticed within a second.
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 500,
    "log.cleaner.backoff.ms": 500,
}
BROKER_JVM_OPTIONS = ["-Xms64m", "-Xmx512m"]

_broker_shells: dict[str, Callable[[str], bytes]] = {}


@contextmanager
def running_kafka(port: int = 0) -> Iterator[str]:
    """An empty one-node Kafka, as "host:port". Port 0 means any free one."""
    port = free_port(port)
    with _provider().kafka(port, BROKER_SETTINGS, BROKER_JVM_OPTIONS) as shell:
        _broker_shells[f"{LOOPBACK}:{port}"] = shell
        yield f"{LOOPBACK}:{port}"


def broker_files(address: str, topic: str) -> bytes:
    """All that a running broker has on disk for a topic, apart from its indexes of offsets and times."""
    return _broker_shells[address](f"find {topic}-* -type f ! -name '*index*' -exec cat {{}} +")


@contextmanager
def running_redis(port: int = 0) -> Iterator[str]:
    """An empty Redis, as a URL. Port 0 means any free one."""
    port = free_port(port)
    with _provider().redis(port):
        yield f"redis://{LOOPBACK}:{port}"


def _provider() -> ModuleType:
    return containers if containers.docker_answers() else native
