"""The log and the store as one process sees them: late, twice, in part or not at all."""

import asyncio
from collections import Counter
from contextlib import aclosing
from functools import partial

from hunchwork_shared.errors import Unavailable
from hunchwork_shared.logs.memory import MemoryLog
from hunchwork_shared.stores.memory import MemoryStore
from tests.simulated_faults.clock import now_s

# Well past the time for which a writer waits.
LONGEST_DELAY_S = 15


class Network:
    def __init__(self, rng, tasks):
        self.rng, self.tasks = rng, tasks
        self.log, self.store = MemoryLog(), MemoryStore()
        self.fault_rate, self.faults = 0.0, Counter()

    def strikes(self, fault):
        if struck := self.rng.random() < self.fault_rate:
            self.faults[fault] += 1
        return struck

    def delay_s(self):
        return self.rng.uniform(0, LONGEST_DELAY_S if self.strikes("delay") else 0.05)

    def deliver(self, write, delay_s):
        """Once sent, a write lands whatever becomes of its sender."""

        async def travel():
            await asyncio.sleep(delay_s)
            return await write()

        return asyncio.shield(self.tasks.create_task(travel()))

    async def put(self, key, position, snapshot):
        before = await self.store.positions([key])
        await self.store.put(key, position, snapshot)
        assert await self.store.positions([key]) >= before, f"a stale snapshot overwrote {key}"


class Link:
    """One process's connection. It is both its `Log` and its `Store`."""

    partitions = 1

    def __init__(self, network):
        self._network, self.paused_until_s = network, 0.0

    async def _reach(self):
        await asyncio.sleep(max(0, self.paused_until_s - now_s()))
        if self._network.strikes("refusal"):
            raise Unavailable("Refused.")

    async def _ask(self, question):
        await self._reach()
        answer = await question()
        await asyncio.sleep(self._network.delay_s())
        return answer

    async def _write(self, write):
        network = self._network
        await self._reach()
        if network.strikes("repeat"):
            network.deliver(write, network.rng.uniform(0, LONGEST_DELAY_S))
        reply = await network.deliver(write, network.delay_s())
        if network.strikes("lost acknowledgement"):
            raise Unavailable("The connection broke.")
        return reply

    async def append(self, partition, records):
        network = self._network
        if len(records) > 1 and network.strikes("torn append"):
            await network.log.append(partition, records[: network.rng.randrange(1, len(records))])
            raise Unavailable("The connection broke.")
        return await self._write(partial(network.log.append, partition, records))

    async def ends(self):
        return await self._ask(self._network.log.ends)

    async def read(self, after):
        network = self._network
        start = network.rng.randint(0, after[0]) if network.strikes("reread") else after[0]
        async with aclosing(network.log.read({0: start})) as batches:
            async for batch in batches:
                await asyncio.sleep(network.delay_s() / 4)
                await self._reach()
                yield batch

    async def put(self, key, position, snapshot):
        await self._write(partial(self._network.put, key, position, snapshot))

    async def positions(self, keys):
        return await self._ask(partial(self._network.store.positions, keys))

    async def get(self, key):
        return await self._ask(partial(self._network.store.get, key))
