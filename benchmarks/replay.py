"""Replay beside merely reading and decoding the same events, in CPU time.

python benchmarks/replay.py [--events N] [--kafka HOST:PORT]   rates from a file, SQLite and Kafka
python benchmarks/replay.py --scale [--events N]               time and memory at N/10 and N, from a file
"""

import argparse
import asyncio
import random
import resource
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from hunchwork.log_readers import open_history, open_reader
from hunchwork.settings import Location, Storage
from hunchwork.storage import open_log
from hunchwork_shared.authors import Author, digest
from hunchwork_shared.codec import decode, encode
from hunchwork_shared.events import OWNER, Event
from hunchwork_shared.logs import partition_of
from hunchwork_shared.matrix import current_matrix
from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.questions import Question
from hunchwork_shared.replica import RECORDS_PER_APPEND
from hunchwork_shared.rules import Rules

STUDY = "simulated"
QUESTIONS, REPLIES_EACH, AT_ONCE = 200, 50, 20
ROUNDS = 5


def simulated_survey() -> Iterator[Event]:
    """For ever, twenty people at a time join, report, and take turns to reply. One reply in ten is a skip."""
    rng, start_ms = random.Random(0), 1_800_000_000_000
    owner = Author(STUDY, OWNER, start_ms)
    yield owner.defines_study(0, Rules(kind="survey", title="Simulated", outcome=Outcome(name="Outcome")))
    for number in range(QUESTIONS):
        kind = ("number", "yes_no", "likert")[number % 3]
        yield owner.defines_question(0, Question(id=f"q{number}", text=f"{number}?", type=kind), "study_file")
    for wave in count():
        people = [
            Author(STUDY, "p" + digest(f"{wave}.{each}")[:16], start_ms + wave * 1000)
            for each in range(AT_ONCE)
        ]
        for person in people:
            yield person.joins("web", 0, simulated=True)
            yield person.holds_token(person.actor)
            yield person.reports(0, round(rng.gauss(25, 4), 1))
        for turn in zip(*(rng.sample(range(QUESTIONS), REPLIES_EACH) for _ in people), strict=True):
            for person, number in zip(people, turn, strict=True):
                value = (rng.randrange(1000) / 10, rng.randint(0, 1), rng.randint(1, 5))[number % 3]
                yield person.replies(f"q{number}", 0, None if rng.random() < 0.1 else float(value))


def write_file(path: Path, events: int) -> Location:
    with path.open("wb") as file:
        file.writelines(encode(event) + b"\n" for event in islice(simulated_survey(), events))
    return Location(path, STUDY)


async def write_log(storage: Storage, events: int) -> Location:
    records = map(encode, islice(simulated_survey(), events))
    async with open_log(storage) as log:
        while chunk := list(islice(records, RECORDS_PER_APPEND)):
            await log.append(partition_of(STUDY, log), chunk)
    return Location(None, STUDY, storage.data, storage.kafka, storage.topic)


def read_and_decode(location: Location) -> None:
    with open_reader(location) as reader:
        for records in reader.read(STUDY):
            for _, record in records:
                decode(record)


def replay(location: Location) -> None:
    """Up to the matrix. The time of a fit is in cycle_time.py."""
    with open_history(location) as history:
        current_matrix(history.fold())


def cpu_seconds(work: Callable[[Location], None], location: Location) -> float:
    started = time.process_time()
    work(location)
    return time.process_time() - started


def compare_rates(folder: Path, events: int, kafka: str | None) -> None:
    locations = {
        "file": write_file(folder / "log.jsonl", events),
        "SQLite": asyncio.run(write_log(Storage(data=folder), events)),
    }
    if kafka:
        storage = Storage(kafka=kafka, topic=f"benchmark-{secrets.token_hex(4)}")
        locations["Kafka"] = asyncio.run(write_log(storage, events))
    for name, location in locations.items():
        rounds = [
            (cpu_seconds(read_and_decode, location), cpu_seconds(replay, location)) for _ in range(ROUNDS)
        ]
        reading, replaying = map(min, zip(*rounds, strict=True))
        print(
            f"{name:7} read and decoded {events / reading:9,.0f}/s   replayed {events / replaying:8,.0f}/s   "
            f"ratio {reading / replaying:.2f}"
        )


def compare_sizes(folder: Path, events: int) -> None:
    for size in (events // 10, events):
        seconds = cpu_seconds(replay, write_file(folder / "log.jsonl", size))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(f"{size:12,} events in {seconds:6.2f} s, at a peak of {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--events", type=int, default=500_000)
    parser.add_argument("--kafka", metavar="HOST:PORT")
    parser.add_argument("--scale", action="store_true")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if given.scale:
            compare_sizes(Path(scratch), given.events)
        else:
            compare_rates(Path(scratch), given.events, given.kafka)
