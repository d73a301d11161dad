import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest
import redis
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from playwright.async_api import async_playwright

from tests.infra import running_redis
from tests.infra.browser import SETTING, find_chromium
from tests.infra.errors import InfraError
from tests.infra.ports import LOOPBACK, free_port
from tests.infra.processes import server

ROOT = Path(__file__).parents[2]

HOLD_A_SERVER = """
import sys, time
from pathlib import Path
from tests.infra.processes import server
command = [sys.executable, "-um", "http.server", "--bind", "127.0.0.1", sys.argv[2]]
with server("a server", command, Path(sys.argv[1]), ready="Serving"):
    print("up", flush=True)
    time.sleep(600)
"""


def is_free(port):
    try:
        return free_port(port) == port
    except InfraError:
        return False


async def test_a_consumer_group_reads_what_was_written_to_kafka(kafka):
    topic = f"probe-{uuid.uuid4().hex}"
    async with AIOKafkaProducer(bootstrap_servers=kafka, enable_idempotence=True) as producer:
        await producer.send_and_wait(topic, b"hello")
    async with AIOKafkaConsumer(
        topic,
        bootstrap_servers=kafka,
        group_id=topic,
        auto_offset_reset="earliest",
        session_timeout_ms=3000,  # below what a broker allows by default
        heartbeat_interval_ms=500,
    ) as consumer:
        assert (await consumer.getone()).value == b"hello"


def test_redis_keeps_a_value(redis_url):
    with redis.Redis.from_url(redis_url) as client:
        client.set("probe", "hello")
        assert client.getdel("probe") == b"hello"


async def test_chromium_runs_a_script(chromium):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page()
        assert await page.evaluate("6 * 7") == 42


def test_a_wrong_chromium_setting_is_an_error(monkeypatch, tmp_path):
    monkeypatch.setenv(SETTING, str(tmp_path / "nothing"))
    with pytest.raises(InfraError, match=SETTING):
        find_chromium()


def test_a_taken_port_is_named():
    with socket.create_server((LOOPBACK, 0)) as listener:
        port = listener.getsockname()[1]
        with pytest.raises(InfraError, match=f"Port {port} is taken"), running_redis(port):
            pass


def test_a_server_that_fails_to_start_shows_its_log(tmp_path):
    command = ["sh", "-c", "echo no disk left >&2"]
    with pytest.raises(InfraError, match="no disk left"), server("a server", command, tmp_path, ready="up"):
        pass


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGTERM])
def test_a_server_and_its_folder_go_with_the_process_that_started_it(tmp_path, death):
    port = free_port()
    command = [sys.executable, "-c", HOLD_A_SERVER, tmp_path, str(port)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, start_new_session=True) as parent:
        assert parent.stdout.readline() == b"up\n"
        assert not is_free(port)
        os.killpg(parent.pid, death)
    while tmp_path.exists():
        time.sleep(0.02)
    assert is_free(port)


def test_the_developers_servers_run_from_start_to_stop(tmp_path):
    def infra(*arguments):
        command = [sys.executable, "-m", "tests.infra", "--state", tmp_path / "state", *arguments]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)

    with socket.create_server((LOOPBACK, 0)) as listener:
        taken = str(listener.getsockname()[1])
        refused = infra("start", "--kafka-port", taken, "--redis-port", "0")
    assert refused.returncode == 1
    assert f"Port {taken} is taken" in refused.stderr

    start = ["start", "--kafka-port", "0", "--redis-port", "0"]
    try:
        exports = infra(*start).stdout
        variables = dict(line.removeprefix("export ").split("=") for line in exports.splitlines())
        assert list(variables) == ["HUNCHWORK_KAFKA", "HUNCHWORK_REDIS"]
        ports = [int(address.rpartition(":")[2]) for address in variables.values()]
        assert not any(map(is_free, ports))
        assert infra(*start).stdout == exports
    finally:
        stopped = infra("stop")
    assert stopped.stdout == "Stopped Kafka and Redis.\n"
    assert all(map(is_free, ports))
    assert infra("stop").stdout == "Nothing was running.\n"
