"""The gateway's part of a process. Apart from the rest, so that a worker does not load it."""

from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any

import click
from fastapi import FastAPI

from hunchwork.running.messaging import open_outreach
from hunchwork.settings import Listening, Messaging, Storage
from hunchwork.storage import open_sealer
from hunchwork.studies import study_templates
from hunchwork_gateway.app import create_app
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.links import login_path
from hunchwork_gateway.ownership import issue_owner_token
from hunchwork_gateway.rate_limits import RateLimits
from hunchwork_gateway.scratch import keep_removing_abandoned
from hunchwork_shared.events import DEPLOYMENT
from hunchwork_shared.replica import Replica
from hunchwork_shared.runners.eraser import keep_erasing
from hunchwork_shared.stores import Store


@asynccontextmanager
async def open_gateway(
    replica: Replica, store: Store, listening: Listening, storage: Storage, messaging: Messaging
) -> AsyncIterator[tuple[FastAPI, list[Coroutine[Any, Any, None]]]]:
    """The web application, and the work to keep running beside it."""
    limits = RateLimits()
    if listening.rate_limits:
        limits = RateLimits(
            listening.joins_per_day, listening.writes_per_minute, listening.proposals_per_hour
        )
    gateway = Gateway(replica, store, limits, sealer=open_sealer(storage))
    async with open_outreach(gateway, messaging) as outreach:
        app = create_app(gateway, outreach, study_templates())
        erasing = [keep_erasing(replica, store), keep_removing_abandoned()]
        yield app, [outreach.run(), gateway.published.keep_fresh(), *erasing]


async def announce(replica: Replica, url: str) -> None:
    administration = login_path(DEPLOYMENT, await issue_owner_token(replica, DEPLOYMENT))
    lines = [f"Hunchwork is running at {url}", f"  Administrator login:  {url}{administration}"]
    for study in list(replica.studies.running.values()):
        if study.is_restoring:
            lines.append(f"\n{study.rules.title} opens once the import of its backup has finished.")
            continue
        token = await issue_owner_token(replica, study.id)
        by_invitation = "by invitation; make links on the owner's page, or with `hunchwork invite`"
        lines += [
            f"\n{study.rules.title}",
            f"  Take part:    {by_invitation if study.rules.needs_invitation else f'{url}/s/{study.id}'}",
            f"  Owner login:  {url}{login_path(study.id, token)}",
        ]
    if not replica.studies.running:
        lines.append("It has no study yet. Start one from that link, or with `hunchwork init`.")
    click.echo("\n".join(lines))
