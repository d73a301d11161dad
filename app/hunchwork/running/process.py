"""The one place that wires services, a log, a store and a runner into a running process."""

import asyncio
import gc
import signal
import socket
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, suppress
from pkgutil import resolve_name
from typing import Any

import click
import uvicorn
from fastapi import FastAPI

from hunchwork.running.application_log import start_logging
from hunchwork.running.monitoring import Vitals, serve_metrics
from hunchwork.running.server import add_health_routes, listen, serve_http, url_of
from hunchwork.settings import DEFAULT_PORT, Listening, Messaging, Storage
from hunchwork.storage import following, open_log, open_store
from hunchwork.studies import define_studies
from hunchwork_shared.errors import Invalid
from hunchwork_shared.fold import Studies
from hunchwork_shared.logs import Log
from hunchwork_shared.replica import Replica
from hunchwork_shared.runners.embedded import run_embedded
from hunchwork_shared.service import Service
from hunchwork_shared.stores import Store
from hunchwork_shared.study_file import StudyFile

# A worker whose snapshot has been out of date for this long is not ready.
STALE_S = 900
# With Python's 700, the requests under way set off a collection many times a second.
OBJECTS_PER_COLLECTION = 20_000

# Run beside the gateway, and given its URL and its studies.
Companion = Callable[[str, Studies], Coroutine[Any, Any, None]]


class Process:
    def __init__(
        self,
        services: Sequence[str],
        studies: Sequence[StudyFile],
        listening: Listening,
        storage: Storage,
        messaging: Messaging | None = None,
    ) -> None:
        if bool(storage.kafka) != bool(storage.redis):
            raise Invalid("--kafka and --redis go together: give both, or neither for the embedded log.")
        if "moderation" in services and any(study.embeddings for study in studies):
            resolve_name("hunchwork_moderation.screening:require_embeddings")()
        self._has_gateway = "gateway" in services
        self._workers: list[Service] = [
            resolve_name(f"hunchwork_{name}.service:{name.upper()}") for name in services if name != "gateway"
        ]
        self._studies, self._listening, self._storage = studies, listening, storage
        self._messaging = messaging or Messaging()
        self._stop = asyncio.Event()
        self._serving = False

    def run(self, companion: Companion | None = None) -> None:
        """Run until SIGINT or SIGTERM. If any part fails, the whole process stops with its error."""
        start_logging()
        gc.set_threshold(OBJECTS_PER_COLLECTION)
        fastest_loop = uvicorn.Config("", log_config=None).get_loop_factory()
        with asyncio.Runner(loop_factory=fastest_loop) as runner, suppress(asyncio.CancelledError):
            runner.run(self._run(companion))

    async def _run(self, companion: Companion | None) -> None:
        self._stop_on_signals()
        async with AsyncExitStack() as stack:
            listener = self._listen()
            log = await stack.enter_async_context(open_log(self._storage))
            store = await stack.enter_async_context(open_store(self._storage, log))
            replica = await stack.enter_async_context(following(log)) if self._has_gateway else None
            await self._define_studies(log, replica)
            tasks = await stack.enter_async_context(asyncio.TaskGroup())

            def start(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
                task = tasks.create_task(work)
                stack.callback(task.cancel)
                return task

            workers, vitals = self._runner(log, replica, store)
            start(workers)
            if self._listening.metrics_port:
                serve_metrics(self._listening.host, self._listening.metrics_port)
                start(vitals.keep_measuring())
            app = FastAPI(openapi_url=None)
            if replica and listener:
                from hunchwork.running.gateway_wiring import announce, open_gateway

                opening = open_gateway(replica, store, self._listening, self._storage, self._messaging)
                app, background = await stack.enter_async_context(opening)
                for work in background:
                    start(work)
                if self._listening.login_links:
                    await announce(replica, url_of(listener))
                if companion:
                    start(self._until_stopped(start(companion(url_of(listener), replica.studies))))
            elif listener:
                click.echo(f"The {self._workers[0].name} service reports its health at {url_of(listener)}")
            add_health_routes(app, vitals.is_ready)
            gc.freeze()  # all that exists now lives as long as the process; collections need not walk it
            self._serving = True
            proxies = self._listening.trusted_proxies
            await (serve_http(app, listener, proxies, self._stop) if listener else self._stop.wait())

    def _stop_on_signals(self) -> None:
        loop, main = asyncio.get_running_loop(), asyncio.current_task()
        assert main is not None

        def stop() -> None:
            if self._serving and not self._stop.is_set():
                self._stop.set()
            else:
                main.cancel()

        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: loop.call_soon_threadsafe(stop))

    async def _until_stopped(self, task: asyncio.Task[None]) -> None:
        await self._stop.wait()
        task.cancel()

    def _listen(self) -> socket.socket | None:
        host, port = self._listening.host, self._listening.port
        if port is None:
            return listen(host, DEFAULT_PORT) if self._has_gateway else None
        return listen(host, port)

    async def _define_studies(self, log: Log, replica: Replica | None) -> None:
        if replica:
            await define_studies(replica, self._studies)
        elif self._studies:
            async with following(log) as briefly:
                await define_studies(briefly, self._studies)

    def _runner(
        self, log: Log, replica: Replica | None, store: Store
    ) -> tuple[Coroutine[Any, Any, None], Vitals]:
        if replica and not (self._workers and self._storage.kafka):
            vitals = Vitals(replica, replica.reached.keys, lambda: True)
            return run_embedded(self._workers, replica, store), vitals
        from hunchwork_shared.logs.kafka import KafkaLog
        from hunchwork_shared.runners.kafka import KafkaRunner

        assert isinstance(log, KafkaLog)
        runner = KafkaRunner(self._workers, log, store)
        if replica:
            # One study that cannot be fitted must not take the gateway out of service.
            return runner.run(), Vitals(replica, replica.reached.keys, runner.has_caught_up)

        def is_working() -> bool:
            return runner.has_caught_up() and all(each.snapshot_age_s() < STALE_S for each in runner.workers)

        return runner.run(), Vitals(runner.replica, lambda: runner.assigned, is_working)
