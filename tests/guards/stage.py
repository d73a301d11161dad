"""A gateway on a log in memory, with a study, a neighbouring study, and one of everybody."""

import asyncio
import os
import re
from contextlib import asynccontextmanager

import httpx

from hunchwork.commands.serve import serve
from hunchwork.studies import define_studies
from hunchwork_gateway.app import create_app
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.ownership import Ownership, access, issue_invitations, issue_owner_token
from hunchwork_gateway.participation import take_part
from hunchwork_gateway.participation.joining import join
from hunchwork_gateway.rate_limits import RateLimits
from hunchwork_ingest.service import INGEST
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.authors import Author, digest, new_token, now_ms
from hunchwork_shared.codec import encode
from hunchwork_shared.events import DEPLOYMENT, OWNER
from hunchwork_shared.logs.memory import MemoryLog
from hunchwork_shared.panel_settings import SMALLEST_GROUP
from hunchwork_shared.questions import Question
from hunchwork_shared.replica import Replica
from hunchwork_shared.sealing import Sealer
from hunchwork_shared.stores import snapshot_key
from hunchwork_shared.stores.memory import MemoryStore
from hunchwork_shared.study_file import parse_study
from tests.panel.builders import PANEL
from tests.studies.builders import STUDY

# How many times the usual number of random cases to try.
EFFORT = int(os.environ.get("FUZZ_EFFORT", 1))
KINDS = {"survey": STUDY, "panel": PANEL}
NEIGHBOUR = parse_study(STUDY.replace('"bmi"', '"other"'))
API, PAGES = "/api/v1/studies/{study}", "/s/{study}"
COOKIES = ("hunchwork_participant", "hunchwork_owner", "hunchwork_administrator")
DEFAULTS = {option.name: option.default for option in serve.params}
DEFAULT_LIMITS = RateLimits(**{name: DEFAULTS[name] for name in RateLimits.__dataclass_fields__})


class Stage:
    def __init__(self, limits):
        self.log, self.store = MemoryLog(), MemoryStore()
        self.replica = Replica(self.log)
        self.gateway = Gateway(self.replica, self.store, limits, sealer=Sealer(("s" * 32,)))
        self.app = create_app(self.gateway)

    async def cast(self, text):
        file = parse_study(text)
        await define_studies(self.replica, [file, NEIGHBOUR])
        self.study = study = self.replica.studies.get(file.id)
        self.owner = Ownership(self.gateway, study)
        tokens = self.tokens = {
            "stranger": None,
            "participant": await self.join(),
            "another study's participant": await self.join("other"),
            "another study's owner": await issue_owner_token(self.replica, "other"),
            "invitee": await self.invitation(),
            "revoked": await self.join(),
            "expired": new_token(),
            "moderator": await access.add_moderator(self.owner, "Mo"),
            "owner": await issue_owner_token(self.replica, study.id),
            "administrator": await issue_owner_token(self.replica, DEPLOYMENT),
        }
        tokens["reader of the log"] = digest(tokens["owner"])
        await (await self.me(tokens["revoked"])).sign_out()
        await self.replica.record(Author(study.id, OWNER, 0).holds_token(tokens["expired"], expires_ms=1))
        self.names = await self._give_the_routes_something_to_name()

    async def _give_the_routes_something_to_name(self):
        me, proposal = await self.me(), "none"
        question = name = next(iter(self.study.columns))
        if self.study.rules.kind == "survey":
            await me.report_value(25.0)
            await me.reply(f"{question}.0", 3.0)
            proposal = await me.propose(Question(text="Do you cycle to work?", type="yes_no"), 1.0)
        else:
            for _ in range(SMALLEST_GROUP):
                await self.join()
            await self.schedule()
            name = next(iter(self.study.panel.members[me.participant.id].held), name)
        return {
            **dict.fromkeys(("proposal", "item"), proposal),
            **dict.fromkeys(("target", "example"), "mine"),
            "study": self.study.id,
            "question": question,
            "name": name,
            "participant": me.participant.id,
            "grant": access.grants(self.owner)[0].id,
            "section": "about",
            "purpose": "stop",
        }

    async def schedule(self):
        while decisions := SCHEDULER.owed(self.study, now_ms()).decisions:
            await self.replica.record(*decisions)

    async def publish(self):
        counts = INGEST.owed(self.study, now_ms()).snapshot
        await self.store.put(snapshot_key(self.study.id, INGEST.name), counts.position, encode(counts))
        await self.gateway.published.refresh()

    async def invitation(self, study_id=None, shared=False):
        return (await issue_invitations(self.replica, study_id or self.study.id, 1, shared))[0]

    async def join(self, study_id=None):
        study = self.replica.studies.get(study_id or self.study.id)
        return (await join(self.gateway, study, "", "api", invitation=await self.invitation(study.id))).token

    async def me(self, token=None):
        return await take_part(self.gateway, self.study.id, token or self.tokens["participant"])

    def path(self, pattern):
        return pattern.format(**self.names)

    @property
    def stored(self):
        return b"\n".join(self.log._records).decode()

    def client(self, token=None, address="192.0.2.1", scheme="http", **options):
        headers = {"Authorization": f"Bearer {token}", "Cookie": "; ".join(f"{c}={token}" for c in COOKIES)}
        return httpx.AsyncClient(
            transport=httpx.ASGITransport(self.app, client=(address, 1)),
            base_url=f"{scheme}://site",
            headers=headers if token else {},
            **options,
        )

    async def call(self, route, token, **options):
        """It shows the token in every way that any route accepts one."""
        method, pattern = route.split(" ")
        if token and pattern.endswith(("/login", "/resume")):
            options["params"] = {"token": token} | options.get("params", {})
        return await self.client(token).request(method, self.path(pattern), **options)


@asynccontextmanager
async def staged(kind="survey", rules="", limits=None):
    stage = Stage(limits or RateLimits())
    following = asyncio.create_task(stage.replica.follow())
    try:
        await stage.cast(re.sub(r"(?=\n\[outcome\])", rules, KINDS[kind], count=1))
        yield stage
    finally:
        following.cancel()


def routes_of(app):
    """Such as "GET /s/{study}". A mount is named by its path alone."""
    return [f"{method} {route.path}" for route in app.routes for method in getattr(route, "methods", ["GET"])]
