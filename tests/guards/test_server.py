"""The HTTP server and its log, in this process, where a route can be broken and a wait shortened."""

import asyncio
import logging
import multiprocessing
import secrets
from concurrent.futures import ProcessPoolExecutor

import httpx
import pytest

from hunchwork.running import connections
from hunchwork.running.application_log import Discretion
from hunchwork.running.server import listen, serve_http, url_of
from hunchwork_gateway.participation.survey import SurveyParticipation
from hunchwork_shared.errors import Unavailable
from tests.guards.stage import API, PAGES

PRIVATE = secrets.token_hex(8)


@pytest.fixture
async def listener(survey):
    stop, listener = asyncio.Event(), listen("127.0.0.1", 0)
    serving = asyncio.create_task(serve_http(survey.app, listener, None, stop))
    yield listener
    stop.set()
    await serving


@pytest.fixture
def log(caplog):
    caplog.handler.addFilter(discretion := Discretion())
    yield caplog
    caplog.handler.removeFilter(discretion)


async def test_by_default_no_forwarded_header_counts_even_from_loopback(survey, listener):
    async with httpx.AsyncClient(base_url=url_of(listener), trust_env=False, timeout=60) as client:
        joined = await client.post(
            survey.path(PAGES), data={"consent": 0}, headers={"X-Forwarded-Proto": "https"}
        )
    assert "Secure" not in joined.headers["set-cookie"]


@pytest.mark.parametrize(
    "sent",
    [b"", b"GET / HTTP/1.1\r\n", b"POST /s/bmi HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nc"],
    ids=["nothing", "half a head", "half a body"],
)
async def test_a_request_that_never_ends_loses_its_connection(listener, monkeypatch, sent):
    monkeypatch.setattr(connections, "REQUEST_TIMEOUT_S", 0.05)
    reader, writer = await asyncio.open_connection(*listener.getsockname())
    writer.write(sent)
    assert await asyncio.wait_for(reader.read(), 30) == b""
    writer.close()


async def test_a_slow_reply_keeps_its_connection(survey, listener, monkeypatch):
    async def slowly(_):
        await asyncio.sleep(1.2)
        return survey.study

    monkeypatch.setattr(connections, "REQUEST_TIMEOUT_S", 1)
    monkeypatch.setattr(survey.gateway, "study", slowly)
    reader, writer = await asyncio.open_connection(*listener.getsockname())
    writer.write(b"GET /api/v1/studies/bmi HTTP/1.1\r\nHost: a\r\n\r\n")
    assert b" 200 " in await reader.readline()
    writer.close()


async def test_a_fault_is_logged_and_shown_without_what_was_sent(survey, listener, monkeypatch, log):
    async def choke(self, task_id, *_):
        try:
            {}[task_id]
        except KeyError as error:
            raise ExceptionGroup(task_id, [ValueError(self._secret)]) from error

    monkeypatch.setattr(SurveyParticipation, "reply", choke)
    token = survey.tokens["participant"]
    async with httpx.AsyncClient(base_url=url_of(listener), trust_env=False, timeout=60) as client:
        response = await client.post(
            survey.path(API + "/me/answers"),
            json={"task": PRIVATE, "value": 1},
            headers={"Authorization": f"Bearer {token}"},
        )
    assert response.status_code == 500
    assert all(word in log.text for word in ("in choke", "KeyError", "ValueError", "ExceptionGroup"))
    assert not any(word in log.text + response.text for word in (PRIVATE, token, "127.0.0.1"))


async def test_the_event_loops_own_reports_name_no_value(log):
    asyncio.get_running_loop().call_exception_handler(
        {"message": f"Exception in callback send({PRIVATE})", "exception": KeyError(PRIVATE), "peer": PRIVATE}
    )
    assert "KeyError" in log.text
    assert PRIVATE not in log.text


def test_a_worker_processs_frames_are_kept_and_its_message_is_not(log):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        logging.getLogger(__name__).error("It failed.", exc_info=pool.submit(int, "x" + PRIVATE).exception())
    assert "in _process_worker" in log.text
    assert PRIVATE not in log.text


@pytest.mark.parametrize(
    "error", [Unavailable("The disk is full."), OSError(28, "The disk is full.", PRIVATE)]
)
def test_what_an_operator_needs_of_a_failing_machine_is_kept(log, error):
    logging.getLogger(__name__).error("It failed.", exc_info=error)
    assert "The disk is full." in log.text
    assert PRIVATE not in log.text
