"""The time of every page and API call, one request at a time, with start-up and memory.

The three studies are served side by side and take turns, so that a slow moment hits them alike.
"""

import itertools
import random
import re
import statistics
import time
from contextlib import ExitStack, suppress

import uvloop

from benchmarks.speed.answering import CHAT_SCRIPT, join
from benchmarks.speed.connection import API, PAGES, Connection, Refused
from benchmarks.speed.studies import STUDY_ID, participant_of, token_of
from benchmarks.speed.workbench import await_snapshots, memory_mb
from hunchwork import Client
from hunchwork_gateway.app import ROUTES

REPEATS = 31
_PATH_PARTS = {
    "study": STUDY_ID,
    "participant": participant_of(1),
    "question": "q1",
    "name": "q1",
    "section": "ethics",
}
# Signing in, downloads (timed as `export`), and what needs an emailed link, a proposal or a finished panel.
_LEFT_OUT = re.compile(r"login|resume|owner/export|data/download|\.csv|\{purpose\}|\{proposal\}|\}/table")


def run(bench, report):
    with ExitStack() as stack:
        served, rows = {}, []
        for name in bench.studies:
            served[name] = deployment = stack.enter_context(bench.serving(name))
            rows.append(_start(name, deployment, report))
        report.table("Starting", ["", "To the first page", "Then to the first model", "Peak memory"], rows)
        times = uvloop.run(_time_all(served, round(max(3, REPEATS * bench.scale))))
    ratios = {
        name: each["large"] / each["small"]
        for name, each in times.items()
        if each.keys() >= {"small", "large"}
    }
    rows = [
        [
            name,
            *(f"{each[study]:.2f}" if study in each else "" for study in served),
            f"{ratios[name]:.2f}" if name in ratios else "",
        ]
        for name, each in times.items()
    ]
    report.table("Requests, in ms", ["", *served, "Large over small"], rows)
    pages = {name: ratio for name, ratio in ratios.items() if name.startswith("page")}
    worst = max(pages, key=pages.get)
    report.at_most(f"The worst of {len(pages)} pages, large over small ({worst})", pages[worst], 1.5)


def _start(name, deployment, report):
    samples, started_s = [memory_mb(deployment)], time.perf_counter()
    await_snapshots(deployment, lambda: samples.append(memory_mb(deployment)))
    fit_s, peak_mb = time.perf_counter() - started_s, max(*samples, memory_mb(deployment))
    report.at_most(f"From `serve` to the first page: {name}", deployment.start_up_s, 3, "{:.1f} s")
    if limit_mb := {"small": 400, "large": 3_072}.get(name):
        report.at_most(f"Peak memory: {name}", peak_mb, limit_mb, "{:,.0f} MB")
    return [name, f"{deployment.start_up_s:.1f} s", f"{fit_s:.1f} s", f"{peak_mb:,.0f} MB"]


async def _time_all(served, repeats):
    """A request that a study refuses, such as a panel's table in a survey, has no figure there."""
    times = {}
    # Reads first: a write starts a fit.
    for name, request in {**_reads(), **_writes()}.items():
        sessions = {study: await _Session.open(deployment) for study, deployment in served.items()}
        samples = {study: [] for study in served}
        for _, (study, session) in itertools.product(range(repeats), sessions.items()):
            with suppress(Refused):
                started_s = time.perf_counter()
                await request(session)
                samples[study].append(1000 * (time.perf_counter() - started_s))
        times[name] = {
            study: statistics.median(each) for study, each in samples.items() if len(each) == repeats
        }
        for session in sessions.values():
            session.close()
    return times


class _Session:
    @classmethod
    async def open(cls, deployment):
        self = cls()
        self.stranger, self.person, self.owner = [await Connection.open(deployment.port) for _ in range(3)]
        self.person.sign_in(token_of(1))
        self.owner.sign_in(deployment.owner.token, "owner")
        self.client = Client(deployment.url, STUDY_ID, token_of(1))
        self.toggles = itertools.cycle((True, False))
        return self

    def close(self):
        for each in (self.stranger, self.person, self.owner, self.client):
            each.close()


def _reads():
    paths = [route.path for route in ROUTES if "GET" in route.methods and not _LEFT_OUT.search(route.path)]
    reads = {"page: joining": lambda session: session.stranger.browse(PAGES)}
    for template in sorted(paths):
        path, who = template.format(**_PATH_PARTS), "owner" if "/owner" in template else "person"
        if path.startswith(API):
            reads[f"API: GET {path.removeprefix(API) or '/'}"] = lambda session, path=path, who=who: getattr(
                session, who
            ).call_undecoded("GET", path)
        elif path.startswith(PAGES):
            name = template.removeprefix("/s/{study}") or "/"
            reads[f"page: {name}"] = lambda session, path=path, who=who: getattr(session, who).browse(path)
    return reads


def _writes():
    rng, numbers = random.Random(0), itertools.count()

    def question():
        return {"text": f"Is proposal number {next(numbers)} true of you?", "type": "yes_no"}

    async def propose(session):
        await join(session.stranger, rng)
        await session.stranger.call("POST", f"{API}/me/proposals", question() | {"answer": 1})

    def say(text):
        return lambda session: session.person.browse(f"{PAGES}/chat", b"text=" + text, CHAT_SCRIPT)

    def exclude(session):
        body = {"participants": [participant_of(2)], "excluded": next(session.toggles)}
        return session.owner.call("POST", f"{API}/owner/exclusions", body)

    async def change_from_python(session):
        session.client.change(next(iter(session.client.me().answers)), 1)

    async def model_from_python(session):
        session.client.model()

    return {
        "Python: `Client.model()`": model_from_python,
        "chat: results": say(b"results"),
        "chat: help": say(b"help"),
        "Python: `Client.me()`, then `change()`": change_from_python,
        "API: joining, and an outcome": lambda session: join(session.stranger, rng),
        "API: the same, and a proposal": propose,
        "API: an invitation": lambda session: session.owner.call(
            "POST", f"{API}/owner/invitations", {"count": 1}
        ),
        "API: adding a question": lambda session: session.owner.call(
            "POST", f"{API}/owner/questions", question()
        ),
        "API: an exclusion": exclude,
    }
