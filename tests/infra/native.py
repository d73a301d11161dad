"""Kafka from its own jars, in KRaft mode, and a redis-server: for machines without Docker."""

import hashlib
import subprocess
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.infra.ports import LOOPBACK, free_port
from tests.infra.processes import program, run, server

POM = Path(__file__).resolve().with_name("pom.xml")
CACHE = POM.parents[2] / ".cache"

# The broker lives for minutes, so start-up matters more than peak speed.
QUICK_START = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
KAFKA_READY = "Kafka Server started"


def formatted_brokers(
    folder: Path, ports: Sequence[int], settings: Mapping[str, object], jvm_options: Sequence[str]
) -> list[list[str | Path]]:
    """The command that starts each broker of a new cluster. Its id is its place in the list."""
    java: list[str | Path] = [program("java"), *jvm_options, *QUICK_START, "-cp", kafka_jars() / "*"]
    controllers = [f"{LOOPBACK}:{free_port()}" for _ in ports]
    cluster_id, commands = uuid.uuid4().hex[:22], []
    for node, (port, controller) in enumerate(zip(ports, controllers, strict=True)):
        properties = {
            "process.roles": "broker,controller",
            "node.id": node,
            "listeners": f"PLAINTEXT://{LOOPBACK}:{port},CONTROLLER://{controller}",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": ",".join(f"{at}@{each}" for at, each in enumerate(controllers)),
            "log.dirs": folder / f"data{node}",
            # The default of 128 MB is a quarter of the heap.
            "log.cleaner.dedupe.buffer.size": 16 * 2**20,
            **settings,
        }
        config = folder / f"server{node}.properties"
        config.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))
        run([*java, "kafka.tools.StorageTool", "format", "-t", cluster_id, "-c", config], "format Kafka")
        commands.append([*java, "kafka.Kafka", config])
    return commands


@contextmanager
def kafka(
    port: int, settings: Mapping[str, object], jvm_options: Sequence[str]
) -> Iterator[Callable[[str], bytes]]:
    """Yields a function that runs a shell command in the broker's data folder."""
    with TemporaryDirectory(prefix="hunchwork-kafka-") as name:
        folder = Path(name)
        (command,) = formatted_brokers(folder, [port], settings, jvm_options)
        with server("Kafka", command, folder, ready=KAFKA_READY):
            yield (
                lambda script: (
                    subprocess.run(["sh", "-c", script], cwd=folder / "data0", capture_output=True).stdout
                )
            )


@contextmanager
def redis(port: int) -> Iterator[None]:
    command = [program("redis-server"), "--bind", LOOPBACK, "--port", str(port), "--save", ""]
    with (
        TemporaryDirectory(prefix="hunchwork-redis-") as name,
        server("Redis", command, Path(name), ready="Ready to accept connections"),
    ):
        yield


def kafka_jars() -> Path:
    """The folder of the jars that pom.xml names, fetched on first use."""
    jars = CACHE / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    complete = jars / "complete"
    if not complete.exists():
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", f"-DoutputDirectory={jars}"]
        run([program("mvn"), "--batch-mode", "--quiet", "--file", POM, *goal], "fetch Kafka's jars")
        complete.touch()
    return jars
