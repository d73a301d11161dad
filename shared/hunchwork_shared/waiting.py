"""Sleeping until there is news, but not for ever."""

import asyncio
from contextlib import suppress


async def wait_at_most(seconds: float, news: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await news.wait()
