"""How long a participant or an owner waits for the workers."""

import asyncio
import random
import statistics
import time

import uvloop

from benchmarks.speed.answering import send_answer
from benchmarks.speed.connection import API, Connection
from benchmarks.speed.studies import token_of
from benchmarks.speed.workbench import await_snapshots

TRIALS = 20
PANEL_S = 120
# A quick reader's time for one task.
PACE_S = (2, 6)


def run_freshness(bench, report):
    with bench.serving("small") as small:
        await_snapshots(small)
        waits = uvloop.run(_waits_for_the_model(small, round(max(2, TRIALS * bench.scale))))
    figures = [f"{statistics.median(waits):.2f} s", f"{max(waits):.2f} s"]
    report.table("Freshness", ["", "Median", "Longest"], [["From an answer to the owner's model", *figures]])
    report.at_most("From an answer to the owner's model, at worst", max(waits), 2, "{:.1f} s")


async def _waits_for_the_model(small, trials):
    """Another answer comes just before each, so that it often has to wait out a cycle."""
    rng, waits = random.Random(0), []
    person, owner = await Connection.open(small.port), await Connection.open(small.port)
    owner.sign_in(small.owner.token)

    async def modelled():
        return sum(each["answers"] for each in (await owner.call("GET", f"{API}/owner/model"))["questions"])

    for trial in range(trials):
        person.sign_in(token_of(trial))
        goal, task = await modelled() + 2, (await person.call("GET", f"{API}/me/next"))["task"]
        task = (await send_answer(person, task, rng))["next"]
        await asyncio.sleep(rng.uniform(0, 0.5))
        started_s = time.perf_counter()
        await send_answer(person, task, rng)
        while await modelled() < goal:
            assert time.perf_counter() - started_s < 60, "the model never included the answer"
            await asyncio.sleep(0.02)
        waits.append(time.perf_counter() - started_s)
    return waits


def run_panel(bench, report):
    with bench.serving("panel") as panel:
        await_snapshots(panel)
        people, seconds = bench.studies["panel"].people, max(bench.seconds(PANEL_S), PACE_S[1])
        had_next = uvloop.run(_panel_at_work(panel.port, people, seconds))
    figures = [f"{len(had_next):,}", f"{sum(had_next):,}"]
    report.table("Panel", ["", "Answers", "With the next task"], [[f"{people} members", *figures]])
    report.at_least("A panel's next task is in the reply", statistics.mean(had_next), 0.99, "{:.1%}")


async def _panel_at_work(port, people, seconds):
    had_next, end_s = [], time.monotonic() + seconds

    async def call(number, request):
        """The server closes a connection that has been quiet for as long as a person thinks."""
        connection = await Connection.open(port)
        connection.sign_in(token_of(number))
        reply = await request(connection)
        connection.close()
        return reply

    async def member(number):
        rng, task = random.Random(number), None
        while time.monotonic() < end_s:
            task = task or (await call(number, lambda me: me.call("GET", f"{API}/me/next")))["task"]
            await asyncio.sleep(rng.uniform(*PACE_S))
            if task:
                task = (await call(number, lambda me, task=task: send_answer(me, task, rng)))["next"]
                had_next.append(task is not None)

    await asyncio.gather(*map(member, range(people)))
    return had_next
