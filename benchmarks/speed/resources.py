"""What a deployment takes of the machine while nothing happens, and over a long run."""

import asyncio
import random
import statistics
import time
from dataclasses import replace

import uvloop

from benchmarks.speed.answering import send_answer
from benchmarks.speed.connection import API, PAGES, Connection
from benchmarks.speed.studies import SMALL, build, token_of
from benchmarks.speed.workbench import await_snapshots, cpu_s, memory_mb
from hunchwork.settings import Storage
from tests.end_to_end.deployment import eventually

IDLE_STUDIES, IDLE_S = 100, 30
SOAK_S = 600
# Each visit changes an answer and loads four pages.
VISITS_PER_S = 50


def run_idle(bench, report):
    count = max(2, round(IDLE_STUDIES * bench.scale))
    studies = [replace(SMALL, id=f"idle-{number}") for number in range(count)]
    with bench.deployment() as idle:
        build(Storage(data=idle.folder / "data"), *studies)
        idle.start(studies[0].text)
        for study in studies:
            model = f"{idle.url}/api/v1/studies/{study.id}/model"
            eventually(lambda model=model: idle.http.get(model).json()["examples"])
        time.sleep(bench.seconds(5))
        before_s, seconds = cpu_s(idle), bench.seconds(IDLE_S)
        time.sleep(seconds)
        share = (cpu_s(idle) - before_s) / seconds
        figures = [f"{share:.1%}", f"{memory_mb(idle):,.0f} MB"]
    report.table("Idle", ["", "Of a core", "Memory"], [[f"{count} studies like the small one", *figures]])
    report.at_most(f"{count} idle studies, of a core", share, 0.02, "{:.1%}")


def run_soak(bench, report):
    with bench.serving("small") as small:
        await_snapshots(small)
        visits, samples = uvloop.run(_soak(small, max(10, bench.seconds(SOAK_S))))
    tenths = [samples[len(samples) * n // 10 : len(samples) * (n + 1) // 10] for n in range(10)]
    means = [statistics.mean(each) for each in tenths]
    columns = ["Tenth of the run", *map(str, range(1, 11))]
    report.table(f"Soak: {visits:,} visits", columns, [["MB", *(f"{each:.0f}" for each in means)]])
    report.at_most("Peak memory of the small study in a soak", max(samples), 400, "{:,.0f} MB")
    report.at_most("Its growth from the second tenth to the last", means[-1] / means[1] - 1, 0.05, "{:.1%}")


async def _soak(small, seconds):
    """The same 64 people keep changing their answers, so the study's size stays as it is."""
    rng, samples, started_s = random.Random(0), [], time.monotonic()
    person, owner = await Connection.open(small.port), await Connection.open(small.port)
    owner.sign_in(small.owner.token, "owner")
    for visit in range(visits := round(seconds * VISITS_PER_S)):
        if visit % VISITS_PER_S == 0:
            samples.append(await asyncio.to_thread(memory_mb, small))
            await owner.browse(f"{PAGES}/owner/dashboard")
        person.sign_in(token_of(rng.randrange(SMALL.people)))
        question = rng.choice(list((await person.call("GET", f"{API}/me"))["answers"]))
        await send_answer(person, (await person.call("GET", f"{API}/me/tasks/{question}"))["task"], rng)
        for page in ("", "/answer", "/answers", "/results"):
            await person.browse(PAGES + page)
        await asyncio.sleep(started_s + visit / VISITS_PER_S - time.monotonic())
    return visits, samples
