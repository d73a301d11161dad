"""What every snapshot store promises, in memory and on Redis."""

import asyncio
import random
from types import SimpleNamespace

import pytest

from hunchwork.storage import open_store
from hunchwork_shared.errors import Unavailable
from hunchwork_shared.stores import redis


@pytest.fixture
async def store(storage):
    async with open_store(storage, SimpleNamespace(identity=storage.topic)) as store:
        yield store


async def test_a_missing_snapshot_has_position_zero(store):
    assert (await store.get("a"), await store.positions(["a"]), await store.positions([])) == (None, [0], [])


async def test_a_snapshot_never_overwrites_a_later_one(store):
    for position, snapshot in [(9, b"first"), (10, b"later"), (10, b"again"), (9, b"stale")]:
        await store.put("a", position, snapshot)
    assert (await store.get("a"), await store.positions(["b", "a"])) == (b"again", [0, 10])


async def test_logs_do_not_share_snapshots(storage, store):
    await store.put("a", 1, b"ours")
    async with open_store(storage, SimpleNamespace(identity="another log")) as other:
        assert await other.get("a") is None


async def test_a_task_that_keeps_reading_can_always_be_cancelled(store):
    async def keep_reading():
        while not is_over:
            await store.positions(["a"])
            await asyncio.sleep(0)

    rng = random.Random(0)
    for _ in range(30):
        is_over, reading = False, asyncio.create_task(keep_reading())
        await asyncio.sleep(rng.uniform(0, 0.005))
        is_over = reading.cancel()
        await asyncio.wait([reading])
        assert reading.cancelled()
    await store.put("a", 7, b"after")
    assert (await store.positions(["a"]), await store.get("a")) == ([7], b"after")


async def test_a_silent_redis_is_unavailable(monkeypatch):
    monkeypatch.setattr(redis, "TIMEOUT_S", 0.1)
    held = []
    async with await asyncio.start_server(lambda _, writer: held.append(writer), "127.0.0.1", 0) as silent:
        url = f"redis://127.0.0.1:{silent.sockets[0].getsockname()[1]}"
        async with redis.open_redis_store(url, "log") as store:
            with pytest.raises(Unavailable, match="did not answer"):
                await store.get("a")
        for writer in held:
            writer.close()
