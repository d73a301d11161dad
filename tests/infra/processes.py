"""Servers as child processes that cannot outlive the process that started them."""

import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tests.infra.errors import InfraError

START_TIMEOUT_S = 120

# Runs a server until its own standard input gives a line or ends. The kernel ends that pipe however
# the parent dies, even by `kill -9`, when no `finally` runs. So the folder is removed here too.
LIFELINE = """
folder=$1; shift
exec 3<&0
"$@" & server=$!
{ read -r _ <&3; kill -KILL "$server"; } & watcher=$!
wait "$server"
kill "$watcher" 2>/dev/null
rm -rf "$folder"
"""


def program(name: str) -> str:
    """The path of a program on PATH."""
    if path := shutil.which(name):
        return path
    raise InfraError(f"`{name}` is not on PATH. scripts/test installs it.")


def run(command: Sequence[str | Path], purpose: str) -> None:
    """Run a command to its end, showing its output only if it fails."""
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise InfraError(f"Could not {purpose}:\n{result.stdout}{result.stderr}")


@contextmanager
def server(name: str, command: Sequence[str | Path], folder: Path, ready: str) -> Iterator[None]:
    """Run a server in `folder`, which goes when it does. It is up once it has printed `ready`."""
    log_path = folder / "server.log"
    with (
        log_path.open("wb") as writer,
        log_path.open(errors="replace") as log,
        subprocess.Popen(
            ["sh", "-c", LIFELINE, name, folder, *command],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=writer,
            stderr=writer,
            # Out of reach of Ctrl-C, which would kill the lifeline and leave the server.
            start_new_session=True,
        ) as lifeline,
    ):
        try:
            deadline = time.monotonic() + START_TIMEOUT_S
            printed = ""
            while ready not in printed:
                if lifeline.poll() is not None or time.monotonic() > deadline:
                    raise InfraError(f"{name} did not start. Its log ends:\n{(printed + log.read())[-3000:]}")
                time.sleep(0.02)
                printed += log.read()
            yield
        finally:
            # A line, as a forked child of ours may be holding the pipe open.
            lifeline.communicate(b"\n")
