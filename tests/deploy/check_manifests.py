"""The compose file and the manifests, judged by their own tools. Run by scripts/check-deployment."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.end_to_end.deployment import WORKERS, eventually
from tests.infra.ports import LOOPBACK, free_port
from tests.infra.processes import program, run, server

ROOT = Path(__file__).parents[2]


def test_compose_accepts_the_file():
    printed = subprocess.check_output([program("docker-compose"), "config", "--format", "json"], cwd=ROOT)
    services = json.loads(printed)["services"]
    assert services.keys() == {"gateway", *WORKERS, "kafka", "redis"}
    assert [(port["host_ip"], port["target"]) for port in services["gateway"]["ports"]] == [(LOOPBACK, 8000)]


@pytest.fixture
def kubectl(tmp_path):
    store, peer, port = f"http://{LOOPBACK}:{free_port()}", f"http://{LOOPBACK}:{free_port()}", free_port()
    folders = [tmp_path / name for name in ("etcd", "api")]
    for folder in folders:
        folder.mkdir()
    key, tokens = tmp_path / "key.pem", tmp_path / "tokens.csv"
    run([program("openssl"), "genrsa", "-out", key, "2048"], "make a key")
    tokens.write_text("test,admin,admin,system:masters\n")
    etcd = [
        program("etcd"),
        f"--listen-client-urls={store}",
        f"--advertise-client-urls={store}",
        f"--listen-peer-urls={peer}",
    ]
    api = [
        program("kube-apiserver"),
        f"--etcd-servers={store}",
        f"--bind-address={LOOPBACK}",
        f"--advertise-address={LOOPBACK}",
        f"--secure-port={port}",
        f"--cert-dir={folders[1]}",
        f"--token-auth-file={tokens}",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        "--service-account-issuer=test",
        "--endpoint-reconciler-type=none",
        "--disable-admission-plugins=ServiceAccount",
    ]

    def call(*arguments, **options):
        connection = [
            f"--server=https://{LOOPBACK}:{port}",
            "--token=test",
            f"--certificate-authority={folders[1]}/apiserver.crt",
        ]
        command = [
            program("kubectl"),
            "--kubeconfig=/dev/null",
            f"--cache-dir={tmp_path}",
            *connection,
            *arguments,
        ]
        return subprocess.run(command, capture_output=True, text=True, **options)

    with (
        server("etcd", etcd, folders[0], "ready to serve"),
        server("kube-apiserver", api, folders[1], "Serving securely"),
    ):
        eventually(lambda: call("get", "--raw=/readyz").returncode == 0)
        yield call


def test_a_real_api_server_accepts_the_manifests_and_their_pods(kubectl):
    applied = kubectl("apply", "--validate=strict", "--warnings-as-errors", "-k", ROOT / "deploy/kubernetes")
    assert applied.returncode == 0, applied.stderr
    found = {
        kind: {
            each["metadata"]["name"]: each["spec"]
            for each in json.loads(kubectl("get", kind, "-nhunchwork", "-ojson").stdout)["items"]
        }
        for kind in ("deployments", "pdb", "hpa", "services")
    }
    assert (
        found["deployments"].keys()
        == found["pdb"].keys()
        == {f"hunchwork-{each}" for each in ("gateway", *WORKERS)}
    )
    assert found["hpa"]["hunchwork-gateway"]["scaleTargetRef"]["name"] == "hunchwork-gateway"
    gateway_labels = found["deployments"]["hunchwork-gateway"]["template"]["metadata"]["labels"]
    assert found["services"]["hunchwork-gateway"]["selector"] == gateway_labels

    for name, deployment in found["deployments"].items():
        template = deployment["template"]
        assert found["pdb"][name]["selector"]["matchLabels"] == template["metadata"]["labels"]
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": template["spec"]}
        assert kubectl("create", "-nhunchwork", "-f-", input=yaml.dump(pod)).returncode == 0
    pod["metadata"]["name"], pod["spec"]["securityContext"] = "as-root", {}
    assert "violates PodSecurity" in kubectl("create", "-nhunchwork", "-f-", input=yaml.dump(pod)).stderr
