"""The embedded log: one SQLite file, which several processes may share."""

import asyncio
import sqlite3
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path

from hunchwork_shared.errors import Invalid, Unavailable
from hunchwork_shared.logs import Batch
from hunchwork_shared.waiting import wait_at_most

FILE_NAME = "log.sqlite"
SCHEMA_VERSION = 1
READ_BATCH = 2_000
# How soon a reader notices what another process appended.
POLL_S = 0.1

# AUTOINCREMENT, so that no position is used again after a record is erased.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS events (position INTEGER PRIMARY KEY AUTOINCREMENT, event TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS log (identity TEXT NOT NULL);
INSERT INTO log SELECT lower(hex(randomblob(16))) WHERE NOT EXISTS (SELECT * FROM log);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class SqliteLog:
    partitions = 1

    def __init__(self, writer: sqlite3.Connection, reader: sqlite3.Connection, thread: ThreadPoolExecutor):
        self._writer, self._reader, self._thread = writer, reader, thread
        self._appended = asyncio.Event()
        self.identity: str = reader.execute("SELECT identity FROM log").fetchone()[0]

    async def append(self, partition: int, records: Sequence[bytes]) -> int:
        with _reporting_faults():
            position = await asyncio.wrap_future(self._thread.submit(self._insert, records))
        self._appended.set()
        self._appended = asyncio.Event()
        return position

    def _insert(self, records: Sequence[bytes]) -> int:
        # One statement is one transaction, one fsync, and one wait for the interpreter's lock.
        values = ",".join(["(CAST(? AS TEXT))"] * len(records))
        return self._writer.execute(f"INSERT INTO events (event) VALUES {values}", records).lastrowid or 0

    async def ends(self) -> dict[int, int]:
        with _reporting_faults():
            return {0: self._reader.execute("SELECT max(position) FROM events").fetchone()[0] or 0}

    async def read(self, after: Mapping[int, int]) -> AsyncGenerator[Batch]:
        position = after[0]
        while True:
            appended = self._appended
            with _reporting_faults():
                records = self._reader.execute(
                    "SELECT position, CAST(event AS BLOB) FROM events WHERE position > ? ORDER BY 1 LIMIT ?",
                    (position, READ_BATCH),
                ).fetchall()
            if records:
                yield Batch(0, position, records[-1][0], records)
                position = records[-1][0]
            if len(records) == READ_BATCH:
                await asyncio.sleep(0)
                continue
            await wait_at_most(POLL_S, appended)


@asynccontextmanager
async def open_sqlite_log(folder: Path) -> AsyncIterator[SqliteLog]:
    path = folder / FILE_NAME
    try:
        writer = _open_writer(path)
    except (OSError, sqlite3.Error) as error:
        raise Invalid(f"Cannot open the log {path}: {error}.") from None
    with closing(writer), closing(sqlite3.connect(path)) as reader, ThreadPoolExecutor(1) as thread:
        yield SqliteLog(writer, reader, thread)


def _open_writer(path: Path) -> sqlite3.Connection:
    if not path.exists():
        # SQLite would make it readable by every user of the machine.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(0o600)
    writer = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    if writer.execute("PRAGMA user_version").fetchone()[0] > SCHEMA_VERSION:
        writer.close()
        raise Invalid(f"{path} was written by a newer Hunchwork. Upgrade to open it.")
    # `fullfsync` is for macOS, where a plain fsync stops at the drive's cache.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
        writer.execute(f"PRAGMA {pragma}")
    writer.executescript(_SCHEMA)
    return writer


@contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise Unavailable(f"The log cannot be used: {error}.") from error
