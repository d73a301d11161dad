"""A log that lasts as long as its process, for simulated studies."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence

from hunchwork_shared.logs import Batch


class MemoryLog:
    partitions = 1
    sweep_interval_s = 0.0

    def __init__(self) -> None:
        self.identity = secrets.token_hex(16)
        self._records: list[bytes] = []
        self._appended = asyncio.Event()

    async def append(self, partition: int, records: Sequence[bytes]) -> int:
        self._records += records
        self._appended.set()
        self._appended.clear()
        return len(self._records)

    async def ends(self) -> dict[int, int]:
        return {0: len(self._records)}

    async def read(self, after: Mapping[int, int]) -> AsyncGenerator[Batch]:
        position = after[0]
        while True:
            while len(self._records) <= position:
                await self._appended.wait()
            start, position = position, len(self._records)
            yield Batch(
                0, start, position, [each for each in enumerate(self._records[start:], start + 1) if each[1]]
            )

    async def remove(self, partition: int, is_doomed: Callable[[bytes], bool]) -> None:
        self._records = [b"" if record and is_doomed(record) else record for record in self._records]
