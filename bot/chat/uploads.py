"""Downloading attachments. It happens on the event loop, so a slow one holds no worker."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

import aiohttp
import discord

from bot.importers.limits import LARGEST_FILE, check_size
from bot.workers.errors import Busy
from rules.refusals import Unreadable

Source = discord.Attachment | discord.Asset
DOWNLOAD_SECONDS = 60
PATIENCE_SECONDS = 240
# Files wait in memory for a worker. One command brings two at most.
MOST_BYTES_HELD = 2 * LARGEST_FILE
# Further room that only a start with a small file may use, so that large files cannot hold it up.
RESERVED_BYTES, SMALL_FILE = LARGEST_FILE // 2, LARGEST_FILE // 10


class Downloads:
    def __init__(self) -> None:
        self._held = 0
        self._room = asyncio.Condition()

    @asynccontextmanager
    async def fetched(
        self, sources: Mapping[str, Source], *, starting: bool
    ) -> AsyncIterator[dict[str, bytes]]:
        sizes = [s.size for s in sources.values() if isinstance(s, discord.Attachment)]
        check_size(max(sizes, default=0))
        size = min(sum(sizes), MOST_BYTES_HELD)
        most = MOST_BYTES_HELD + (RESERVED_BYTES if starting and size <= SMALL_FILE else 0)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS), self._room:
                await self._room.wait_for(lambda: self._held + size <= most)
                self._held += size
        except TimeoutError:
            raise Busy from None
        try:
            yield {name: await _download(source) for name, source in sources.items()}
        finally:
            self._held -= size
            async with self._room:
                self._room.notify_all()


async def _download(source: Source) -> bytes:
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            return await source.read()
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        raise Unreadable(
            "That file could not be downloaded from Discord. Attach it again."
        ) from error
