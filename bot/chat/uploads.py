"""Attachments, fetched only when a command gets as far as reading one."""

import asyncio
from collections.abc import Callable, Mapping
from functools import cache

import aiohttp
import discord

from bot.importers.limits import check_size
from rules.refusals import Unreadable

Source = discord.Attachment | discord.Asset
DOWNLOAD_SECONDS = 60


def reader(sources: Mapping[str, Source]) -> Callable[[str], bytes]:
    """A blocking download function, which the service calls once it has checked the sender."""
    loop = asyncio.get_running_loop()

    @cache
    def read(name: str) -> bytes:
        if name not in sources:
            raise Unreadable("A file cannot be typed. Attach it.")
        source = sources[name]
        check_size(source.size if isinstance(source, discord.Attachment) else 0)
        download = asyncio.run_coroutine_threadsafe(source.read(), loop)
        try:
            return download.result(DOWNLOAD_SECONDS)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            download.cancel()
            raise Unreadable(
                "That file could not be downloaded from Discord. Attach it again."
            ) from error

    return read
