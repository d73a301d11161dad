"""Builds the Telegram bot and the mailer that the settings ask for."""

import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import httpx

from hunchwork.settings import Messaging
from hunchwork_gateway.chat.telegram.api import BotApi
from hunchwork_gateway.chat.telegram.bot import Bot
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.reminders.by_email import EmailReminders
from hunchwork_gateway.reminders.mail import Mailer
from hunchwork_gateway.reminders.outreach import Outreach
from hunchwork_shared.errors import Invalid

_ORIGIN = re.compile(r"https?://[A-Za-z0-9.:\[\]-]+")


@asynccontextmanager
async def open_outreach(gateway: Gateway, given: Messaging) -> AsyncIterator[Outreach]:
    public_url = (given.public_url or "").rstrip("/")
    if (given.smtp or given.telegram_webhook) and not _ORIGIN.fullmatch(public_url):
        raise Invalid("--smtp and --telegram-webhook need --public-url, such as https://study.example.org.")
    if given.telegram_webhook and not given.telegram_token:
        raise Invalid("--telegram-webhook needs --telegram-token.")
    if (given.smtp or given.telegram_token) and not gateway.sealer.has_secret:
        raise Invalid("Telegram and email need HUNCHWORK_SECRET, which encrypts chat ids and addresses.")
    bot = email = None
    if given.smtp:
        email = EmailReminders(gateway, Mailer(given.smtp, given.mail_from or "", given.smtp_tls), public_url)
    async with AsyncExitStack() as stack:
        if given.telegram_token:
            http = await stack.enter_async_context(httpx.AsyncClient())
            api = BotApi(http, given.telegram_api, given.telegram_token)
            bot = Bot(gateway, api, public_url if given.telegram_webhook else None)
        yield Outreach(gateway, bot, email)
