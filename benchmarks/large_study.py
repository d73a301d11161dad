"""What each service costs on a simulated survey of 100,000 people, 200 questions and 2 million answers.

    python -m benchmarks.large_study [--people 100000]

Memory is read from /proc, so this needs Linux.
"""

import random
import re
import tempfile
import time
from pathlib import Path

import click
import uvloop

from benchmarks.answer_path import answering, measure, run_echo
from hunchwork.settings import Storage
from hunchwork.storage import with_replica
from hunchwork.studies import define_studies
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_moderation.service import MODERATION
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.authors import Author
from hunchwork_shared.study_file import parse_study
from tests.end_to_end.deployment import Deployment

QUESTIONS, ANSWERS_EACH = 200, 20
STUDY = 'id = "bench"\nkind = "survey"\ntitle = "Bench"\n[outcome]\nname = "BMI"\n' + "".join(
    f'[[questions]]\nid = "q{n}"\ntext = "Question {n}"\ntype = "likert"\n' for n in range(QUESTIONS)
)


def events_of(number, rng):
    person = Author("bench", f"p{number:016x}", 1_800_000_000_000 + 1000 * number)
    answers = {question: rng.randint(1, 5) for question in rng.sample(range(QUESTIONS), ANSWERS_EACH)}
    outcome = rng.gauss(26, 4) + sum(value - 3 for question, value in answers.items() if question < 20)
    replies = [person.replies(f"q{question}", 0, float(value)) for question, value in answers.items()]
    return [person.joins("api", 0), person.holds_token(person.actor), person.reports(0, outcome), *replies]


async def fill_and_step(replica, people):
    await define_studies(replica, [parse_study(STUDY)])
    rng = random.Random(0)
    for start in range(0, people, 200):
        await replica.append(
            [event for n in range(start, min(start + 200, people)) for event in events_of(n, rng)]
        )
    for service in (INGEST, MODERATION, SCHEDULER, MODELER):
        started = time.process_time()
        step = service.step(replica.studies.get("bench"), 0)
        print(f"| One step of {service.name} | {time.process_time() - started:.2f} s |", flush=True)
    started = time.process_time()
    step()
    print(f"| The modeler's fits, in their own process | {time.process_time() - started:.0f} s |", flush=True)


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


@click.command()
@click.option("--people", default=100_000)
def main(people):
    print("| | |\n|---|---:|")
    with tempfile.TemporaryDirectory() as name, Deployment(folder := Path(name)) as deployment:
        with_replica(Storage(data=folder / "data"), lambda replica: fill_and_step(replica, people))
        print(f"| The log on disk | {(folder / 'data' / 'log.sqlite').stat().st_size // 2**20} MB |")
        echo, *_ = run_echo(folder, 10)
        started = time.perf_counter()
        deployment.start(STUDY).http.get(deployment.page).raise_for_status()
        print(f"| From `serve` to the first page | {time.perf_counter() - started:.1f} s |")
        rate, p50, p99 = uvloop.run(measure(int(deployment.port), answering, 20))
        print(f"| Answers a second, during a fit | {rate:,.0f} ({rate / echo:.2f} of the echo) |")
        print(f"| Their p50 and p99 | {p50:.0f} and {p99:.0f} ms |")
        pid = deployment.processes["gateway"].pid
        children = [
            int(each)
            for path in Path(f"/proc/{pid}/task").glob("*/children")
            for each in path.read_text().split()
        ]
        print(f"| Peak memory of `serve` | {peak_mb(pid):,} MB |")
        print(f"| Peak memory of the fit by then | {max(map(peak_mb, children)):,} MB |")


if __name__ == "__main__":
    main()
