"""Opens the log and the snapshot store that the settings name."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from tempfile import NamedTemporaryFile

from hunchwork.settings import DEFAULT_DATA, Storage
from hunchwork_shared.authors import new_token
from hunchwork_shared.logs import Log
from hunchwork_shared.logs.sqlite import open_sqlite_log
from hunchwork_shared.replica import Replica
from hunchwork_shared.sealing import Sealer
from hunchwork_shared.stores import Store
from hunchwork_shared.stores.memory import MemoryStore

# The Kafka and Redis clients are imported only where they are used, to keep the embedded start quick.


def open_log(storage: Storage) -> AbstractAsyncContextManager[Log]:
    if not storage.kafka:
        return open_sqlite_log(storage.data or DEFAULT_DATA)
    from hunchwork_shared.logs.kafka import open_kafka_log

    return open_kafka_log(storage.kafka, storage.topic)


def open_store(storage: Storage, log: Log) -> AbstractAsyncContextManager[Store]:
    if not (storage.kafka and storage.redis):
        return nullcontext(MemoryStore())
    from hunchwork_shared.stores.redis import open_redis_store

    return open_redis_store(storage.redis, log.identity)


def open_sealer(storage: Storage) -> Sealer:
    if storage.secret or storage.kafka:
        return Sealer(tuple(storage.secret.split(",")) if storage.secret else ())
    path = (storage.data or DEFAULT_DATA) / "secret"
    if not path.exists():
        # Written under another name first, so that a crash or a second process never sees half of it.
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(new_token())
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return Sealer(tuple(path.read_text().split()))


@asynccontextmanager
async def following(log: Log) -> AsyncIterator[Replica]:
    """A replica that has read the whole log, and keeps up with it."""
    replica = Replica(log)
    await replica.catch_up()
    async with asyncio.TaskGroup() as tasks:
        follower = tasks.create_task(replica.follow())
        yield replica
        follower.cancel()


@asynccontextmanager
async def open_replica(storage: Storage) -> AsyncIterator[Replica]:
    async with open_log(storage) as log, following(log) as replica:
        yield replica
