"""The largest table that is read. docs/reference.md states each limit."""

from hunchwork_shared.errors import Invalid

FILE_BYTES = 200_000_000
UNPACKED_BYTES = 300_000_000
ROWS = 5_000_000
COLUMNS = 5_000
CELLS = 25_000_000
SET_ASIDE = 200_000


def enforce(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Invalid(f"The table is too large: the limit is {limit:,} {what}.")
