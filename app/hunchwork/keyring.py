"""A replica that knows only the studies and their credentials, which is all that making a link takes."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from hunchwork.log_readers import open_stored
from hunchwork.settings import Storage
from hunchwork.storage import open_log
from hunchwork_shared.events import FORMAT
from hunchwork_shared.replica import Replica

T = TypeVar("T")

# What defines, deletes, restores or halts a study, and what issues or revokes a credential.
_MARKS = (b"study_de", b"restore_", f'"format":[{FORMAT + 1}-9]'.encode(), b"credential_")


def with_keyring(storage: Storage, study_id: str, work: Callable[[Replica], Awaitable[T]]) -> T:
    """Do one thing to the credentials. The log is skimmed: its answers are neither decoded nor folded."""

    async def opened() -> T:
        async with open_log(storage) as log, asyncio.TaskGroup() as tasks:
            replica = Replica(log)
            replica.reached.update(await log.ends())
            with open_stored(storage) as reader:
                for position, record in reader.skim(study_id, *_MARKS):
                    replica.studies.fold_record(record, position)
            follower = tasks.create_task(replica.follow())
            done = await work(replica)
            follower.cancel()
            return done

    return asyncio.run(opened())
