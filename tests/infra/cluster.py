"""Kafka brokers that a test may kill and start again on their data. Always from the jars, never in Docker."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import mkdtemp

from aiokafka.admin import AIOKafkaAdminClient

from tests.infra import BROKER_JVM_OPTIONS, BROKER_SETTINGS
from tests.infra.native import KAFKA_READY, formatted_brokers
from tests.infra.ports import LOOPBACK, free_port
from tests.infra.processes import server


class Cluster:
    def __init__(self, folder: Path, size: int) -> None:
        ports = [free_port() for _ in range(size)]
        settings = BROKER_SETTINGS | {"offsets.topic.replication.factor": size}
        self.address = ",".join(f"{LOOPBACK}:{port}" for port in ports)
        self._folder = folder
        self._commands = formatted_brokers(folder, ports, settings, BROKER_JVM_OPTIONS)
        self._running = [ExitStack() for _ in ports]

    def start(self, *brokers: int) -> None:
        # Together, as none is ready until most have started.
        with ThreadPoolExecutor(len(brokers)) as pool:
            list(pool.map(self._start, brokers))

    def _start(self, broker: int) -> None:
        scratch = Path(mkdtemp(dir=self._folder))
        self._running[broker].enter_context(server("Kafka", self._commands[broker], scratch, KAFKA_READY))

    def kill(self, *brokers: int) -> None:
        """With SIGKILL."""
        for broker in brokers:
            self._running[broker].close()

    def leader_of(self, topic: str, partition: int) -> int:
        async def describe() -> int:
            admin = AIOKafkaAdminClient(bootstrap_servers=self.address)
            try:
                await admin.start()
                (described,) = await admin.describe_topics([topic])
            finally:
                await admin.close()
            return next(each["leader"] for each in described["partitions"] if each["partition"] == partition)

        return asyncio.run(describe())


@contextmanager
def running_cluster(folder: Path, size: int) -> Iterator[Cluster]:
    cluster = Cluster(folder, size)
    try:
        cluster.start(*range(size))
        yield cluster
    finally:
        cluster.kill(*range(size))
