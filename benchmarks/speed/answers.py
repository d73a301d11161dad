"""Answers a second beside a bare FastAPI route.

An answer is authenticated, durably appended, and replied to with the next task and a prediction, while all
five services run and the model refits. Joining and giving an outcome take time too, but are not counted.
"""

import statistics
import sys
from collections import defaultdict
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import httpx

from benchmarks.speed.answering import by_api, by_chat, by_page, to_the_echo
from benchmarks.speed.load import drive
from benchmarks.speed.workbench import await_snapshots, paused
from tests.end_to_end.deployment import eventually
from tests.infra.ports import free_port

ROUNDS, SECONDS = 5, 4
INTERFACES = {"API": by_api, "page": by_page, "chat": by_chat}


def run(bench, report):
    """A shared machine's speed drifts, so the echo is timed just before each turn."""
    turns, seconds = defaultdict(list), bench.seconds(SECONDS)
    with _echo(bench) as echo, bench.serving("large") as large:
        await_snapshots(large)

        def take_turn(name, deployment, client, half_too=False):
            with paused(large), paused(deployment):
                beside = drive(echo, to_the_echo, seconds / 2)
            with nullcontext() if deployment is large else paused(large):
                turns["echo"].append((beside, beside))
                turns[name].append((full := drive(deployment.port, client, seconds), beside))
                if half_too:
                    half = drive(deployment.port, client, 2 * seconds, full.rate / 2)
                    turns[f"{name}, at half that rate"].append((half, beside))

        for _ in range(round(max(1, ROUNDS * bench.scale))):
            with paused(large):
                beside = drive(echo, to_the_echo, seconds / 2)
                half = drive(echo, to_the_echo, seconds, beside.rate / 2)
                turns["echo, at half its rate"].append((half, beside))
            for interface, client in INTERFACES.items():
                with _small(bench, large) as small:
                    take_turn(f"small, {interface}", small, client, half_too=client is by_api)
                take_turn(f"large, {interface}", large, client, half_too=client is by_api)
            with _small(bench, large, on_kafka=True) as small:
                take_turn("small, API, on Kafka", small, by_api)
    _report(turns, report)


@contextmanager
def _echo(bench):
    port = free_port()

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/echo", trust_env=False)

    with bench.deployment() as deployment:
        options = ("--app-dir", Path(__file__).parent, "--port", str(port), "--no-access-log")
        deployment.spawn("echo", sys.executable, "-m", "uvicorn", "echo:app", *options)
        eventually(is_up)
        yield port


@contextmanager
def _small(bench, large, on_kafka=False):
    """A fresh copy for each turn, since the load adds people to it."""
    with bench.serving("small", on_kafka) as small:
        with paused(large):
            await_snapshots(small)
        before = small.model()["examples"]
        yield small
        with paused(large):
            eventually(lambda: small.model()["examples"] > before)  # so the load did start a refit


def _report(turns, report):
    rows, shares, tails = [], {}, {}
    for name, pairs in turns.items():
        rate, p50, p99 = map(statistics.median, zip(*(speed for speed, _ in pairs), strict=True))
        each = [speed.rate / beside.rate for speed, beside in pairs]
        shares[name] = statistics.median(each)
        tails[name] = statistics.median(speed.p99_ms / speed.p50_ms for speed, _ in pairs)
        share = f"{shares[name]:.2f} ({min(each):.2f}–{max(each):.2f})"
        rows.append([name, f"{rate:,.0f}", share, f"{p50:.1f}", f"{p99:.1f}", f"{tails[name]:.1f}"])
    report.table(
        "Answers", ["", "A second", "Of the echo (range)", "p50, ms", "p99, ms", "p99 over p50"], rows
    )
    report.at_least("Answers a second, embedded, of the echo", shares["small, API"], 0.3)
    report.at_least("The same on Kafka and Redis", shares["small, API, on Kafka"], 0.12)
    report.at_least("The same through the page", shares["small, page"], 0.15)
    for study in ("small", "large"):
        tail = tails[f"{study}, API, at half that rate"]
        report.at_most(f"p99 over p50 at half load, during a refit: {study}", tail, 5, "{:.1f}")
    for interface in INTERFACES:
        slowdown = shares[f"small, {interface}"] / shares[f"large, {interface}"]
        report.at_most(f"An answer's time, large over small: {interface}", slowdown, 1.5)
