"""Hunchwork as real processes, started with the commands that users run."""

import os
import re
import secrets
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import httpx

from hunchwork.settings import Location

WORKERS = ("ingest", "moderation", "scheduler", "modeler")
HUNCHWORK = (sys.executable, "-m", "hunchwork")
PATIENCE_S = 120


def eventually(look):
    """The first true value that `look` returns."""
    deadline = time.monotonic() + PATIENCE_S
    while not (seen := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {look}"
        time.sleep(0.1)
    return seen


class Deployment:
    """Embedded, or on Kafka: there as five separate processes, unless `together`."""

    def __init__(self, folder, kafka=None, redis=None, together=False):
        self.folder, self.separate = folder, bool(kafka) and not together
        self.settings = {"DATA": str(folder / "data"), "RATE_LIMITS": "off"}
        if kafka:
            self.settings |= {"KAFKA": kafka, "REDIS": redis, "TOPIC": f"test-{secrets.token_hex(4)}"}
        self.processes, self.port, self.files = {}, 0, ["study.toml"]
        self._clients = ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._clients.close()
        for name in list(self.processes):
            self.kill(name)
        for log in self.folder.glob("*.log"):
            if re.search("WARNING|ERROR|Error", text := log.read_text()):
                print(f"--- {log.name}\n{text[-4000:]}", file=sys.stderr)

    @property
    def environment(self):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("HUNCHWORK_")}
        return inherited | {f"HUNCHWORK_{name}": value for name, value in self.settings.items()}

    def location(self, study):
        if "KAFKA" not in self.settings:
            return Location(self.folder / "data", study)
        return Location(study=study, kafka=self.settings["KAFKA"], topic=self.settings["TOPIC"])

    def command(self, *arguments):
        return subprocess.run(
            [*HUNCHWORK, *arguments], cwd=self.folder, env=self.environment, capture_output=True, text=True
        )

    def start(self, study):
        (self.folder / "study.toml").write_text(study)
        for worker in WORKERS if self.separate else ():
            self.start_worker(worker)
        self.start_gateway()
        return self

    def start_worker(self, service):
        self.spawn(service, *HUNCHWORK, "run", service)

    def start_gateway(self):
        mode = ("run", "gateway") if self.separate else ("serve",)
        self.spawn("gateway", *HUNCHWORK, *mode, *self.files, "--port", str(self.port))
        self.await_gateway()

    def await_gateway(self):
        def printed_link():
            assert self.processes["gateway"].poll() is None, self.output("gateway")
            return re.search(
                r"(http://[\d.]+:(\d+))/s/([\w-]+)/owner/login\?token=(\S+)\n", self.output("gateway")
            )

        self.login_link, (self.url, self.port, study, token) = (
            (link := eventually(printed_link))[0],
            link.groups(),
        )
        self.page, self.api = f"{self.url}/s/{study}", f"{self.url}/api/v1/studies/{study}"
        self.http = httpx.Client(base_url=self.api, trust_env=False, timeout=30)
        self._clients.callback(self.http.close)
        self.owner = Caller(self.http, token)

    def spawn(self, name, *command):
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stdout=log, stderr=log
            )

    def output(self, name):
        return (self.folder / f"{name}.log").read_text()

    def stop(self, name):
        self.processes[name].terminate()
        assert self.processes[name].wait(PATIENCE_S) == 0, self.output(name)
        del self.processes[name]

    def kill(self, name):
        process = self.processes.pop(name)
        with suppress(ProcessLookupError):
            process.kill()
        process.wait()

    def join(self, outcome):
        person = Caller(self.http, self.http.post("/participants", json={"consent": True}).json()["token"])
        person("PUT", "/me/outcome", value=outcome)
        return person

    def model(self):
        return self.owner("GET", "/owner/model")


class Caller:
    def __init__(self, http, token, tolerates=None):
        self.http, self.token, self.tolerates = http, token, tolerates

    def __call__(self, method, path, **body):
        headers = {"Authorization": f"Bearer {self.token}"}
        response = self.http.request(method, path, json=body or None, headers=headers)
        assert response.is_success or response.status_code == self.tolerates, response.text
        return response.json()

    def answer_all(self, value_for):
        reply = {"next": self("GET", "/me/next")["task"]}
        while task := reply["next"]:
            reply = self("POST", "/me/answers", task=task["id"], value=value_for(task["question"]))
        return reply
