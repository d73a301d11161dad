"""A study served over HTTP from a thread, for Chromium. Its services step only when told to."""

import asyncio
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal

from hunchwork.running.server import listen, serve_http, url_of
from hunchwork.studies import define_studies
from hunchwork_shared.authors import Author
from hunchwork_shared.events import INVITED
from hunchwork_shared.logs.memory import MemoryLog
from hunchwork_shared.replica import Replica
from hunchwork_shared.study_file import parse_study
from tests.gateway.conftest import Site


class Stage:
    def __init__(self, portal, site, origin):
        self.call, self.site, self.study = portal.call, site, site.study
        self.origin, self.url = origin, f"{origin}/s/{site.study.id}"

    def record(self, *events):
        self.call(self.site.replica.append, events)

    def step(self, *services, now_ms=0):
        self.call(partial(self.site.step, *services, now_ms=now_ms))

    def edit(self, text):
        self.call(define_studies, self.site.replica, [parse_study(text)])

    def invitation(self):
        """Always the same, since a member's id follows from it, and their lot of tasks from their id."""
        self.record(Author(self.study.id, INVITED, 0).holds_token("invited"))
        return f"{self.url}?invitation=invited"


@contextmanager
def staged(text):
    listener, stop = listen("127.0.0.1", 0), asyncio.Event()
    with start_blocking_portal() as portal:
        replica = Replica(MemoryLog())
        following = portal.start_task_soon(replica.follow)
        site = portal.call(Site(replica).serve, text)
        portal.start_task_soon(serve_http, site.app, listener, None, stop)
        try:
            yield Stage(portal, site, url_of(listener))
        finally:
            portal.call(stop.set)
            following.cancel()
