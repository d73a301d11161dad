"""Bounds on what one connection can make the server hold. Uvicorn's fast parser sets none."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 64 * 1024
MOST_PIPELINED = 16
REQUEST_TIMEOUT_S = 60


class BoundedConnection(HttpToolsProtocol):
    """An error in a parser's callback becomes a 400, and closes the connection."""

    # Received since the parser last handed anything over.
    _held_bytes = 0
    _timeout: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timeout()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timeout()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._start_timeout()
        self._held_bytes += len(data)
        super().data_received(data)
        if self._held_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's headers are too long.")

    def on_headers_complete(self) -> None:
        # What was received may include some of the body, so only a large amount is worth counting.
        if self._held_bytes > MAX_HEAD_BYTES and self._head_bytes() > MAX_HEAD_BYTES:
            raise ValueError("The request's headers are too long.")
        if len(self.pipeline) >= MOST_PIPELINED:
            raise ValueError("Too many requests are waiting on this connection.")
        self._held_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._stop_timeout()
        super().on_message_complete()
        if self.cycle.response_complete:
            self._start_timeout()  # the reply came before the body, which has put off the idle timer

    def _head_bytes(self) -> int:
        return len(self.url) + sum(len(name) + len(value) + len(b": \r\n") for name, value in self.headers)

    def _start_timeout(self) -> None:
        self._timeout = self._timeout or self.loop.call_later(REQUEST_TIMEOUT_S, self.transport.abort)

    def _stop_timeout(self) -> None:
        if self._timeout:
            self._timeout.cancel()
            self._timeout = None
