"""Settles, before any page runs, what holds for the whole of a request."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from hunchwork_gateway import language
from hunchwork_gateway.gateway import Gateway


class Visits:
    def __init__(self, app: ASGIApp, gateway: Gateway) -> None:
        self._app, self._studies = app, gateway.replica.studies

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].startswith("/api/"):
            return await self._app(scope, receive, send)
        study = self._studies.running.get(scope["path"].removeprefix("/s/").partition("/")[0])
        accepted = Headers(scope=scope).get("accept-language", "")
        with language.speaking(language.choose(study.rules.language if study else None, accepted)):
            return await self._app(scope, receive, send)
