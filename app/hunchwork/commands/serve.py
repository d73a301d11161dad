"""`hunchwork serve` and `hunchwork run`."""

from pathlib import Path

import click

from hunchwork.commands.options import A_FILE, with_listening, with_messaging, with_storage
from hunchwork.settings import Listening, Messaging, Storage

SERVICES = ("gateway", "ingest", "moderation", "scheduler", "modeler")

_study_files = click.argument("files", metavar="[STUDY.toml ...]", nargs=-1, type=A_FILE)


@click.command()
@_study_files
@with_listening
@with_storage
@with_messaging
def serve(files: tuple[Path, ...], listening: Listening, storage: Storage, messaging: Messaging) -> None:
    """Run all five services.

    They serve every study in the log. A study file adds its study, or records what was edited.
    """
    _start(SERVICES, files, listening, storage, messaging)


@click.command()
@click.argument("service", type=click.Choice(SERVICES))
@_study_files
@with_listening
@with_storage
@with_messaging
def run(
    service: str, files: tuple[Path, ...], listening: Listening, storage: Storage, messaging: Messaging
) -> None:
    """Run one service, on Kafka.

    A service other than the gateway listens only if it is given a port, for /healthz and /readyz.
    """
    if not storage.kafka:
        raise click.UsageError("One service alone needs --kafka and --redis. Without them, use `serve`.")
    _start((service,), files, listening, storage, messaging)


def _start(
    services: tuple[str, ...],
    files: tuple[Path, ...],
    listening: Listening,
    storage: Storage,
    messaging: Messaging,
) -> None:
    from hunchwork.running.process import Process
    from hunchwork_shared.study_file import read_study_file

    Process(services, [read_study_file(path) for path in files], listening, storage, messaging).run()
