"""What each service costs on the large study, in processor time and memory. Sizing rests on these."""

import multiprocessing
import pickle
import re
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from benchmarks.speed.studies import STUDY_ID
from hunchwork.settings import Storage
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_moderation.service import MODERATION
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.codec import encode
from hunchwork_shared.service import Owed
from tests.studies.looking import with_replica


def run(bench, report):
    data = bench.data("large")
    events, replay_s, state_mb, steps = _in_a_new_process(_replay_and_step, data)
    report.table(
        f"The large study's {events:,} events",
        ["", ""],
        [
            ["The log on disk", f"{(data / 'log.sqlite').stat().st_size / 2**20:,.0f} MB"],
            ["Replaying it", f"{replay_s:.1f} s"],
            ["Its state in memory", f"{state_mb:,.0f} MB"],
        ],
    )
    rows = []
    for name, step_s, pickled in steps:
        job_s, job_mb, snapshot_bytes = _in_a_new_process(_do_job, pickled)
        job = [f"{job_s:.1f} s", f"{job_mb:,.0f} MB"] if job_s else ["", ""]
        rows.append([name, f"{step_s * 1000:,.0f} ms", *job, f"{snapshot_bytes / 1024:,.0f} KB"])
    report.table("Its services", ["", "A step", "Its job", "The job's memory", "The snapshot"], rows)


def _in_a_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _replay_and_step(data):
    started_s, before = time.process_time(), psutil.Process().memory_info().rss

    async def measure(replica):
        replay_s, state_mb = (
            time.process_time() - started_s,
            (psutil.Process().memory_info().rss - before) / 2**20,
        )
        steps = [
            _step(each, replica.studies.get(STUDY_ID)) for each in (INGEST, MODERATION, SCHEDULER, MODELER)
        ]
        return replica.reached[0], replay_s, state_mb, steps

    return with_replica(Storage(data=data), measure)


def _step(service, study):
    """The best of three, with the pickling, which also holds the interpreter's lock."""

    def pickled():
        return pickle.dumps(service.step(study, 0))

    return service.name, min(timeit.repeat(pickled, timer=time.process_time, repeat=3, number=1)), pickled()


def _do_job(pickled):
    step, started_s = pickle.loads(pickled), time.process_time()
    owed, job_s = (step, None) if isinstance(step, Owed) else (step(), time.process_time() - started_s)
    peak_kb = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]
    return job_s, int(peak_kb) / 1024, len(encode(owed.snapshot))
