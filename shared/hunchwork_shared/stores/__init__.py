"""Where snapshots are kept. A store is only a cache: emptied, it fills again from the log."""

from collections.abc import Sequence
from typing import Protocol

# Later than any event, and still exact in Redis's scripts.
LAST_POSITION = 2**53


class Store(Protocol):
    """Every method raises Unavailable when the store is."""

    async def put(self, key: str, position: int, snapshot: bytes) -> None:
        """Keep the snapshot, unless the one already there reflects a later position."""

    async def positions(self, keys: Sequence[str]) -> list[int]:
        """The position of each snapshot, or 0 where there is none."""

    async def get(self, key: str) -> bytes | None: ...


def snapshot_key(study_id: str, service: str) -> str:
    return f"{study_id}/{service}"
