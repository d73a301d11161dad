"""Drives 64 clients, flat out or at a set rate."""

import asyncio
import gc
import itertools
import random
import statistics
import time
from typing import NamedTuple

import uvloop

from benchmarks.speed.connection import Connection

CLIENTS = 64
WARM_UP_S = 1


class Speed(NamedTuple):
    rate: float
    p50_ms: float
    p99_ms: float


def drive(port, client, seconds, rate=None):
    """At a set rate, answers fall due at random. One that waits for a free client is timed from then."""
    gc.freeze()  # or a collection in this process would pass for a pause of the server
    return uvloop.run(_drive(port, client, seconds, rate))


async def _drive(port, client, seconds, rate):
    connections, latencies = [await Connection.open(port) for _ in range(CLIENTS)], []
    gaps = map(random.Random(0).expovariate, itertools.repeat(rate))
    schedule = itertools.accumulate(gaps, initial=time.perf_counter()) if rate else None

    async def timed(answer, *arguments):
        started_s = next(schedule) if schedule else time.perf_counter()
        if (early_s := started_s - time.perf_counter()) > 0:
            await asyncio.sleep(early_s)
            started_s = time.perf_counter()
        reply = await answer(*arguments)
        latencies.append(time.perf_counter() - started_s)
        return reply

    async with asyncio.TaskGroup() as tasks:
        running = [
            tasks.create_task(client(each, random.Random(seed), timed))
            for seed, each in enumerate(connections)
        ]
        await asyncio.sleep(WARM_UP_S)
        latencies.clear()
        await asyncio.sleep(seconds)
        for task, connection in zip(running, connections, strict=True):
            task.cancel()
            connection.close()
    percentiles = statistics.quantiles(latencies, n=100)
    return Speed(len(latencies) / seconds, percentiles[49] * 1000, percentiles[98] * 1000)
