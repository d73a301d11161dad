"""Temporary folders for copies of the log, which the eraser cannot reach and so must not outlive a gateway.

Each holds a lock that the system releases when its gateway dies, however it dies. It is removed after the
files, so that a removal which is cut off can be finished.
"""

import asyncio
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

SWEEP_EVERY_S = 10.0
_PREFIX, _LOCK = "hunchwork-export-", "lock"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name:
        folder = Path(name)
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
        with suppress(OSError):
            with _locked(files.parent):
                pass
            shutil.rmtree(files)
            shutil.rmtree(files.parent)


def _locked(folder: Path) -> BaseFileLock:
    return FileLock(folder / _LOCK, timeout=0, thread_local=False)
