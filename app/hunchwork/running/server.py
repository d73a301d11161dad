"""The HTTP server of a process, with its health routes."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext

import uvicorn
from fastapi import FastAPI, Response

from hunchwork.running.connections import BoundedConnection
from hunchwork_shared.errors import Invalid

BACKLOG = 2048
DRAIN_S = 5


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise Invalid(f"Cannot listen on {host}:{port}: {cause}. Try another --port or --host.") from None


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def add_health_routes(app: FastAPI, is_ready: Callable[[], Awaitable[bool]]) -> None:
    @app.get("/healthz", include_in_schema=False)
    async def health() -> Response:
        return Response("ok", media_type="text/plain")

    @app.get("/readyz", include_in_schema=False)
    async def readiness() -> Response:
        return await health() if await is_ready() else Response("not ready", 503, media_type="text/plain")


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


async def serve_http(
    app: FastAPI, listener: socket.socket, trusted_proxies: str | None, stop: asyncio.Event
) -> None:
    """Serve until `stop` is set, then finish the requests under way."""
    config = uvicorn.Config(
        app,
        http=BoundedConnection,
        # An access log would hold participants' addresses, and the token of an owner's login link.
        access_log=False,
        log_config=None,
        proxy_headers=bool(trusted_proxies),
        forwarded_allow_ips=trusted_proxies,
        lifespan="off",
        ws="none",
        server_header=False,
        backlog=BACKLOG,
        timeout_graceful_shutdown=DRAIN_S,
    )
    server = _Server(config)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(server.serve([listener]))
        await stop.wait()
        server.should_exit = True
