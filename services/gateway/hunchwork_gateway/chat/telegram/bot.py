"""Takes Telegram's updates, by long polling or a webhook, to the switchboard."""

import asyncio
import hmac
import logging
from collections import defaultdict
from contextlib import suppress

import msgspec
from msgspec import Raw, Struct

from hunchwork_gateway.chat.chats import REMEMBERED
from hunchwork_gateway.chat.messages import Heard
from hunchwork_gateway.chat.switchboard import Switchboard
from hunchwork_gateway.chat.telegram.api import BotApi
from hunchwork_gateway.gateway import Forbidden, Gateway
from hunchwork_shared.errors import HunchworkError, Invalid, Unavailable

WEBHOOK_PATH = "/telegram"
WANTED = ("message", "callback_query", "my_chat_member")
POLL_S = 25
RETRY_S = 3.0
MOST_PRESSES_OWED = 1_000

logger = logging.getLogger(__name__)


class _User(Struct):
    username: str = ""
    language_code: str = ""


class _Chat(Struct):
    id: int
    type: str


class _Message(Struct):
    message_id: int
    chat: _Chat
    sender: _User = msgspec.field(name="from", default_factory=_User)
    text: str = ""


class _Callback(Struct):
    id: str
    sender: _User = msgspec.field(name="from", default_factory=_User)
    message: _Message | None = None
    data: str = ""


class _Member(Struct):
    status: str


class _MemberChange(Struct):
    chat: _Chat
    new_chat_member: _Member


class Update(Struct):
    update_id: int
    message: _Message | None = None
    callback_query: _Callback | None = None
    my_chat_member: _MemberChange | None = None

    @property
    def address(self) -> str | None:
        """None unless it is from a private chat: a group would see each other's answers."""
        about = self.message or self.my_chat_member or (self.callback_query and self.callback_query.message)
        return str(about.chat.id) if about and about.chat.type == "private" else None


class _Numbered(Struct):
    update_id: int


def _read(update: Raw | bytes) -> Update:
    """One of a shape that we do not know is passed over, or it would block all that follow it."""
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(update, type=Update)
    with suppress(msgspec.DecodeError):
        return Update(msgspec.json.decode(update, type=_Numbered).update_id)
    raise Invalid("This is not from Telegram.")


class Bot:
    def __init__(self, gateway: Gateway, api: BotApi, webhook_base: str | None = None) -> None:
        """With `webhook_base`, the site's public URL, Telegram calls us. Otherwise we poll."""
        self.switchboard = Switchboard(gateway, api)
        self.username: str | None = None
        self._api, self._webhook_base = api, webhook_base
        # The same on every gateway. This also refuses to start without the deployment's secret.
        self._webhook_secret = gateway.sealer.lookups("", "webhook", "telegram")[0]
        self._presses: set[asyncio.Task[None]] = set()

    def link(self, ticket: str) -> str | None:
        """Opens the chat at a study's id or a token. None until Telegram has told us the bot's name."""
        return self.username and f"https://t.me/{self.username}?start={ticket}"

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.switchboard.run())
            try:
                await self._introduce()
                await (asyncio.Future() if self._webhook_base else self._poll())
            finally:
                for press in self._presses:
                    press.cancel()

    async def take_webhook(self, secret: str, body: bytes) -> None:
        if not (self._webhook_base and hmac.compare_digest(secret.encode(), self._webhook_secret.encode())):
            raise Forbidden("This is not from Telegram.")
        await self._take([_read(body)])

    async def _introduce(self) -> None:
        while self.username is None:
            try:
                if self._webhook_base:
                    url, secret = self._webhook_base + WEBHOOK_PATH, self._webhook_secret
                    await self._api.call(
                        "setWebhook", bool, url=url, secret_token=secret, allowed_updates=WANTED
                    )
                else:
                    await self._api.call("deleteWebhook", bool)
                self.username = (await self._api.call("getMe", _User)).username
            except HunchworkError as error:
                logger.warning("%s", error)
                await asyncio.sleep(RETRY_S)

    async def _poll(self) -> None:
        """An offset confirms all before it, so it moves only when they are in the log."""
        offset = 0
        while True:
            try:
                unread = await self._api.call(
                    "getUpdates",
                    list[Raw],
                    offset=offset,
                    limit=REMEMBERED,
                    timeout=POLL_S,
                    allowed_updates=WANTED,
                )
                updates = list(map(_read, unread))
                await self._take(updates)
                # After a quiet week the ids start afresh, perhaps below an offset that we had kept.
                offset = updates[-1].update_id + 1 if updates else 0
            except HunchworkError as error:
                logger.warning("%s", error)
                await asyncio.sleep(RETRY_S)

    async def _take(self, updates: list[Update]) -> None:
        chats = defaultdict(list)
        for update in updates:
            if update.address:
                chats[update.address].append(update)
        if not all(await asyncio.gather(*(self._take_in_order(*each) for each in chats.items()))):
            raise Unavailable("Some of Telegram's updates could not be stored, and will be read again.")

    async def _take_in_order(self, address: str, updates: list[Update]) -> bool:
        for update in updates:
            try:
                await self._take_one(address, update)
            except Unavailable:
                return False
            except Exception:
                # It would fail again, and until it was confirmed nobody else would be heard.
                logger.exception("An update from Telegram was dropped.")
        return True

    async def _take_one(self, address: str, update: Update) -> None:
        number = update.update_id
        if message := update.message:
            heard = Heard(message.text, None, number, message.message_id, message.sender.language_code)
            await self.switchboard.hear(address, heard)
        elif press := update.callback_query:
            heard = Heard(button=press.data or "|", id=number, language=press.sender.language_code)
            await self.switchboard.hear(address, heard)
            if len(self._presses) < MOST_PRESSES_OWED:
                self._presses.add(task := asyncio.create_task(self._stop_spinner(press.id)))
                task.add_done_callback(self._presses.discard)
        elif update.my_chat_member and update.my_chat_member.new_chat_member.status == "kicked":
            await self.switchboard.blocked(address)

    async def _stop_spinner(self, press_id: str) -> None:
        with suppress(HunchworkError):  # Telegram refuses once the press is old
            await self._api.call("answerCallbackQuery", bool, callback_query_id=press_id)
