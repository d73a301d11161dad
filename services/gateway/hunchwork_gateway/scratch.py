"""Temporary folders for copies of the log, which the eraser cannot reach and so must not outlive a gateway.

Each holds a lock that the system releases when its gateway dies, however it dies. The lock is an empty
SQLite file's, because that works alike on every system. It is removed after the files, so that a removal
which is cut off can be finished.
"""

import asyncio
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

SWEEP_EVERY_S = 10.0
_PREFIX, _LOCK = "hunchwork-export-", "lock"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / _LOCK).touch()
        with _locked(folder):
            (folder / "files").mkdir()
            try:
                yield folder / "files"
            finally:
                shutil.rmtree(folder / "files", ignore_errors=True)


async def keep_removing_abandoned() -> None:
    while True:
        await asyncio.to_thread(remove_abandoned)
        await asyncio.sleep(SWEEP_EVERY_S)


def remove_abandoned() -> None:
    """Those of any gateway of this user. One without its files may be about to be locked."""
    for files in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/files"):
        with suppress(sqlite3.Error, OSError):
            with _locked(files.parent):
                pass
            shutil.rmtree(files)
            shutil.rmtree(files.parent)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    address = f"{(folder / _LOCK).resolve().as_uri()}?mode=rw"
    with closing(sqlite3.connect(address, timeout=0, uri=True)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield
