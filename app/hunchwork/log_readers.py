"""Opens a data folder, a Kafka topic or an exported log for reading. Nothing is created or changed."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, aclosing, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from anyio.from_thread import BlockingPortal, start_blocking_portal

from hunchwork.settings import DEFAULT_DATA, Location, Storage
from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.history import History, find_history
from hunchwork_shared.history.readers import FileReader, LogReader, Records, records_up_to
from hunchwork_shared.logs import Log, partition_of, sqlite

SKIM_BATCH = 50_000
_SKIM = """
SELECT position, CAST(event AS BLOB) FROM events
WHERE position > ? AND position <= ? AND ({}) ORDER BY position
"""


@contextmanager
def open_history(location: Location) -> Iterator[History]:
    with open_reader(location) as reader:
        yield find_history(reader, location.study)


def open_stored(storage: Storage) -> AbstractContextManager[LogReader]:
    return open_reader(Location(data=storage.data, kafka=storage.kafka, topic=storage.topic))


@contextmanager
def open_reader(location: Location) -> Iterator[LogReader]:
    path = location.source or location.data or DEFAULT_DATA
    if location.kafka and not location.source:
        from hunchwork_shared.logs.kafka import open_kafka_log

        # An event loop in another thread, since a notebook already runs one in this.
        opening = open_kafka_log(location.kafka, location.topic, create=False)
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(opening) as log:
            yield _KafkaReader(f"The Kafka topic '{location.topic}'", log, portal.call(log.ends), portal)
    elif path.is_dir() or path.suffix == ".sqlite":
        with _open_sqlite(path / sqlite.FILE_NAME if path.is_dir() else path) as reader:
            yield reader
    elif path.is_file():
        yield FileReader(path)
    else:
        raise NotFound(f"There is no data folder or exported log at {path}.")


@dataclass
class _KafkaReader(LogReader):
    name: str
    log: Log
    ends: dict[int, int]
    portal: BlockingPortal

    def read(self, study_id: str | None) -> Iterator[Records]:
        for partition in self.ends if study_id is None else [partition_of(study_id, self.log)]:
            reading = aclosing(records_up_to(self.log, partition, self.ends[partition]))
            with self.portal.wrap_async_context_manager(reading) as batches:
                while (records := self.portal.call(anext, batches, None)) is not None:
                    yield records


@dataclass
class _SqliteReader(LogReader):
    name: str
    connection: sqlite3.Connection
    end: int

    def read(self, study_id: str | None) -> Iterator[Records]:
        # A query for each batch: one long transaction would keep a server from emptying its WAL.
        position = 0
        while position < self.end and (batch := sqlite.batch_after(self.connection, position)):
            yield batch.records_up_to(self.end)
            position = batch.end

    def skim(self, study_id: str | None, *marks: bytes) -> Iterator[tuple[int, bytes]]:
        query = _SKIM.format(" OR ".join(["event GLOB ?"] * len(marks)))
        patterns = [f"*{mark.decode()}*" for mark in marks]
        for after in range(0, self.end, SKIM_BATCH):
            yield from self.connection.execute(
                query, (after, min(after + SKIM_BATCH, self.end), *patterns)
            ).fetchall()


@contextmanager
def _open_sqlite(path: Path) -> Iterator[LogReader]:
    if not path.is_file():
        raise NotFound(f"{path.parent} is not a Hunchwork data folder: it has no {path.name}.")
    if Path(f"{path}-wal").exists():
        access = "mode=ro"
    else:
        # A read-only connection would make the WAL's two files, and leave them behind.
        access = "mode=rw" if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK) else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{access}", uri=True)) as connection:
            sqlite.refuse_newer(connection, path)
            yield _SqliteReader(str(path), connection, sqlite.end_of(connection))
    except sqlite3.DatabaseError as error:
        raise Invalid(f"Cannot read the log {path}: {error}.") from None
