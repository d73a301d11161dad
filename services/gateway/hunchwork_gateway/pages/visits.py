"""Settles, before any page runs, the language of a request and whether it comes from an embedded page.

A frame on another site may get no cookies. So there the token travels in the path, as
/s/STUDY/embed/TOKEN/answer, and the pages see that as /s/STUDY/answer.
"""

import re
from contextvars import ContextVar
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from hunchwork_gateway import language
from hunchwork_gateway.gateway import Gateway

NO_TOKEN = "-"
_EMBEDDED = re.compile(r"(?P<study>/s/[^/]+)/embed(?:/(?P<token>[\w-]+)(?P<page>/.*)?)?", re.ASCII)


class Embedding(NamedTuple):
    token: str
    origins: tuple[str, ...]


embedding: ContextVar[Embedding | None] = ContextVar("embedding", default=None)
accepted_languages = ContextVar("accepted_languages", default="")


class Visits:
    def __init__(self, app: ASGIApp, gateway: Gateway) -> None:
        self._app, self._studies = app, gateway.replica.studies

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].startswith("/api/"):
            return await self._app(scope, receive, send)
        study = self._studies.running.get(scope["path"].removeprefix("/s/").partition("/")[0])
        frame = None
        if study and study.rules.embed_origins and (parts := _EMBEDDED.fullmatch(scope["path"])):
            frame = Embedding(parts["token"] or NO_TOKEN, study.rules.embed_origins)
            # Without its cookies, a page that another site may frame is never the owner's.
            headers = [each for each in scope["headers"] if each[0] != b"cookie"]
            scope = {**scope, "path": parts["study"] + (parts["page"] or "").rstrip("/"), "headers": headers}
        accepted = Headers(scope=scope).get("accept-language", "")
        outside, others = embedding.set(frame), accepted_languages.set(accepted)
        try:
            with language.speaking(language.choose(study.rules.language if study else None, accepted)):
                return await self._app(scope, receive, send)
        finally:
            embedding.reset(outside)
            accepted_languages.reset(others)
