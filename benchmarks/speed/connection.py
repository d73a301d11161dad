"""Just enough HTTP that the client is not what gets measured."""

import asyncio
import re

import msgspec

from benchmarks.speed.studies import STUDY_ID

API, PAGES = f"/api/v1/studies/{STUDY_ID}", f"/s/{STUDY_ID}"
_LENGTH = re.compile(rb"content-length: (\d+)")
_SET_COOKIE = re.compile(rb"set-cookie: (\w+)=([^;]*)")
_LOCATION = re.compile(rb"location: (\S+)")


class Refused(Exception):
    pass


class Connection:
    def __init__(self, reader, writer):
        self._reader, self._writer, self._token, self._cookies = reader, writer, "", {}

    @classmethod
    async def open(cls, port):
        return cls(*await asyncio.open_connection("127.0.0.1", int(port)))

    def close(self):
        self._writer.close()

    def sign_in(self, token, role="participant"):
        self._token, self._cookies = token, {f"hunchwork_{role}": token}

    async def call(self, method, path, body=None):
        """As a program calls the API."""
        return msgspec.json.decode(await self.call_undecoded(method, path, body))

    async def call_undecoded(self, method, path, body=None):
        headers = f"Authorization: Bearer {self._token}\r\nContent-Type: application/json\r\n"
        return (await self._send(method, path, msgspec.json.encode(body) if body else b"", headers))[1]

    async def browse(self, path, form=None, headers=""):
        """As a browser does: it keeps cookies, and follows a redirect."""
        cookies = "; ".join(f"{name}={value}" for name, value in self._cookies.items())
        headers += f"Accept-Language: en-GB,en;q=0.9\r\nCookie: {cookies}\r\n"
        head, page = await self._send("GET" if form is None else "POST", path, form or b"", headers)
        self._cookies.update((name.decode(), value.decode()) for name, value in _SET_COOKIE.findall(head))
        return await self.browse(target[1].decode()) if (target := _LOCATION.search(head)) else page

    async def _send(self, method, path, content, headers):
        start = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content)}\r\n"
        self._writer.write(f"{start}{headers}\r\n".encode() + content)
        head = await self._reader.readuntil(b"\r\n\r\n")
        reply = await self._reader.readexactly(int(length[1]) if (length := _LENGTH.search(head)) else 0)
        if not head.startswith((b"HTTP/1.1 20", b"HTTP/1.1 303")):
            raise Refused(f"{method} {path}: {head[9:12].decode()} {reply[-400:].decode(errors='replace')}")
        return head, reply
