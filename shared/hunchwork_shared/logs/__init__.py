"""The event log: durable, append-only, and ordered within each partition."""

import zlib
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from typing import NamedTuple, Protocol


class Batch(NamedTuple):
    """Every record of one partition with a position above `after`, up to and including `end`."""

    partition: int
    after: int
    end: int
    records: Sequence[tuple[int, bytes]]

    def records_up_to(self, position: int) -> Sequence[tuple[int, bytes]]:
        return (
            self.records if self.end <= position else [each for each in self.records if each[0] <= position]
        )


class Log(Protocol):
    """Positions rise from 1 and may have gaps. Every method raises Unavailable when the log is."""

    identity: str
    partitions: int
    # How long to wait after `remove`, before calling it again to see whether the bytes have gone.
    sweep_interval_s: float

    async def append(self, partition: int, records: Sequence[bytes]) -> int:
        """Store the records durably and in order; return the position of the last."""

    async def ends(self) -> dict[int, int]:
        """For each partition, a position at or above that of every acknowledged record."""

    def read(self, after: Mapping[int, int]) -> AsyncGenerator[Batch]:
        """The records of these partitions above the given positions, then new ones as they come."""

    async def remove(self, partition: int, is_doomed: Callable[[bytes], bool]) -> None:
        """Offer each stored record to `is_doomed`, and set about destroying the bytes of those it picks."""


def partition_of(study_id: str, log: Log) -> int:
    return zlib.crc32(study_id.encode()) % log.partitions
