"""One panel on each runner, finished by pages, web chat, Telegram, the Python client and an agent."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import httpx
import pytest

from hunchwork import Client
from hunchwork.agents.agent import run_agent
from hunchwork.agents.endpoint import Endpoint
from hunchwork.log_readers import open_history
from hunchwork_shared.events import ParticipantJoined, TaskAnswered
from tests.agents.model_server import model_server
from tests.chat.bot_api import TOKEN
from tests.end_to_end.deployment import PATIENCE_S, Deployment, eventually
from tests.panel.builders import PANEL

STUDY = PANEL.replace("task_minutes = 1", "examples = 3\nquestions = 1")
CHAT = 7_001_002_003
NUMBERS = itertools.count(11, 3)


def new_car():
    """A car's number is its mileage, and sets its price."""
    number = next(NUMBERS)
    return {
        "description": f"Car number {number}",
        "evidence": f"Sold for {9000 - 200 * number}",
        "source": "press",
    }


def value_in(text):
    return (re.search(r"Sold for (\d+)", text) or re.search(r"Car number (\d+)", text))[1]


def chat_reply(prompt, draft):
    """What to type, or None to wait."""
    if "Describe a real example" in prompt:
        draft[:] = [*new_car().values(), "yes"]
    if draft:
        return draft.pop(0)
    for words, reply in (("Do you agree?", "yep"), ("answer come from", "description"), ("no task", None)):
        if words in prompt:
            return reply
    return f"about {value_in(prompt)}"


def field(page, name):
    return unescape(re.search(f'name="{name}" value="(.*?)"', page)[1])


def on_pages(deployment, invitation):
    with httpx.Client(
        base_url=deployment.page, trust_env=False, follow_redirects=True, timeout=60
    ) as browser:
        browser.post(deployment.page, data={"consent": "0", "invitation": invitation}).raise_for_status()
        while 'name="task"' in (
            page := eventually(lambda: unless("data-waiting", browser.get("/answer").text))
        ):
            task = {"task": field(page, "task")}
            if 'name="evidence"' in page:
                browser.post("/example", data=task | new_car())
            else:
                browser.post("/answer", data=task | {"value": value_in(page)})


def unless(mark, page):
    return mark not in page and page


def in_web_chat(deployment, invitation):
    url, draft = f"{deployment.page}/chat?invitation={invitation}", []
    with httpx.Client(trust_env=False, follow_redirects=True, timeout=60) as browser:
        while "has finished" not in (page := eventually(lambda: unless("data-waits", browser.get(url).text))):
            prompt = unescape(re.search('id="prompt".*?>(.*?)</li>', page, re.DOTALL)[1])
            browser.post(url, data={"asked": field(page, "asked"), "text": chat_reply(prompt, draft)})


def on_telegram(telegram, invitation):
    telegram.type(CHAT, f"/start {invitation}")
    draft = []
    for number in itertools.count():
        (message,) = eventually(lambda number=number: telegram.sent[CHAT][number : number + 1])
        if "has finished" in message["text"]:
            return
        if (reply := chat_reply(message["text"], draft)) in message["buttons"]:
            telegram.press(message, reply)
        elif reply:
            telegram.type(CHAT, reply)


def in_python(deployment, invitation):
    with Client(f"{deployment.page}?invitation={invitation}") as me:
        me.join(consent=True)
        while task := me.next_task(PATIENCE_S):
            if task.example:
                me.answer(task, float(value_in(repr(task.example))))
            else:
                me.propose_example(**new_car(), task=task)


def as_agent(deployment, invitation):
    def think(_, data):
        return {"value": float(value_in(str(data["example"])))} if "example" in data else new_car()

    link = f"{deployment.page}?invitation={invitation}"
    with (
        model_server(think) as url,
        Client(link) as client,
        httpx.Client(base_url=url, trust_env=False) as http,
    ):
        run_agent(client, Endpoint(http, "tiny", 100), PATIENCE_S)


@pytest.mark.parametrize("servers", [(), ("kafka", "redis_url")], ids=["embedded", "on_kafka"])
def test_participants_of_every_kind_finish_one_panel(tmp_path, telegram, monkeypatch, request, servers):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    with Deployment(tmp_path, *map(request.getfixturevalue, servers)) as deployment:
        deployment.settings |= {"TELEGRAM_TOKEN": TOKEN, "TELEGRAM_API": telegram.url, "SECRET": "s" * 32}
        deployment.start(STUDY)
        with Client(deployment.login_link.strip()) as owner:
            invited = [link.partition("invitation=")[2] for link in owner.invite(5)]
        ways = [(way, deployment) for way in (on_pages, in_python, in_web_chat, as_agent)] + [
            (on_telegram, telegram)
        ]
        with ThreadPoolExecutor(5) as pool:
            for each in [
                pool.submit(*way, invitation) for way, invitation in zip(ways, invited, strict=True)
            ]:
                each.result()

        assert deployment.http.get(deployment.api).json()["progress"]["ending"] == "size"
        eventually(lambda: deployment.http.get("/table").json()[0]["cells"].get("miles") == [10] * 5)
        printed = deployment.output("gateway")

    with open_history(deployment.location("cars")) as history:
        events = [event for _, event in history.events()]
    workers = {each.actor for each in events if isinstance(each, TaskAnswered) and each.value}
    joined = [each for each in events if isinstance(each, ParticipantJoined) and each.actor in workers]
    assert sorted(each.agent or each.via for each in joined) == ["api", "chat", "telegram", "tiny", "web"]
    assert [
        secret for secret in (TOKEN, str(CHAT), "WARNING", "ERROR") if secret in f"{printed}{events}"
    ] == []
