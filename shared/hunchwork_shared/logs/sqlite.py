"""The embedded log: one SQLite file, which several processes may share."""

import asyncio
import sqlite3
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import TypeVar

from hunchwork_shared.errors import Invalid, Unavailable
from hunchwork_shared.logs import Batch
from hunchwork_shared.waiting import wait_at_most

FILE_NAME = "log.sqlite"
SCHEMA_VERSION = 1
READ_BATCH = 2_000
# How soon a reader notices what another process appended.
POLL_S = 0.1
BUSY_TIMEOUT_S = 5

T = TypeVar("T")

# An event is text. An erased one is a blob of zeros.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS events (position INTEGER PRIMARY KEY, event TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS log (identity TEXT NOT NULL);
INSERT INTO log SELECT lower(hex(randomblob(16))) WHERE NOT EXISTS (SELECT * FROM log);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
_READ = """
SELECT position, CASE typeof(event) WHEN 'text' THEN CAST(event AS BLOB) END
FROM events WHERE position > ? ORDER BY position LIMIT ?
"""


class SqliteLog:
    partitions = 1
    sweep_interval_s = 5.0

    def __init__(self, writer: sqlite3.Connection, reader: sqlite3.Connection, thread: ThreadPoolExecutor):
        self._writer, self._reader, self._thread = writer, reader, thread
        self._appended = asyncio.Event()
        self.identity: str = reader.execute("SELECT identity FROM log").fetchone()[0]

    async def append(self, partition: int, records: Sequence[bytes]) -> int:
        position = await self._in_writer_thread(self._insert, records)
        self._appended.set()
        self._appended = asyncio.Event()
        return position

    def _insert(self, records: Sequence[bytes]) -> int:
        # One statement is one transaction, one fsync, and one wait for the interpreter's lock.
        values = ",".join(["(CAST(? AS TEXT))"] * len(records))
        return self._writer.execute(f"INSERT INTO events (event) VALUES {values}", records).lastrowid or 0

    async def ends(self) -> dict[int, int]:
        with _reporting_faults():
            return {0: end_of(self._reader)}

    async def read(self, after: Mapping[int, int]) -> AsyncGenerator[Batch]:
        position = after[0]
        while True:
            appended = self._appended
            batch = self._batch_after(position)
            if batch:
                position = batch.end
                yield batch
                await asyncio.sleep(0)
            else:
                await wait_at_most(POLL_S, appended)

    def _batch_after(self, position: int) -> Batch | None:
        with _reporting_faults():
            return batch_after(self._reader, position)

    async def remove(self, partition: int, is_doomed: Callable[[bytes], bool]) -> None:
        position, end = 0, (await self.ends())[0]
        while position < end and (batch := self._batch_after(position)):
            if doomed := [place for place, record in batch.records if is_doomed(record)]:
                await self._in_writer_thread(self._overwrite, doomed)
            position = batch.end
            await asyncio.sleep(0)
        await self._in_writer_thread(self._empty_wal)

    def _overwrite(self, positions: list[int]) -> None:
        # In place. Deleting rows moves their neighbours between pages, and leaves stray copies behind
        # that `secure_delete` does not clear.
        zeros = "zeroblob(length(CAST(event AS BLOB)))"
        self._writer.execute(
            f"UPDATE events SET event = {zeros} WHERE position IN ({','.join('?' * len(positions))})",
            positions,
        )

    def _empty_wal(self) -> None:
        # Answers queue behind this, so it does not wait long for another process's reader.
        self._writer.execute("PRAGMA busy_timeout = 200")
        try:
            is_blocked = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            self._writer.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_S * 1000}")
        if is_blocked:
            raise Unavailable("Another process is reading the log.")

    async def _in_writer_thread(self, work: Callable[..., T], *arguments: object) -> T:
        with _reporting_faults():
            return await asyncio.wrap_future(self._thread.submit(work, *arguments))


def end_of(reader: sqlite3.Connection) -> int:
    return reader.execute("SELECT max(position) FROM events").fetchone()[0] or 0


def batch_after(reader: sqlite3.Connection, position: int) -> Batch | None:
    rows = reader.execute(_READ, (position, READ_BATCH)).fetchall()
    return Batch(0, position, rows[-1][0], [row for row in rows if row[1] is not None]) if rows else None


def refuse_newer(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA user_version").fetchone()[0] > SCHEMA_VERSION:
        connection.close()
        raise Invalid(f"{path} was written by a newer Hunchwork. Upgrade to open it.")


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
    writer = sqlite3.connect(path, BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False)
    refuse_newer(writer, path)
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
