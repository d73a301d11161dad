"""The embedded runner's store."""

from collections.abc import Sequence


class MemoryStore:
    def __init__(self) -> None:
        self._positions: dict[str, int] = {}
        self._snapshots: dict[str, bytes] = {}

    async def put(self, key: str, position: int, snapshot: bytes) -> None:
        if position >= self._positions.get(key, 0):
            self._positions[key], self._snapshots[key] = position, snapshot

    async def positions(self, keys: Sequence[str]) -> list[int]:
        return [self._positions.get(key, 0) for key in keys]

    async def get(self, key: str) -> bytes | None:
        return self._snapshots.get(key)
