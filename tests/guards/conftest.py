import asyncio

import pytest

from hunchwork_shared.runners.jobs import JobProcess
from tests.guards.stage import KINDS, staged


@pytest.fixture(autouse=True)
def _exports_in_a_thread(monkeypatch):
    """Every walk asks for the exports, and a process for each would take most of the time."""
    monkeypatch.setattr(JobProcess, "run", lambda _, job: asyncio.to_thread(job))


@pytest.fixture
async def survey():
    async with staged() as stage:
        yield stage


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param
