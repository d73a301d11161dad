"""Snapshots in Redis: one hash for each log, so that eviction cannot part a snapshot from its position."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import cast

from redis.asyncio import Redis
from redis.exceptions import RedisError

from hunchwork_shared.errors import Invalid, Unavailable

TIMEOUT_S = 2

_PUT_UNLESS_OLDER = """
if tonumber(redis.call('HGET', KEYS[1], ARGV[1] .. '@') or 0) <= tonumber(ARGV[2]) then
    redis.call('HSET', KEYS[1], ARGV[1] .. '@', ARGV[2], ARGV[1], ARGV[3])
end
"""


class RedisStore:
    def __init__(self, redis: Redis, log_identity: str) -> None:
        self._redis = redis
        self._hash = f"hunchwork:{log_identity}"
        self._put = redis.register_script(_PUT_UNLESS_OLDER)

    async def put(self, key: str, position: int, snapshot: bytes) -> None:
        async with _in_time():
            await self._put(keys=[self._hash], args=[key, position, snapshot])

    async def positions(self, keys: Sequence[str]) -> list[int]:
        if not keys:
            return []
        async with _in_time():
            return [int(each or 0) for each in await self._redis.hmget(self._hash, [f"{k}@" for k in keys])]

    async def get(self, key: str) -> bytes | None:
        async with _in_time():
            return cast("bytes | None", await self._redis.hget(self._hash, key))


@asynccontextmanager
async def open_redis_store(url: str, log_identity: str) -> AsyncIterator[RedisStore]:
    """Connects on first use, so that a service starts, and takes answers, while Redis is down."""
    try:
        redis = Redis.from_url(url, socket_timeout=None)
    except ValueError as error:
        raise Invalid(f"--redis takes a URL such as redis://localhost:6379 ({error}).") from None
    try:
        yield RedisStore(redis, log_identity)
    finally:
        await redis.aclose()


@asynccontextmanager
async def _in_time() -> AsyncIterator[None]:
    # Not redis-py's `socket_timeout`: it uses `wait_for`, which on Python 3.11 can swallow a cancellation.
    try:
        async with asyncio.timeout(TIMEOUT_S):
            yield
    except TimeoutError:
        raise Unavailable(f"Redis did not answer in {TIMEOUT_S} seconds.") from None
    except RedisError as error:
        raise Unavailable(f"Redis cannot be used: {error}") from error
