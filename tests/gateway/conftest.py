"""A gateway in this process, on a real SQLite log, with workers that step only when a test says so."""

import asyncio
from contextlib import suppress

import httpx
import pytest

from hunchwork.studies import define_studies
from hunchwork_gateway.app import create_app
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.ownership import issue_owner_token
from hunchwork_gateway.rate_limits import RateLimits
from hunchwork_shared.codec import encode
from hunchwork_shared.logs.sqlite import open_sqlite_log
from hunchwork_shared.replica import Replica
from hunchwork_shared.stores import snapshot_key
from hunchwork_shared.stores.memory import MemoryStore
from hunchwork_shared.study_file import parse_study
from tests.studies.builders import STUDY


class Site:
    def __init__(self, replica):
        self.replica, self.store = replica, MemoryStore()

    async def serve(self, text=STUDY, **limits):
        file = parse_study(text)
        await define_studies(self.replica, [file])
        self.study = self.replica.studies.get(file.id)
        self.gateway = Gateway(self.replica, self.store, RateLimits(**limits))
        self.app = create_app(self.gateway)
        return self

    def client(self, token=None):
        return httpx.AsyncClient(
            transport=httpx.ASGITransport(self.app),
            base_url=f"http://site/api/v1/studies/{self.study.id}",
            headers={"Authorization": f"Bearer {token}"} if token else {},
        )

    def browser(self):
        transport = httpx.ASGITransport(self.app)
        return httpx.AsyncClient(transport=transport, base_url="http://site", follow_redirects=True)

    async def join(self, outcome=25):
        joined = await self.client().post("/participants", json={"consent": True})
        client = self.client(joined.json()["token"])
        if outcome is not None:
            (await client.put("/me/outcome", json={"value": outcome})).raise_for_status()
        return client

    async def owner(self):
        return self.client(await issue_owner_token(self.replica, self.study.id))

    async def step(self, *services, now_ms=0):
        for service in services:
            owed = service.owed(self.study, now_ms)
            await self.replica.record(*owed.decisions)
            key = snapshot_key(self.study.id, service.name)
            await self.store.put(key, owed.snapshot.position, encode(owed.snapshot))
        await self.gateway.published.refresh()


@pytest.fixture
async def blank_site(tmp_path):
    async with open_sqlite_log(tmp_path) as log:
        replica = Replica(log)
        following = asyncio.create_task(replica.follow())
        yield Site(replica)
        following.cancel()
        with suppress(asyncio.CancelledError):
            await following


@pytest.fixture
async def site(blank_site):
    return await blank_site.serve()
