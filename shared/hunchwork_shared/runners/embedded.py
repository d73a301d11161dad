"""Runs workers beside the gateway, on its copy of the studies: each event is folded once."""

import asyncio
from collections.abc import Sequence

from hunchwork_shared.replica import Replica
from hunchwork_shared.runners.worker import Worker
from hunchwork_shared.service import Service
from hunchwork_shared.stores import Store


async def run_embedded(services: Sequence[Service], replica: Replica, store: Store) -> None:
    async with asyncio.TaskGroup() as tasks:
        for service in services:
            tasks.create_task(Worker(service, replica, store).run())
