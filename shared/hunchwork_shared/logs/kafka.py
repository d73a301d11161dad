"""The log on Kafka. A record's position is its offset plus one."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from typing import NamedTuple

import msgspec
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from hunchwork_shared.errors import Invalid, Unavailable
from hunchwork_shared.events import FORMAT
from hunchwork_shared.logs import Batch
from hunchwork_shared.logs.kafka_security import KafkaSecurity, hang_up
from hunchwork_shared.logs.kafka_topic import prepare_topic

OPEN_TIMEOUT_S = 30
CLOSE_TIMEOUT_S = 2
READ_BATCH = 2_000
HEADER_KEY = b"log:"


class Header(msgspec.Struct, frozen=True, tag="log_created"):
    """The first record of partition 0.

    It tells this log from an earlier one in a topic of the same name, and fixes the number of
    partitions, so that adding more to the topic never moves a study.
    """

    format: int
    identity: str
    partitions: int


class _Fetched(NamedTuple):
    partition: int
    after: int
    end: int
    records: Sequence[ConsumerRecord]


class KafkaLog:
    identity: str
    partitions: int
    sweep_interval_s: float

    def __init__(self, servers: str, topic: str) -> None:
        self.servers, self.topic, self.security = servers, topic, KafkaSecurity.from_environment()
        self._connection = {"bootstrap_servers": servers, **self.security.client_options()}
        self._producer: AIOKafkaProducer | None = None
        self._starting_producer = asyncio.Lock()
        self._closing: set[asyncio.Task[None]] = set()
        # Its own client: on a reader's connection, a question would queue behind a long poll.
        self._offsets = AIOKafkaConsumer(**self._connection)

    async def append(self, partition: int, records: Sequence[bytes]) -> int:
        # Keys are unique and unrelated to event ids, or compaction would keep a retry and drop the original.
        stem = secrets.token_urlsafe(12).encode()
        return await self._send(
            partition, [(b"%s.%d" % (stem, at), record) for at, record in enumerate(records)]
        )

    async def remove(self, partition: int, is_doomed: Callable[[bytes], bool]) -> None:
        """Compaction does the removing, once a tombstone's segment has rolled, which takes a later append.

        The tombstones of the next sweep are that append.
        """
        end = (await self.ends())[partition]
        async with aclosing(self._fetch({partition: 0})) as fetches:
            async for fetched in fetches:
                doomed = [
                    each.key for each in fetched.records if each.key and each.value and is_doomed(each.value)
                ]
                if doomed:
                    await asyncio.wait_for(
                        self._send(partition, [(key, None) for key in doomed]), OPEN_TIMEOUT_S
                    )
                if fetched.end >= end:
                    return

    async def _send(self, partition: int, records: Sequence[tuple[bytes, bytes | None]]) -> int:
        with self._reporting_faults():
            producer = await self._started_producer()
            try:
                sent = [await producer.send(self.topic, value, key, partition) for key, value in records]
                stored = await asyncio.gather(*sent)
            except BaseException:
                # After a fault or a timeout an idempotent producer's sequence numbers cannot be trusted.
                self._drop_producer(producer)
                raise
        offset: int = stored[-1].offset
        # Kafka acknowledges a duplicate that it no longer remembers without an offset.
        return offset + 1 if offset >= 0 else (await self.ends())[partition]

    async def _started_producer(self) -> AIOKafkaProducer:
        async with self._starting_producer:
            if self._producer is None:
                producer = self._producer = AIOKafkaProducer(
                    **self._connection, acks="all", enable_idempotence=True, max_batch_size=2**18
                )
                try:
                    await producer.start()
                except BaseException:
                    self._drop_producer(producer)
                    raise
            return self._producer

    def _drop_producer(self, producer: AIOKafkaProducer) -> None:
        if self._producer is producer:
            self._producer = None
            closing = asyncio.create_task(_stop_producer(producer))
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)

    async def ends(self) -> dict[int, int]:
        wanted = [TopicPartition(self.topic, partition) for partition in range(self.partitions)]
        with self._reporting_faults():
            return {each.partition: end for each, end in (await self._offsets.end_offsets(wanted)).items()}

    async def read(self, after: Mapping[int, int]) -> AsyncGenerator[Batch]:
        async with aclosing(self._fetch(after)) as fetches:
            async for partition, start, end, records in fetches:
                events = [(each.offset + 1, each.value) for each in records if is_event(each.key, each.value)]
                yield Batch(partition, start, end, events)

    async def _fetch(self, after: Mapping[int, int]) -> AsyncGenerator[_Fetched]:
        reached = {TopicPartition(self.topic, partition): position for partition, position in after.items()}
        consumer = AIOKafkaConsumer(**self._connection, auto_offset_reset="none", fetch_max_wait_ms=200)
        try:
            with self._reporting_faults():
                await consumer.start()
                consumer.assign(list(reached))
                for assigned, position in reached.items():
                    consumer.seek(assigned, position)
                while True:
                    fetched = await consumer.getmany(timeout_ms=500, max_records=READ_BATCH)
                    # Compaction leaves gaps, so only the consumer's position says how far it has read.
                    for assigned in fetched or reached:
                        start, end = reached[assigned], await consumer.position(assigned)
                        reached[assigned] = end
                        if end > start:
                            yield _Fetched(assigned.partition, start, end, fetched.get(assigned, ()))
        finally:
            await hang_up(consumer.stop())

    async def open(self, create: bool) -> None:
        with self._reporting_faults():
            self.partitions, compaction_lag_ms = await prepare_topic(self._connection, self.topic, create)
            self.sweep_interval_s = compaction_lag_ms / 1000 / 4
            await self._offsets.start()
        not_a_log = Invalid(f"The Kafka topic '{self.topic}' does not hold a Hunchwork log.")
        if not (await self.ends())[0]:
            if not create:
                raise not_a_log
            # Several processes may get here at once. Each then reads back whichever header came first.
            header = Header(FORMAT, secrets.token_hex(16), self.partitions)
            await self._send(0, [(HEADER_KEY + header.identity.encode(), msgspec.json.encode(header))])
        async with aclosing(self._fetch({0: 0})) as batches:
            first = await anext(batches)
        try:
            header = msgspec.json.decode(first.records[0].value, type=Header)
        except (msgspec.DecodeError, IndexError, TypeError):
            raise not_a_log from None
        if header.format > FORMAT:
            raise Invalid(
                f"The Kafka topic '{self.topic}' was written by a newer Hunchwork. Upgrade to open it."
            )
        self.identity, self.partitions = header.identity, header.partitions

    async def close(self) -> None:
        if self._producer:
            self._drop_producer(self._producer)
        await asyncio.gather(hang_up(self._offsets.stop()), *self._closing)

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except KafkaError as error:
            raise Unavailable(f"Kafka at {self.servers} cannot be used ({error}).") from error


def is_event(key: bytes | None, value: bytes | None) -> bool:
    """False for a tombstone or a header."""
    return value is not None and not (key or b"").startswith(HEADER_KEY)


async def _stop_producer(producer: AIOKafkaProducer) -> None:
    # While the broker is down, `stop` would wait for ever to flush. Cut short, it leaves its sender
    # retrying, and aiokafka has no public way to end that.
    for close in (producer.stop, producer._sender.close):
        with suppress(TimeoutError, KafkaError):
            await asyncio.wait_for(close(), CLOSE_TIMEOUT_S)
    await hang_up(producer.client.close())


@asynccontextmanager
async def open_kafka_log(servers: str, topic: str, create: bool = True) -> AsyncIterator[KafkaLog]:
    log = KafkaLog(servers, topic)
    try:
        try:
            await asyncio.wait_for(log.open(create), OPEN_TIMEOUT_S)
        except TimeoutError:
            raise Unavailable(f"Kafka at {servers} did not answer in {OPEN_TIMEOUT_S} seconds.") from None
        yield log
    finally:
        await log.close()
