"""Runs workers on Kafka. Faust says which partitions this process owns, and delivers their new events.

State is never tied to Faust's committed offsets. The replica knows how far it has folded: an event
behind that is skipped, and a gap before an event is filled straight from the log.
"""

import asyncio
import logging
import tempfile
from collections.abc import Sequence
from typing import Any

import faust
import mode
from faust.contrib.asgi import faust_app_running

from hunchwork_shared.errors import Unavailable
from hunchwork_shared.logs import Batch, partition_of
from hunchwork_shared.logs.kafka import KafkaLog, is_event
from hunchwork_shared.logs.kafka_security import KafkaSecurity
from hunchwork_shared.replica import Replica
from hunchwork_shared.runners.worker import Worker
from hunchwork_shared.service import Service
from hunchwork_shared.stores import Store
from hunchwork_shared.waiting import wait_at_most

# How long a killed worker keeps its studies from the next.
SESSION_TIMEOUT_S = 10
JOIN_TIMEOUT_S = 120
STOP_TIMEOUT_S = 10
CATCH_UP_EVERY_S = 2.0

logger = logging.getLogger(__name__)


class KafkaRunner:
    def __init__(self, services: Sequence[Service], log: KafkaLog, store: Store) -> None:
        self._log, self.replica = log, Replica(log)
        self._group = ".".join([log.topic, *(service.name for service in services)])
        self.workers = [Worker(service, self.replica, store, self._owns) for service in services]
        self.assigned: set[int] = set()
        self._caught_up: set[int] = set()
        self._behind = asyncio.Event()
        self._joined = asyncio.Event()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._run_faust())
            tasks.create_task(self._keep_up())
            for worker in self.workers:
                tasks.create_task(worker.run())

    def has_caught_up(self) -> bool:
        return self._joined.is_set() and self._caught_up == self.assigned

    def _owns(self, study_id: str) -> bool:
        return partition_of(study_id, self._log) in self._caught_up

    def _faust_app(self, scratch: str) -> Any:
        app: Any = faust.App(
            self._group,
            broker=[f"kafka://{server}" for server in self._log.servers.split(",")],
            broker_credentials=_credentials(self._log.security),
            datadir=scratch,
            web_enabled=False,
            topic_disable_leader=True,
            topic_allow_declare=False,
            # By default Faust logs a failed handler and acknowledges its event.
            agent_supervisor=mode.CrashingSupervisor,
            # History comes from `Replica.catch_up`, which reads it twenty times faster.
            consumer_auto_offset_reset="latest",
            # Without tables this selects Kafka's plain round-robin assignment.
            table_standby_replicas=0,
            stream_recovery_delay=0,
            broker_session_timeout=SESSION_TIMEOUT_S,
            broker_heartbeat_interval=1,
        )
        topic = app.topic(self._log.topic, key_serializer="raw", value_serializer="raw", allow_empty=True)
        app.agent(topic, name="fold")(self._fold_stream)
        app.on_partitions_assigned.connect(self._on_assigned)
        return app

    async def _run_faust(self) -> None:
        # Faust insists on making folders for tables as it starts, though there are none.
        scratch = tempfile.TemporaryDirectory(prefix="hunchwork-faust-")
        app = self._faust_app(scratch.name)
        try:
            async with asyncio.timeout(JOIN_TIMEOUT_S) as joining:
                async with faust_app_running(app, stop_timeout=STOP_TIMEOUT_S):
                    await self._joined.wait()
                    joining.reschedule(None)
                    scratch.cleanup()
                    await app.wait_until_stopped()
        except TimeoutError:
            if not asyncio.current_task().cancelling():  # type: ignore[union-attr]
                raise Unavailable(f"Could not join the Kafka group '{self._group}' in time.") from None
        else:
            raise Unavailable(f"Faust stopped: {app.crash_reason!r}")

    async def _fold_stream(self, stream: Any) -> None:
        async for event in stream.noack().events():
            message = event.message
            partition, position = message.partition, message.offset + 1
            if partition in self.assigned:
                records = [(position, message.value)] if is_event(message.key, message.value) else []
                self.replica.fold(Batch(partition, message.offset, position, records))
                if self.replica.reached[partition] < position:
                    # Waiting here for a long replay would time out a rebalance.
                    self._behind.set()
            await stream.ack(event)

    async def _on_assigned(self, _app: Any, assigned: set[Any], **_: Any) -> None:
        self.assigned = {each.partition for each in assigned} & self.replica.reached.keys()
        self._caught_up &= self.assigned
        self._behind.set()
        self._joined.set()

    async def _keep_up(self) -> None:
        """Fill gaps, including the one at the end of a partition from which Faust delivers nothing."""
        while True:
            self._behind.clear()
            assigned = self.assigned
            for partition in self.replica.reached.keys() - assigned:
                self.replica.forget(partition)
            try:
                await self.replica.catch_up(assigned)
                self._caught_up = assigned & self.assigned
            except Unavailable as error:
                logger.warning("%s", error)
            await wait_at_most(CATCH_UP_EVERY_S, self._behind)


def _credentials(security: KafkaSecurity) -> object:
    if security.username:
        return faust.SASLCredentials(
            username=security.username,
            password=security.password,
            ssl_context=security.tls,
            mechanism=security.mechanism,
        )
    return faust.SSLCredentials(security.tls) if security.tls else None
