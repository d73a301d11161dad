import json
import os

from mcp import Client, StdioServerParameters

import hunchwork
from hunchwork.agents.mcp_server import create_server
from tests.end_to_end.deployment import HUNCHWORK


async def test_an_assistant_takes_a_task_and_reads_the_results(panel):
    command, *arguments = (*HUNCHWORK, "mcp", panel.invitation)
    async with Client(
        StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    ) as assistant:

        async def call(name, **given):
            result = await assistant.call_tool(name, given)
            return result.content[0].text if result.is_error else json.loads(result.content[0].text)

        tools = {tool.name for tool in (await assistant.list_tools()).tools}
        assert {"join", "next_task", "answer", "propose_question", "propose_example", "read_results"} <= tools
        assert (await call("read_study"))["kind"] == "panel"
        assert "not signed in" in await call("next_task")
        me = await call("join", model="assistant-1")
        task = await call("next_task")
        assert "must be one of" in await call("answer", task=task["id"], value=12, source="a dream")
        assert "asks for something else" in await call(
            "propose_question", task=task["id"], text="Red?", answer_type="yes_no"
        )
        await call("answer", task=task["id"], value=12, source="description")
        again = await call("join", model="assistant-1")
        assert (again["participant"], list(again["answers"].values())) == (me["participant"], [12])
        assert (await call("read_results"))["verdict"] in ("no_signal", "too_little_data")


async def test_an_assistant_cannot_work_as_the_person_whose_link_it_was_given(panel):
    with hunchwork.Client(panel.invitation) as person:
        link = f"{person.url}/resume?token={person.join(consent=True).token}"
    with hunchwork.Client(link) as client:
        async with Client(create_server(client)) as assistant:
            refusal = await assistant.call_tool("next_task", {})
    assert refusal.is_error
    assert "not signed in" in refusal.content[0].text
