"""Looks at a stored log, and at what a survey has released."""

import asyncio

from hunchwork.storage import open_replica
from hunchwork_shared.matrix import Matrix, released_labels, released_selection


def with_replica(storage, work):
    async def opened():
        async with open_replica(storage) as replica:
            return await work(replica)

    return asyncio.run(opened())


def released_matrix(study):
    return Matrix(released_selection(study).cells(study.ledger), released_labels(study))
