"""Answers a second beside a bare FastAPI route.

An answer is authenticated, durably appended, and replied to with the next task and a prediction, while all
five services run and the model refits. Joining and giving an outcome take time too, but are not counted.
"""

import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import httpx

from benchmarks.speed.answering import by_api, by_chat, by_page, to_the_echo
from benchmarks.speed.load import Speed, drive
from benchmarks.speed.workbench import await_snapshots, paused
from tests.end_to_end.deployment import eventually
from tests.infra.ports import free_port

ROUNDS, SECONDS = 3, 6
INTERFACES = {"API": by_api, "page": by_page, "chat": by_chat}


def run(bench, report):
    """Every case has a turn in each round, so that a slow minute hits them alike."""
    rounds, seconds = defaultdict(list), bench.seconds(SECONDS)
    with bench.serving("large") as large:
        await_snapshots(large)

        def on_small(client, rate=None, on_kafka=False):
            with paused(large):
                return _on_small(bench, client, 2 * seconds if rate else seconds, rate, on_kafka)

        def on_large(client, rate=None):
            return drive(large.port, client, 2 * seconds if rate else seconds, rate)

        for _ in range(round(max(1, ROUNDS * bench.scale))):
            with paused(large):
                rounds["echo"].append(_echo(bench, seconds))
            for interface, client in INTERFACES.items():
                rounds[f"small, {interface}"].append(on_small(client))
                rounds[f"large, {interface}"].append(on_large(client))
            rounds["small, API, on Kafka"].append(on_small(by_api, on_kafka=True))
            for study, on_study in (("small", on_small), ("large", on_large)):
                half = rounds[f"{study}, API"][-1].rate / 2
                rounds[f"{study}, API, at half that rate"].append(on_study(by_api, half))
    _report({name: Speed.median(each) for name, each in rounds.items()}, report)


def _echo(bench, seconds):
    port = free_port()

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/echo", trust_env=False)

    with bench.deployment() as deployment:
        options = ("--app-dir", Path(__file__).parent, "--port", str(port), "--no-access-log")
        deployment.spawn("echo", sys.executable, "-m", "uvicorn", "echo:app", *options)
        eventually(is_up)
        return drive(port, to_the_echo, seconds)


def _on_small(bench, client, seconds, rate=None, on_kafka=False):
    with bench.serving("small", on_kafka) as small:
        await_snapshots(small)
        before = small.model()["examples"]
        speed = drive(small.port, client, seconds, rate)
        eventually(lambda: small.model()["examples"] > before)  # so the load did start a refit
        return speed


def _report(speeds, report):
    shares = {name: each.rate / speeds["echo"].rate for name, each in speeds.items()}
    report.table(
        "Answers",
        ["", "A second", "Of the echo", "p50, ms", "p99, ms"],
        [
            [name, f"{rate:,.0f}", f"{shares[name]:.2f}", f"{p50:.1f}", f"{p99:.1f}"]
            for name, (rate, p50, p99) in speeds.items()
        ],
    )
    report.at_least("Answers a second, embedded, of the echo", shares["small, API"], 0.3)
    report.at_least("The same on Kafka and Redis", shares["small, API, on Kafka"], 0.12)
    report.at_least("The same through the page", shares["small, page"], 0.15)
    for study in ("small", "large"):
        _, p50, p99 = speeds[f"{study}, API, at half that rate"]
        report.at_most(f"p99 over p50 at half load, during a refit: {study}", p99 / p50, 5, "{:.1f}")
    for interface in INTERFACES:
        slowdown = shares[f"small, {interface}"] / shares[f"large, {interface}"]
        report.at_most(f"An answer's time, large over small: {interface}", slowdown, 1.5)
