"""A process's own copy of the studies, kept up to date from the log, and its way to write to them."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from functools import partial

from hunchwork_shared.batching import Batcher
from hunchwork_shared.codec import decode, encode
from hunchwork_shared.errors import Conflict, HunchworkError, Unavailable
from hunchwork_shared.events import Event
from hunchwork_shared.fold import Studies
from hunchwork_shared.logs import Batch, Log, partition_of

RETRY_S = 1.0
# Well within SQLite's limit on the parameters of one statement.
RECORDS_PER_APPEND = 5_000

logger = logging.getLogger(__name__)


class Replica:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.studies = Studies()
        self.reached = dict.fromkeys(range(log.partitions), 0)
        # Set, and cleared at once, after each batch.
        self.advanced = asyncio.Event()
        self._appends = {partition: Batcher(partial(self._append, partition)) for partition in self.reached}
        self._syncs = {partition: Batcher(partial(self._reach_end, partition)) for partition in self.reached}

    def fold(self, batch: Batch) -> None:
        """Fold what is new in the batch. One that would leave a gap is ignored."""
        reached = self.reached[batch.partition]
        if not batch.after <= reached < batch.end:
            return
        studies = self.studies
        undecodable, halted = studies.undecodable, len(studies.halted)
        for position, record in batch.records:
            if position > reached:
                try:
                    studies.fold_record(record, position)
                except Exception:
                    # Every process would meet it again at each start, and take all the other studies down.
                    if (event := decode(record)) is None:
                        raise
                    logger.exception("Could not fold position %d, of '%s'.", position, event.study)
                    studies.halt(event)
        if studies.undecodable > undecodable:
            logger.warning("Skipped records that are not events: %d so far.", studies.undecodable)
        if len(studies.halted) > halted:
            logger.error(
                "Halted by an event that is too new or could not be folded: %s.", ", ".join(studies.halted)
            )
        self.reached[batch.partition] = batch.end
        self.advanced.set()
        self.advanced.clear()

    def forget(self, partition: int) -> None:
        for study_id in [each for each in self.studies.running if partition_of(each, self.log) == partition]:
            del self.studies.running[study_id]
        self.reached[partition] = 0

    async def catch_up(self, partitions: Iterable[int] | None = None) -> None:
        """Read the log up to its present end."""
        ends = await self.log.ends()
        wanted = self.reached if partitions is None else partitions
        while behind := {each: self.reached[each] for each in wanted if self.reached[each] < ends[each]}:
            async with aclosing(self.log.read(behind)) as batches:
                async for batch in batches:
                    self.fold(batch)
                    if batch.end >= ends[batch.partition]:
                        behind.pop(batch.partition, None)
                    if not behind:
                        break

    async def follow(self) -> None:
        """Fold new records for ever. `sync` and `record` wait for this, or for another feed of batches."""
        while True:
            try:
                async with aclosing(self.log.read(dict(self.reached))) as batches:
                    async for batch in batches:
                        self.fold(batch)
            except Unavailable as error:
                logger.warning("%s", error)
                await asyncio.sleep(RETRY_S)

    async def sync(self, study_id: str) -> None:
        """Wait until every event of the study that any process has acknowledged is folded here."""
        await self._syncs[partition_of(study_id, self.log)].submit()

    async def record(self, *events: Event) -> None:
        """Make events of one study count, or raise the reason why one does not. A repeat does nothing."""
        admits = self.studies.admits
        try:
            new = list(filter(admits, events))
        except HunchworkError:
            # The refusal may only mean that this copy is behind another gateway's.
            await self.sync(events[0].study)
            new = list(filter(admits, events))
        if new:
            await self.append(new)
            # Each is now a repeat, unless another writer got in first: then the fold raises the reason.
            if any(map(admits, new)):
                raise Conflict("The study changed at the same moment. Try again.")

    async def append(self, events: Sequence[Event]) -> None:
        """Store events of one study durably and wait until they are folded, whether they count or not."""
        for start in range(0, len(events), RECORDS_PER_APPEND):
            batcher = self._appends[partition_of(events[start].study, self.log)]
            await batcher.submit([encode(event) for event in events[start : start + RECORDS_PER_APPEND]])

    async def _append(self, partition: int, records: list[bytes]) -> None:
        for start in range(0, len(records), RECORDS_PER_APPEND):
            position = await self.log.append(partition, records[start : start + RECORDS_PER_APPEND])
        await self._reach(partition, position)

    async def _reach_end(self, partition: int, _: list[bytes]) -> None:
        await self._reach(partition, (await self.log.ends())[partition])

    async def _reach(self, partition: int, position: int) -> None:
        while self.reached[partition] < position:
            await self.advanced.wait()
