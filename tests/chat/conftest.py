import asyncio

import pytest

from hunchwork_gateway.chat import switchboard
from hunchwork_gateway.chat.telegram import api, bot
from tests.chat.bot_api import running_bot_api
from tests.chat.world import World


@pytest.fixture
async def world(monkeypatch):
    for module, name in ((switchboard, "LOOK_EVERY_S"), (switchboard, "FIRST_RETRY_S"), (bot, "RETRY_S")):
        monkeypatch.setattr(module, name, 0.01)
    world = World()
    yield world
    for task in world.tasks:
        task.cancel()
    ends = await asyncio.gather(*world.tasks, return_exceptions=True)
    assert [end for end in ends if isinstance(end, Exception)] == []


@pytest.fixture
def telegram(monkeypatch):
    monkeypatch.setattr(api, "CHAT_GAP_S", 0)
    monkeypatch.setattr(api, "OVERALL_GAP_S", 0)
    with running_bot_api() as server:
        yield server
    assert server.breaches == []
