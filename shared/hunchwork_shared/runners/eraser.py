"""Removes the bytes of erased participants and deleted studies, after the fold has forgotten them.

It sweeps until a sweep finds nothing, and only then records that an erasure is complete. So a crash, a
write that landed late, or a broker that is slow to compact all lead to the same thing: another sweep.
"""

import asyncio
import logging
from collections import defaultdict
from functools import partial

import msgspec

from hunchwork_shared.authors import Author, now_ms
from hunchwork_shared.errors import HunchworkError
from hunchwork_shared.events import ErasureCompleted
from hunchwork_shared.logs import partition_of
from hunchwork_shared.replica import Replica
from hunchwork_shared.snapshots import SNAPSHOTS
from hunchwork_shared.stores import LAST_POSITION, Store, snapshot_key

LOOK_EVERY_S = 1.0
_OUTLIVE_A_STUDY = ("study_deleted", "erasure_completed")

# A study's id, with a participant's id or with None for the whole study.
Erasure = tuple[str, str | None]
logger = logging.getLogger(__name__)


class _Signature(msgspec.Struct, gc=False):
    type: str
    study: str
    actor: str


_signature_of = msgspec.json.Decoder(_Signature).decode


async def keep_erasing(replica: Replica, store: Store) -> None:
    while True:
        await asyncio.sleep(LOOK_EVERY_S)
        try:
            if await sweep(replica, store):
                await asyncio.sleep(replica.log.sweep_interval_s)
        except HunchworkError as error:
            logger.warning("An erasure is not complete yet: %s", error)


async def sweep(replica: Replica, store: Store) -> bool:
    """Say whether any bytes were still there."""
    found_any = False
    for partition, erasures in _unfinished(replica).items():
        found: set[Erasure] = set()
        await replica.log.remove(partition, partial(_is_doomed, erasures, found))
        found_any = found_any or bool(found)
        for study_id, participant in erasures - found:
            if participant is None:
                # Blanked, not deleted: a worker that has not heard yet would publish a missing one again.
                for kind in SNAPSHOTS:
                    await store.put(snapshot_key(study_id, kind.service), LAST_POSITION, b"")
            envelope = Author(study_id, "eraser", now_ms()).envelope(f"erased:{participant or 'study'}")
            await replica.record(ErasureCompleted(**envelope, participant=participant))
    return found_any


def _unfinished(replica: Replica) -> dict[int, set[Erasure]]:
    studies = replica.studies
    erasures: list[Erasure] = [
        (study_id, None) for study_id, is_done in studies.deleted.items() if not is_done
    ]
    for study in studies.running.values():
        erasures += [(study.id, participant) for participant, is_done in study.erased.items() if not is_done]
    by_partition = defaultdict(set)
    for erasure in erasures:
        by_partition[partition_of(erasure[0], replica.log)].add(erasure)
    return by_partition


def _is_doomed(erasures: set[Erasure], found: set[Erasure], record: bytes) -> bool:
    try:
        signature = _signature_of(record)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return False
    if (signature.study, None) in erasures and signature.type not in _OUTLIVE_A_STUDY:
        found.add((signature.study, None))
    elif (signature.study, signature.actor) in erasures:
        found.add((signature.study, signature.actor))
    else:
        return False
    return True
