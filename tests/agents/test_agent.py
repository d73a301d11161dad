import json

import httpx
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from hunchwork import Client, RequestError
from hunchwork.agents.endpoint import Endpoint, OutOfCalls
from hunchwork.agents.prompts import INSTRUCTIONS, ValueReply, read_reply
from hunchwork.cli import main
from hunchwork_gateway.replies import Task
from hunchwork_modeler.inputs import Views
from hunchwork_shared.errors import Unavailable
from tests.agents.model_server import completion, scripted_server
from tests.end_to_end.deployment import eventually
from tests.panel.builders import PanelHistory

SAID = [
    '```json\n{"value": 12, "source": "press"}\n```',
    "About twelve.",
    '{"value": null}',
    '{"value": 1e300}',
]


def test_an_agent_answers_skips_what_is_unusable_and_stops_at_its_cap(panel):
    requests = []

    def respond(request, body):
        requests.append((request.headers["Authorization"], body["messages"]))
        return completion(SAID[(len(requests) - 1) % len(SAID)])

    with scripted_server(respond) as url:
        command = [
            "agent",
            panel.invitation,
            "--endpoint",
            url,
            "--model",
            "tiny",
            "--api-key",
            "key",
            "--max-calls",
        ]
        assert (
            CliRunner()
            .invoke(main, [*command, "4"])
            .output.endswith("4 calls: 2 unusable, 1 done, 1 passed.\n")
        )
        assert CliRunner().invoke(main, [*command, "1"]).output.endswith("1 calls: 1 done.\n")

    assert len(requests) == 5
    eventually(lambda: panel.http.get("/model").json()["has_agents"])
    for key, (instructions, data) in requests:
        assert (key, instructions["content"]) == ("Bearer key", INSTRUCTIONS["answer"])
        assert json.loads(data["content"])["example"]["description"].startswith("Car number")
    log = (panel.folder / "data" / "log.sqlite-wal").read_bytes()
    assert b'"agent":"tiny"' in log
    with Client(panel.invitation) as person, pytest.raises(RequestError, match="as a person or as an agent"):
        person.join(consent=True)


def endpoint(url, calls):
    return Endpoint(httpx.Client(base_url=url), "tiny", calls)


def test_a_server_without_structured_output_is_asked_plainly_and_every_call_counts():
    with scripted_server(lambda _, body: (400, {}) if "response_format" in body else completion("hi")) as url:
        backend = endpoint(url, 3)
        assert [backend.complete("", "", {}) for _ in range(2)] == ["hi", "hi"]
        with pytest.raises(OutOfCalls):
            backend.complete("", "", {})


@pytest.mark.parametrize(("reply", "cause"), [((401, {}), "401"), ((200, {}), "not a chat completion")])
def test_a_broken_endpoint_stops_the_agent_rather_than_skipping_its_tasks(reply, cause):
    with scripted_server(lambda *_: reply) as url, pytest.raises(Unavailable, match=cause):
        endpoint(url, 9).complete("", "", {})


@given(st.text(), st.text(st.characters(exclude_characters="{}")))
def test_a_reply_is_one_object_of_the_right_shape_or_nothing(anything, chatter):
    task = Task("t.0", "answer")
    assert isinstance(read_reply(task, anything), ValueReply | None)
    assert read_reply(task, f'{chatter}{{"value": 2}}'.encode(errors="replace").decode()) == ValueReply(2)
    assert read_reply(task, '{"value": 2} or {"value": 3}') is None


def test_agents_of_one_model_are_one_source_and_can_be_left_out():
    history = PanelHistory(5)
    history.add(*(history.author(f"agent{n}").joins("api", 0, agent="tiny") for n in range(3)))
    history.run()
    views = Views.of(history.study)
    with_agents, without = views.current.table.cells, views.without_agents.table.cells
    assert (with_agents.sources, len(with_agents.participants)) == (["agent tiny"], 8)
    assert (without.sources, sorted(without.participants)) == ([], [f"p{n}" for n in range(5)])
