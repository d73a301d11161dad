"""The little of Telegram's Bot API that is needed, within its limits, and without leaking the token."""

import asyncio
import logging
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

import httpx
import msgspec
from msgspec import Raw, Struct

from hunchwork_gateway.chat.messages import Message, Unreachable
from hunchwork_shared.errors import Conflict, Invalid, Unavailable

TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)
LONGEST_TEXT = 4_096
CHAT_GAP_S, OVERALL_GAP_S = 1.0, 1 / 30
TIMEOUT_S = 60.0
# Buttons share a row only if their labels would not be cut short on a phone.
ROW_CHARACTERS = 24

T = TypeVar("T")


class _Parameters(Struct):
    retry_after: float = 1.0


class _Answer(Struct):
    ok: bool
    result: Raw = Raw()
    error_code: int = 0
    description: str = ""
    parameters: _Parameters = msgspec.field(default_factory=_Parameters)


class _Sent(Struct):
    message_id: int


def _without_token(record: logging.LogRecord) -> bool:
    return not re.search(f"/bot{TOKEN.pattern}/", record.getMessage())


# httpx logs each request's URL, and Telegram puts the token there.
logging.getLogger("httpx").addFilter(_without_token)


class BotApi:
    name = "telegram"

    def __init__(self, http: httpx.AsyncClient, base_url: str, token: str) -> None:
        if not TOKEN.fullmatch(token):
            raise Invalid("The Telegram token must look like 123456:ABC-DEF. BotFather gives you one.")
        self._http, self._url = http, f"{base_url.rstrip('/')}/bot{token}"
        # On the monotonic clock: when anyone may next be written to, and when each recent chat may.
        self._next_s = 0.0
        self._next_in_chat_s: dict[str, float] = {}

    async def call(self, method: str, shape: type[T], **parameters: object) -> T:
        """No error that it raises holds the URL, a chat id or anything that Telegram echoed."""
        answer = await self._post(method, parameters)
        while answer.error_code == 429:
            await asyncio.sleep(answer.parameters.retry_after)
            answer = await self._post(method, parameters)
        with suppress(msgspec.DecodeError):
            if answer.ok:
                return msgspec.json.decode(answer.result, type=shape)
        refusal = f"Telegram answered {method} with error {answer.error_code}."
        if answer.error_code == 403 or "chat not found" in answer.description:
            raise Unreachable(refusal)
        if answer.error_code == 409:
            raise Conflict("Another process is reading this Telegram bot's updates.")
        if answer.error_code in (401, 404):
            raise Unavailable("Telegram does not accept the bot's token. Check HUNCHWORK_TELEGRAM_TOKEN.")
        raise Invalid(refusal) if answer.error_code == 400 else Unavailable(refusal)

    async def _post(self, method: str, parameters: dict[str, object]) -> _Answer:
        with suppress(httpx.HTTPError, msgspec.DecodeError):
            response = await self._http.post(f"{self._url}/{method}", json=parameters, timeout=TIMEOUT_S)
            return msgspec.json.decode(response.content, type=_Answer)
        raise Unavailable(f"Telegram did not answer {method}.")

    async def send(self, address: str, message: Message) -> int:
        *opening, last = split(message.text)
        for text in opening:
            await self._send_text(address, text)
        keyboard = {"reply_markup": {"inline_keyboard": _rows(message)}} if message.buttons else {}
        return await self._send_text(address, last, **keyboard)

    async def _send_text(self, address: str, text: str, **more: object) -> int:
        await asyncio.sleep(self._next_in_chat_s.get(address, 0) - time.monotonic())
        slot_s = max(self._next_s, time.monotonic())
        self._next_s = slot_s + OVERALL_GAP_S
        await asyncio.sleep(slot_s - time.monotonic())
        no_preview = {"is_disabled": True}
        sent = await self.call(
            "sendMessage", _Sent, chat_id=int(address), text=text, link_preview_options=no_preview, **more
        )
        now_s = time.monotonic()
        recent = {chat: next_s for chat, next_s in self._next_in_chat_s.items() if next_s > now_s}
        self._next_in_chat_s = recent | {address: now_s + CHAT_GAP_S}
        return sent.message_id


def split(text: str) -> Iterator[str]:
    """Pieces that fit a message, cut between words where possible. Telegram counts UTF-16 units."""
    while text := text.strip():
        fitting = text[:LONGEST_TEXT].encode("utf-16-le")[: 2 * LONGEST_TEXT].decode("utf-16-le", "ignore")
        gap = max(fitting.rfind("\n"), fitting.rfind(" "))
        end = gap if len(fitting) < len(text) and gap > len(fitting) / 2 else len(fitting)
        yield text[:end]
        text = text[end:]


def _rows(message: Message) -> list[list[dict[str, str]]]:
    buttons = [{"text": each.label, "callback_data": each.data} for each in message.buttons]
    if len(buttons) * max(len(each.label) for each in message.buttons) <= ROW_CHARACTERS:
        return [buttons]
    return [[button] for button in buttons]
