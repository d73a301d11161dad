"""Builds each study once, and serves fresh copies of it with the commands that users run."""

import shutil
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.speed.studies import LARGE, PANEL, SMALL, build
from hunchwork.settings import Storage
from tests.end_to_end.deployment import Deployment
from tests.infra import running_kafka, running_redis

LONGEST_FIT_S = 900


class Workbench:
    def __init__(self, folder, scale):
        self.folder, self.scale = folder, scale
        self.studies = {
            "small": SMALL,
            "large": replace(LARGE, people=round(LARGE.people * scale)),
            "panel": replace(PANEL, examples=max(50, round(PANEL.examples * scale))),
        }

    def seconds(self, planned):
        return max(1.0, planned * self.scale)

    def data(self, name):
        """The study's data folder, not to be written to."""
        if not (folder := self.folder / name).exists():
            build(Storage(data=folder), self.studies[name])
        return folder

    @contextmanager
    def deployment(self, on_kafka=False):
        """Not started yet, and with no study."""
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=self.folder)))
            servers = [stack.enter_context(each()) for each in (running_kafka, running_redis) if on_kafka]
            yield stack.enter_context(Deployment(folder, *servers))

    @contextmanager
    def serving(self, name, on_kafka=False):
        """It has `start_up_s`: from the command to the first page."""
        study = self.studies[name]
        with self.deployment(on_kafka) as deployment:
            if on_kafka:
                build(Storage(kafka=deployment.settings["KAFKA"], topic=deployment.settings["TOPIC"]), study)
            else:
                shutil.copytree(self.data(name), deployment.folder / "data")
            started_s = time.perf_counter()
            deployment.start(study.text).http.get(f"{deployment.page}/results").raise_for_status()
            deployment.start_up_s = time.perf_counter() - started_s
            yield deployment


def await_snapshots(deployment, meanwhile=lambda: None):
    deadline_s = time.monotonic() + LONGEST_FIT_S
    while not (deployment.model()["examples"] and deployment.owner("GET", "/owner/counts")):
        assert time.monotonic() < deadline_s, "no model was published"
        meanwhile()
        time.sleep(0.2)


@contextmanager
def paused(deployment):
    """So that its fit does not slow another deployment's turn."""
    processes = _processes(deployment)
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            process.resume()


def memory_mb(deployment):
    """Resident, in all its processes together. A library that they share is counted for each."""
    return _total(deployment, lambda process: process.memory_info().rss) / 2**20


def cpu_s(deployment):
    return _total(deployment, lambda process: sum(process.cpu_times()[:2]))


def _total(deployment, measure):
    return sum(map(measure, _processes(deployment)))


def _processes(deployment):
    parents = [psutil.Process(each.pid) for each in deployment.processes.values()]
    return [*parents, *(child for parent in parents for child in parent.children(recursive=True))]
