"""Someone who follows a page from top to bottom, in a folder of their own."""

import io
import json
import os
import re
import secrets
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stdout, suppress
from pathlib import Path

import httpx
from click.testing import CliRunner

from hunchwork.cli import main
from hunchwork_shared.codec import decode
from hunchwork_shared.study_file import parse_study
from tests.docs.manual import ROOT
from tests.end_to_end.deployment import PATIENCE_S, eventually
from tests.infra.ports import LOOPBACK, free_port

# The only commands that are not run, each with the reason.
NOT_RUN = {
    "scripts/test": "It is what runs these tests.",
    ".ci/run": "It is what runs these tests.",
    "scripts/infra": "It takes fixed ports. The walk uses the tests' own Kafka and Redis.",
    "source .venv/bin/activate": "The tests already run in that environment.",
    "docker compose": "It needs a Docker engine. tests/deploy/ runs the file's commands.",
    "kubectl": "It needs a cluster. scripts/check-deployment applies the manifests.",
    "sqlite3": "The tests do not install it. They run its query from Python.",
    "kcat": "The tests do not install it.",
    "python -m benchmarks.": "Each takes minutes. test_pages.py checks its arguments.",
}

_SERVES = re.compile(r"\bhunchwork (serve|demo)\b")
# These run in the tests' own process, since a new one would spend most of its time importing scikit-learn.
_MODELS = re.compile(r"hunchwork (fit|simulate|replay|report)\b[^$|>]*$")
_ASSIGNS = re.compile(r"export |\w+=\S+$")
_ADDRESS = re.compile(r"(?:localhost|\w+(?:\.\w+)+):\d+")


class Reader:
    def __init__(self, folder):
        self.folder, self.server, self.followed = folder, None, []
        # What each command and Python block has printed, and the names that the Python has defined.
        self.printed, self.names = [], {}
        port = str(free_port())
        self.url = f"http://{LOOPBACK}:{port}"
        # What stands in for each address in the manual. An example that names any other is refused.
        self.addresses = {"127.0.0.1:8000": f"{LOOPBACK}:{port}"}
        self.variables = {name: value for name, value in os.environ.items() if "HUNCHWORK_" not in name} | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder),
            "no_proxy": LOOPBACK,
            "HUNCHWORK_PORT": port,
            "HUNCHWORK_TOPIC": f"manual-{secrets.token_hex(4)}",
        }
        (folder / "app").symlink_to(ROOT / "app")

    def follow(self, blocks):
        for block in blocks:
            getattr(self, f"_follow_{block.language}")(block)
            self.followed.append(block)

    def save(self, blocks):
        for block in blocks:
            (self.folder / block.title).write_text(block.text, "utf-8")

    def run(self, command):
        if _SERVES.search(command):
            self._serve(command)
        elif _ASSIGNS.match(command):
            dump = "python -c 'import json, os; print(json.dumps(dict(os.environ)))'"
            self.variables = json.loads(self._shell(f"set -a; {command}; {dump}"))
        else:
            self.printed.append(self._invoke(command) if _MODELS.match(command) else self._shell(command))

    def output_of(self, command):
        self.run(command)
        return self.printed[-1]

    def api(self, path):
        return httpx.get(f"{self.url}/api/v1/studies{path}", trust_env=False).raise_for_status().json()

    def press_ctrl_c(self):
        if server := self.server:
            self.server = None
            server.terminate()
            try:
                assert server.wait(PATIENCE_S) == 0
            finally:
                server.kill()

    def _follow_sh(self, block):
        for command in block.commands:
            if not re.sub(r'^eval "\$\(', "", command).startswith(tuple(NOT_RUN)):
                # The script only installs, and then runs the command.
                self.run(self._local(command).replace("scripts/demo", "hunchwork demo"))

    def _follow_python(self, block):
        with chdir(self.folder), redirect_stdout(io.StringIO()) as output:
            exec(self._local(block.text), self.names)
        self.printed.append(output.getvalue())

    def _follow_toml(self, block):
        parse_study(block.text)

    def _follow_csv(self, block):
        """A later command reads it."""
        self.save([block])

    def _follow_json(self, block):
        """An event, or an assistant's settings."""
        if servers := json.loads(block.text).get("mcpServers"):
            self.names["mcp"] = servers["hunchwork"]
        else:
            self.names["event"] = decode(block.text.encode())

    def _follow_text(self, block):
        """A diagram; or part of what the last command printed, with … for what is left out."""
        if "─►" not in block.text:
            shown = ".*".join(re.escape(_shape(part)) for part in block.text.split("…"))
            assert re.search(shown, _shape(self.printed[-1])), self.printed[-1]

    def _local(self, text):
        return _ADDRESS.sub(lambda address: self.addresses[address[0]], text)

    def _shell(self, command):
        command = command.replace("curl ", "curl --fail ")
        done = subprocess.run(
            ["bash", "-ec", command], cwd=self.folder, env=self.variables, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout

    def _invoke(self, command):
        with chdir(self.folder):
            done = CliRunner(env=dict.fromkeys(os.environ) | self.variables).invoke(
                main, shlex.split(command)[1:], catch_exceptions=False
            )
        assert done.exit_code == 0, f"{command}\n{done.output}"
        return done.stdout

    def _serve(self, command):
        self.press_ctrl_c()
        output = self.folder / "server.log"
        with output.open("w") as log:
            self.server = subprocess.Popen(
                ["bash", "-c", f"exec env {command}"],
                cwd=self.folder,
                env=self.variables,
                stdout=log,
                stderr=log,
            )

        def is_up():
            assert self.server.poll() is None, f"{command}\n{output.read_text()}"
            with suppress(httpx.TransportError):
                return self.api("") and ("--login-links off" in command or "Take part" in output.read_text())

        eventually(is_up)
        self.printed.append(output.read_text())


def _shape(text):
    """Figures, and so the widths of columns, may change with the engine."""
    return re.sub(r"\s+", " ", re.sub(r"\d[\d,.]*", "0", text)).strip()
