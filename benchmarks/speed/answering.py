"""One simulated client for each interface. It passes each answer through `timed`.

A client joins, gives an outcome, answers every question, and starts again as someone new.
"""

import re

from benchmarks.speed.connection import API, PAGES
from benchmarks.speed.studies import TYPES, value_for

CHAT_SCRIPT = "Prefer: return=minimal\r\n"
_TASK = re.compile(rb'name="done" value="(\d+)">\s*<input type="hidden" name="task" value="(q(\d+)\.\d+)"')
_ASKED = re.compile(rb'name="asked" value="(t:q(\d+)\.\d+)"')


async def join(connection, rng):
    connection.sign_in((await connection.call("POST", f"{API}/participants", {"consent": True}))["token"])
    await connection.call("PUT", f"{API}/me/outcome", {"value": rng.gauss(40, 4)})


async def send_answer(connection, task, rng):
    value = value_for(int(task["question"]["id"][1:]), rng)
    return await connection.call("POST", f"{API}/me/answers", {"task": task["id"], "value": value})


async def to_the_echo(connection, rng, timed):
    while True:
        await timed(connection.call, "POST", "/echo", {"task": "q1.0", "value": rng.randint(1, 5)})


async def by_api(connection, rng, timed):
    while True:
        await join(connection, rng)
        task = (await connection.call("GET", f"{API}/me/next"))["task"]
        while task:
            task = (await timed(send_answer, connection, task, rng))["next"]


async def by_page(connection, rng, timed):
    """The form's POST and the page that it leads to. The pause after each round costs one more page."""
    while True:
        await join(connection, rng)
        while task := _TASK.search(await connection.browse(f"{PAGES}/answer")):
            while task:
                form = b"done=%s&task=%s&value=%d" % (task[1], task[2], value_for(int(task[3]), rng))
                task = _TASK.search(await timed(connection.browse, f"{PAGES}/answer", form))


async def by_chat(connection, rng, timed):
    """The one request that the chat's script sends."""
    while True:
        await join(connection, rng)
        asked = _ASKED.search(await connection.browse(f"{PAGES}/chat"))
        assert asked, "the chat asked no question"
        while asked:
            value = value_for(question := int(asked[2]), rng)
            text = ("no", "yes")[value] if TYPES[question % len(TYPES)] == "yes_no" else str(value)
            form, earlier = b"asked=%s&text=%s" % (asked[1], text.encode()), asked[1]
            asked = _ASKED.search(await timed(connection.browse, f"{PAGES}/chat", form, CHAT_SCRIPT))
            assert not asked or asked[1] != earlier, "the chat did not take the answer"
