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


@contextmanager
def kafka(
    port: int, settings: Mapping[str, object], jvm_options: Sequence[str]
) -> Iterator[Callable[[str], bytes]]:
    """Yields a function that runs a shell command in the broker's data folder."""
    java = [program("java"), *jvm_options, *QUICK_START, "-cp", kafka_jars() / "*"]
    with TemporaryDirectory(prefix="hunchwork-kafka-") as name:
        folder = Path(name)
        controller = f"{LOOPBACK}:{free_port()}"
        properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "listeners": f"PLAINTEXT://{LOOPBACK}:{port},CONTROLLER://{controller}",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{controller}",
            "log.dirs": folder / "data",
            # The default of 128 MB is a quarter of the heap.
            "log.cleaner.dedupe.buffer.size": 16 * 2**20,
            **settings,
        }
        config = folder / "server.properties"
        config.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))
        cluster_id = uuid.uuid4().hex[:22]
        run([*java, "kafka.tools.StorageTool", "format", "-t", cluster_id, "-c", config], "format Kafka")
        with server("Kafka", [*java, "kafka.Kafka", config], folder, ready="Kafka Server started"):
            yield (
                lambda script: (
                    subprocess.run(["sh", "-c", script], cwd=folder / "data", capture_output=True).stdout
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
