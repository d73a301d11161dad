"""The five services, started from the compose file's own commands and environment."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import yaml

from tests.end_to_end.deployment import HUNCHWORK, WORKERS, Deployment, eventually
from tests.infra import running_redis
from tests.infra.ports import LOOPBACK, free_port
from tests.studies.builders import STUDY

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]


def test_only_the_gateway_is_published_and_nothing_has_a_default_secret():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["gateway"]
    assert all("healthcheck" in service for service in SERVICES.values())
    assert not re.search("SECRET|PASSWORD|TOKEN", json.dumps(SERVICES))


def test_the_services_run_report_and_stop_as_compose_starts_them(tmp_path, kafka):
    environments = {}

    def is_healthy(name):
        _, _, *arguments = SERVICES[name]["healthcheck"]["test"]
        check = subprocess.run([sys.executable, *arguments], env=environments[name], capture_output=True)
        return check.returncode == 0

    def metric(name, line):
        address = f"http://{LOOPBACK}:{environments[name]['HUNCHWORK_METRICS_PORT']}/metrics"
        found = re.search(
            rf"^{re.escape(line)} (\S+)", httpx.get(address, trust_env=False).text, re.MULTILINE
        )
        return found and float(found[1])

    with Deployment(tmp_path) as deployment:
        with running_redis() as redis:
            for name in ("gateway", *WORKERS):
                given = {
                    key.removeprefix("HUNCHWORK_"): value
                    for key, value in SERVICES[name]["environment"].items()
                }
                # Each container has its own ports and host names. These processes share one loopback.
                here = {
                    "KAFKA": kafka,
                    "REDIS": redis,
                    "HOST": LOOPBACK,
                    "PORT": free_port(),
                    "METRICS_PORT": free_port(),
                }
                assert here.keys() <= given.keys()
                deployment.settings = (
                    given | {key: str(value) for key, value in here.items()} | {"TOPIC": "compose"}
                )
                environments[name] = deployment.environment
                (tmp_path / "study.toml").write_text(STUDY)
                deployment.spawn(
                    name, *HUNCHWORK, *SERVICES[name]["command"], *["study.toml"] * (name == "gateway")
                )
            deployment.await_gateway()
            eventually(lambda: all(map(is_healthy, environments)))
            person = deployment.join(23.456)
            person("POST", "/me/answers", task="dog.0", value=1)
            eventually(lambda: deployment.model()["examples"] == 1)

            assert metric("gateway", "hunchwork_answer_seconds_count") == 1
            assert metric("modeler", 'hunchwork_cycle_seconds_count{service="modeler"}') >= 1
            eventually(lambda: metric("modeler", 'hunchwork_snapshot_age_seconds{service="modeler"}') == 0)
            eventually(lambda: metric("ingest", "hunchwork_lag_events") == 0)
            assert deployment.http.get(f"{deployment.url}/metrics").status_code == 404

        eventually(lambda: "Redis cannot be used" in deployment.output("ingest"))
        eventually(lambda: metric("ingest", 'hunchwork_snapshot_age_seconds{service="ingest"}') > 1)
        for process in deployment.processes.values():
            process.send_signal(signal.SIGTERM)
        assert {process.wait(60) for process in deployment.processes.values()} == {0}
        logged = [json.loads(line) for line in deployment.output("ingest").splitlines()[1:]]
        assert all(each.keys() >= {"time", "level", "logger", "message"} for each in logged)
        assert not any(
            each in deployment.output(name) for name in environments for each in ("23.456", person.token)
        )
