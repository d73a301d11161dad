"""A log as it stood at one moment, to be read from its start as often as needed and never written."""

import codecs
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from pathlib import Path

from hunchwork_shared.errors import Invalid
from hunchwork_shared.logs import Log

BATCH_BYTES = 2**18

# Each with its position.
Records = Sequence[tuple[int, bytes]]


class LogReader(ABC):
    name: str

    @abstractmethod
    def read(self, study_id: str | None) -> Iterator[Records]:
        """Every record of this study in order, perhaps among those of others. None asks for all."""

    def skim(self, study_id: str | None, *marks: bytes) -> Iterator[tuple[int, bytes]]:
        """Those records that hold one of the marks. Searching bytes is far quicker than decoding them.

        A mark may hold a range such as `[2-9]`, which a regular expression and a glob read alike.
        """
        searches = [re.compile(mark).search for mark in marks]
        for records in self.read(study_id):
            together = b"".join([record for _, record in records])
            if present := [finds for finds in searches if finds(together)]:
                yield from sorted({each for finds in present for each in records if finds(each[1])})


class FileReader(LogReader):
    """JSON Lines. A record's position is its line."""

    def __init__(self, path: Path) -> None:
        self.name, self._path = str(path), path

    def read(self, study_id: str | None) -> Iterator[Records]:
        try:
            with self._path.open("rb") as file:
                next_line = 1
                while lines := file.readlines(BATCH_BYTES):
                    lines[0] = lines[0].removeprefix(codecs.BOM_UTF8)
                    yield list(enumerate(lines, next_line))
                    next_line += len(lines)
        except OSError as error:
            raise Invalid(f"Cannot read {self.name}: {error.strerror}.") from None


async def records_up_to(log: Log, partition: int, end: int) -> AsyncGenerator[Records]:
    if not end:
        return
    async with aclosing(log.read({partition: 0})) as batches:
        async for batch in batches:
            yield batch.records_up_to(end)
            if batch.end >= end:
                return
