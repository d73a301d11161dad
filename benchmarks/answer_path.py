"""Answers a second beside a bare FastAPI echo route, on both runners.

    python -m benchmarks.answer_path [--seconds 10] [--rounds 3]

An answer is authenticated, durably appended, and replied to with the next task and a prediction, while
all five services run and the model refits. Each client joins, gives an outcome, answers every question
and starts again as someone new; only the answers are counted.
"""

import asyncio
import random
import re
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import click
import httpx
import msgspec
import uvloop

from tests.end_to_end.deployment import Deployment, eventually
from tests.infra import running_kafka, running_redis
from tests.infra.ports import free_port

CLIENTS = 64
QUESTIONS = 57
WARM_UP_S = 3
API = "/api/v1/studies/bench"
STUDY = 'id = "bench"\nkind = "survey"\ntitle = "Bench"\n[outcome]\nname = "BMI"\n' + "".join(
    f'[[questions]]\nid = "q{n}"\ntext = "Question {n}"\ntype = "likert"\n' for n in range(QUESTIONS)
)


class Connection:
    """Just enough HTTP that the client is not what gets measured."""

    def __init__(self, reader, writer):
        self.reader, self.writer, self.token = reader, writer, ""

    async def send(self, method, path, content=b"", headers=""):
        start = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content)}\r\n"
        self.writer.write(f"{start}{headers}\r\n".encode() + content)
        head = await self.reader.readuntil(b"\r\n\r\n")
        reply = await self.reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
        if not head.startswith((b"HTTP/1.1 200", b"HTTP/1.1 303")):
            raise RuntimeError(reply)
        return head, reply

    async def call(self, method, path, body=None):
        headers = f"Authorization: Bearer {self.token}\r\nContent-Type: application/json\r\n"
        _, reply = await self.send(method, path, msgspec.json.encode(body) if body else b"", headers)
        return msgspec.json.decode(reply)

    async def join(self, rng):
        self.token = (await self.call("POST", f"{API}/participants", {"consent": True}))["token"]
        await self.call("PUT", f"{API}/me/outcome", {"value": rng.gauss(26, 4)})


async def echoing(connection, rng, latencies):
    while True:
        started = time.perf_counter()
        await connection.call("POST", "/echo", {"task": "q1.0", "value": rng.randint(1, 5)})
        latencies.append(time.perf_counter() - started)


async def answering(connection, rng, latencies):
    while True:
        await connection.join(rng)
        task = (await connection.call("GET", f"{API}/me/next"))["task"]
        while task:
            started, answer = time.perf_counter(), {"task": task["id"], "value": rng.randint(1, 5)}
            task = (await connection.call("POST", f"{API}/me/answers", answer))["next"]
            latencies.append(time.perf_counter() - started)


async def answering_on_pages(connection, rng, latencies):
    """An answer is the form's POST, and the GET of the page that it leads to."""
    while True:
        await connection.join(rng)
        cookie = f"Cookie: hunchwork_participant={connection.token}\r\n"
        _, page = await connection.send("GET", "/s/bench/answer", headers=cookie)
        while task := re.search(rb'name="task" value="([^"]+)"', page):
            started, form = time.perf_counter(), b"task=%s&value=%d" % (task[1], rng.randint(1, 5))
            head, _ = await connection.send("POST", "/s/bench/answer", form, cookie)
            _, page = await connection.send(
                "GET", re.search(rb"location: (\S+)", head)[1].decode(), headers=cookie
            )
            latencies.append(time.perf_counter() - started)


async def measure(port, behaviour, seconds):
    latencies = []
    connections = [Connection(*await asyncio.open_connection("127.0.0.1", port)) for _ in range(CLIENTS)]
    async with asyncio.TaskGroup() as tasks:
        clients = [
            tasks.create_task(behaviour(each, random.Random(n), latencies))
            for n, each in enumerate(connections)
        ]
        await asyncio.sleep(WARM_UP_S)
        latencies.clear()
        await asyncio.sleep(seconds)
        for client, connection in zip(clients, connections, strict=True):
            client.cancel()
            connection.writer.close()
    percentiles = statistics.quantiles(latencies, n=100)
    return len(latencies) / seconds, percentiles[49] * 1000, percentiles[98] * 1000


def run_echo(folder, seconds):
    port = free_port()

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/echo", trust_env=False)

    with Deployment(folder) as deployment:
        options = ("--app-dir", Path(__file__).parent, "--port", str(port), "--no-access-log")
        deployment.spawn("echo", sys.executable, "-m", "uvicorn", "echo:app", *options)
        eventually(is_up)
        return uvloop.run(measure(port, echoing, seconds))


def run_hunchwork(folder, seconds, on_kafka=False, together=False, behaviour=answering):
    with ExitStack() as stack:
        servers = (
            (stack.enter_context(running_kafka()), stack.enter_context(running_redis())) if on_kafka else ()
        )
        deployment = stack.enter_context(Deployment(folder, *servers, together=together)).start(STUDY)
        deployment.join(25.0)
        eventually(lambda: deployment.model()["examples"] and deployment.owner("GET", "/owner/counts"))
        figures = uvloop.run(measure(int(deployment.port), behaviour, seconds))
        assert deployment.model()["examples"] > 1, "the model did not refit under load"
        return figures


CASES = {
    "echo": run_echo,
    "embedded": run_hunchwork,
    "embedded, through the page": lambda *given: run_hunchwork(*given, behaviour=answering_on_pages),
    "Kafka, five processes": lambda *given: run_hunchwork(*given, on_kafka=True),
    "Kafka, one process": lambda *given: run_hunchwork(*given, on_kafka=True, together=True),
}


@click.command()
@click.option("--seconds", default=10)
@click.option("--rounds", default=3)
def main(seconds, rounds):
    runs = {name: [] for name in CASES}
    for _ in range(rounds):
        for name, case in CASES.items():
            with tempfile.TemporaryDirectory() as folder:
                runs[name].append(case(Path(folder), seconds))
    medians = {
        name: [statistics.median(each) for each in zip(*figures, strict=True)]
        for name, figures in runs.items()
    }
    print("| | A second | Of the echo | p50, ms | p99, ms |\n|---|---:|---:|---:|---:|")
    for name, (rate, p50, p99) in medians.items():
        print(f"| {name} | {rate:,.0f} | {rate / medians['echo'][0]:.2f} | {p50:.1f} | {p99:.1f} |")


if __name__ == "__main__":
    main()
