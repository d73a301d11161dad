"""`scripts/infra`: the tests' Kafka and Redis, left running for development.

`start` leaves behind a keeper process, which holds both servers and a lock on the state file.
The lock, not the file, says that they are running, so a stale process id is never signalled.
"""

import fcntl
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import TextIO

import click

from tests.infra import running_kafka, running_redis
from tests.infra.errors import InfraError
from tests.infra.native import CACHE


@click.group()
@click.option("--state", type=Path, default=CACHE / "infra.json", help="Where to note what is running.")
@click.pass_context
def infra(context: click.Context, state: Path) -> None:
    """Kafka and Redis on loopback, for development. Their data lasts until `stop`."""
    state.parent.mkdir(parents=True, exist_ok=True)
    context.obj = context.with_resource(state.open("a+"))


@infra.command()
@click.option("--kafka-port", default=9092, show_default=True, help="0 takes any free port.")
@click.option("--redis-port", default=6379, show_default=True, help="0 takes any free port.")
@click.pass_obj
def start(state: TextIO, kafka_port: int, redis_port: int) -> None:
    """Start both, unless they are running, and print the variables that point at them."""
    if _lock(state):
        state.truncate(0)
        arguments = ["--state", state.name, "keep", str(kafka_port), str(redis_port)]
        keeper = subprocess.Popen(
            [sys.executable, "-m", "tests.infra", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            pass_fds=[state.fileno()],  # and with it the lock
            start_new_session=True,
        )
        complaint = keeper.stdout.read()
        if not os.fstat(state.fileno()).st_size:
            raise click.ClickException(complaint.strip())
    running = _read(state)
    click.echo(f"export HUNCHWORK_KAFKA={running['kafka']}\nexport HUNCHWORK_REDIS={running['redis']}")


@infra.command()
@click.pass_obj
def stop(state: TextIO) -> None:
    """Stop both and delete their data."""
    if _lock(state):
        click.echo("Nothing was running.")
        return
    os.kill(_read(state)["keeper"], signal.SIGTERM)
    fcntl.flock(state, fcntl.LOCK_EX)
    click.echo("Stopped Kafka and Redis.")


@infra.command(hidden=True)
@click.argument("kafka_port", type=int)
@click.argument("redis_port", type=int)
@click.pass_obj
def keep(state: TextIO, kafka_port: int, redis_port: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with running_redis(redis_port) as redis, running_kafka(kafka_port) as kafka:
            print(json.dumps({"keeper": os.getpid(), "kafka": kafka, "redis": redis}), file=state, flush=True)
            # `start` returns when our output ends.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, sys.stdout.fileno())
            os.dup2(nowhere, sys.stderr.fileno())
            while True:
                signal.pause()
    except InfraError as error:
        sys.exit(str(error))


def _lock(state: TextIO) -> bool:
    """Take the lock, unless a keeper has it."""
    try:
        fcntl.flock(state, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _read(state: TextIO) -> dict:
    state.seek(0)
    if text := state.read():
        return json.loads(text)
    raise click.ClickException("Kafka and Redis are still starting. Try again in a moment.")


infra(prog_name="scripts/infra")
