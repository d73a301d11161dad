"""A program that reads a codebook within a cap on memory, and prints its entries or its fault as JSON."""

import sys
from pathlib import Path

import msgspec

from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables import limits
from hunchwork_shared.tables.codebook import read_codebook

MEMORY_BYTES = 256 * 1024 * 1024
ENTRIES_BYTES = 8 * 1024 * 1024


def _entries_or_fault(path: Path) -> bytes:
    try:
        entries = msgspec.json.encode(read_codebook(path))
        limits.enforce(len(entries), ENTRIES_BYTES, "bytes, unpacked")
    except Invalid as error:
        return msgspec.json.encode(str(error))
    return entries


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    sys.stdout.buffer.write(_entries_or_fault(Path(sys.argv[1])))
