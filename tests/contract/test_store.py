"""What every snapshot store promises, in memory and on Redis."""

from types import SimpleNamespace

import pytest

from hunchwork.storage import open_store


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
