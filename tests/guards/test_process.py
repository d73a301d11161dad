"""A real server on loopback: forwarded headers, its peak memory, and what it writes to its log."""

import io
import re
import socket
import zipfile
from contextlib import suppress
from pathlib import Path

import httpx
import openpyxl
import pytest

from hunchwork.running.application_log import ENTRIES_PER_MINUTE
from hunchwork.running.connections import MAX_HEAD_BYTES
from tests.end_to_end.deployment import Deployment
from tests.studies.builders import STUDY

MB = 1 << 20
PROXY, ANYONE_ELSE = "127.0.0.2", "127.0.0.3"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("guards")) as deployment:
        deployment.settings |= {"RATE_LIMITS": "on", "JOINS_PER_DAY": "2", "TRUSTED_PROXIES": PROXY}
        yield deployment.start(STUDY)


def peak_bytes(server):
    status = Path(f"/proc/{server.processes['gateway'].pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+) kB", status)[1]) * 1024


@pytest.fixture
def _memory_stays_flat(server):
    before = peak_bytes(server)
    yield
    assert server.http.get(server.api).is_success
    assert peak_bytes(server) - before < 30 * MB


def join_by_page(server, source, forwarded_for):
    headers = {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https"}
    with httpx.Client(
        transport=httpx.HTTPTransport(local_address=source), trust_env=False, timeout=60
    ) as client:
        return client.post(server.page, data={"consent": 0}, headers=headers)


def test_forwarded_headers_from_anyone_else_are_ignored(server):
    replies = [join_by_page(server, ANYONE_ELSE, f"192.0.2.{each}") for each in range(3)]
    assert [each.status_code for each in replies] == [303, 303, 429]
    assert "Secure" not in replies[0].headers["set-cookie"]


def test_a_trusted_proxy_names_the_caller_who_cannot_name_another(server):
    replies = [join_by_page(server, PROXY, f"198.51.100.{each}, 203.0.113.7") for each in range(3)]
    replies.append(join_by_page(server, PROXY, "203.0.113.8"))
    assert [each.status_code for each in replies] == [303, 303, 429, 303]
    assert "Secure" in replies[0].headers["set-cookie"]


def flood(server, opening, piece):
    """How much was sent before the server hung up."""
    sent, block = 0, piece * (MB // len(piece))
    with socket.create_connection(("127.0.0.1", int(server.port)), timeout=60) as connection:
        connection.sendall(opening)
        with suppress(ConnectionError):
            while sent < 100 * MB:
                connection.sendall(block)
                sent += len(block)
    return sent


JOIN = b"POST /api/v1/studies/bmi/participants HTTP/1.1\r\nHost: a\r\n"
ENDLESS = {
    "address": (b"GET /", b"a"),
    "header": (b"GET / HTTP/1.1\r\nA: ", b"a"),
    "headers": (b"GET / HTTP/1.1\r\n", b"A: a\r\n"),
    "trailers": (JOIN + b"Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n0\r\n", b"A: a\r\n"),
    "pipeline": (b"", b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"),
}


@pytest.mark.usefixtures("_memory_stays_flat")
@pytest.mark.parametrize("part", ENDLESS)
def test_an_endless_request_is_cut_off(server, part):
    assert flood(server, *ENDLESS[part]) < 50 * MB


@pytest.mark.usefixtures("_memory_stays_flat")
def test_a_huge_body_is_refused_and_not_kept(server):
    assert server.http.post("/participants", content=(b" " * MB for _ in range(100))).status_code == 413


@pytest.mark.parametrize(("length", "status"), [(MAX_HEAD_BYTES - 1_000, 200), (MAX_HEAD_BYTES, 400)])
def test_headers_may_reach_the_limit(server, length, status):
    assert server.http.get(server.api, headers={"Padding": "a" * length}).status_code == status


def workbook(rows="", shared=""):
    """A workbook of one question, with more written into its parts."""
    book, saved, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["question", "type"])
    book.active.append(["Do you run?", "yes_no"])
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).decode().replace("</sheetData>", rows + "</sheetData>"))
        if shared:
            new.writestr("xl/sharedStrings.xml", f"<sst>{shared}</sst>")
    return changed.getvalue()


def upload(server, content):
    headers = {"Authorization": f"Bearer {server.owner.token}"}
    return server.http.post("/owner/spreadsheet", content=content, headers=headers, timeout=90)


BOMBS = {
    "a far cell with no address": {"rows": '<row r="1000000">' + "<c><v>1</v></c>" * 90 + "</row>"},
    "one long text many times": {
        "rows": '<row><c t="s"><v>0</v></c></row>' * 5_000,
        "shared": f"<si><t>{'a' * MB}</t></si>",
    },
}


@pytest.mark.usefixtures("_memory_stays_flat")
@pytest.mark.parametrize("bomb", BOMBS)
def test_a_small_workbook_that_unpacks_to_gigabytes_is_refused(server, bomb):
    response = upload(server, workbook(**BOMBS[bomb]))
    assert (response.status_code, "too large once unpacked" in response.text) == (422, True)


def test_an_ordinary_workbook_is_read(server):
    assert [each["text"] for each in upload(server, workbook()).json()["added"]] == ["Do you run?"]


def test_the_application_log_holds_nothing_personal_and_cannot_be_flooded(server):
    printed_at_start = len(server.output("gateway"))
    person = server.join(outcome=31.4159)
    server.http.put(
        "/me/outcome", json={"value": 271.828}, headers={"Authorization": f"Bearer {person.token}"}
    )
    server.http.get(server.login_link.strip())
    for _ in range(10 * ENTRIES_PER_MINUTE):
        with socket.create_connection(("127.0.0.1", int(server.port)), timeout=60) as connection:
            connection.sendall(f"nonsense {person.token}\r\n\r\n".encode())
            assert b" 400 " in connection.recv(100)
    written = server.output("gateway")[printed_at_start:]
    assert 0 < len(written.splitlines()) < 3 * ENTRIES_PER_MINUTE
    assert not re.search(rf"{person.token}|{server.owner.token}|31\.4159|271\.828|127\.0\.0", written)
