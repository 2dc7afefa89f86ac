"""Deleting the data of servers that removed the bot, and of channels that were deleted."""

from collections.abc import Callable
from zlib import crc32

import discord

from bot.chat.error_codes import UNKNOWN_CHANNEL
from bot.chat.message_parts import log_failure
from bot.chat.rate_limit import Pacer
from bot.service.pipeline import GameService
from bot.workers.pool import Workers

HOUR, DAY = 3600, 86_400
LOOKUPS_PER_SECOND = 5
GUILDS_PER_REQUEST = 200


class Purge:
    """It asks Discord rather than the cache, which misses whatever happened while disconnected."""

    def __init__(
        self,
        client: discord.Client,
        service: GameService,
        workers: Workers,
        pacer: Pacer,
        after_days: float,
    ) -> None:
        self._client, self._service, self._storage = client, service, workers.storage
        self._pacers = Pacer(LOOKUPS_PER_SECOND), pacer
        self._after = after_days * DAY

    async def run(self, now: float, is_ours: Callable[[int], bool]) -> None:
        """Call it once an hour. `is_ours` says whether this process serves a server."""
        try:
            stored = await self._storage(self._service.store.erasure.guilds)
            ours = {guild: left for guild, left in stored.items() if guild and is_ours(guild)}
            joined = await self._joined_guilds() if ours else set()
            await self._purge_guilds(now, ours, joined)
            await self._find_deleted_channels(now, joined & ours.keys())
            await self._purge_channels(now)
        except Exception as error:
            log_failure("The purge failed, and will be tried again", error)

    async def _pace(self) -> None:
        for pacer in self._pacers:
            await pacer.wait()

    async def _joined_guilds(self) -> set[int]:
        joined: set[int] = set()
        async for guild in self._client.fetch_guilds(limit=None, with_counts=False):
            if len(joined) % GUILDS_PER_REQUEST == 0:
                await self._pace()
            joined.add(guild.id)
        return joined

    async def _purge_guilds(
        self, now: float, stored: dict[int, float | None], joined: set[int]
    ) -> None:
        erasure = self._service.store.erasure
        for guild, left_at in stored.items():
            present = guild in joined
            if present == (left_at is not None):
                await self._storage(erasure.note_presence, guild, None if present else now)
            elif left_at is not None and now - left_at >= self._after:
                await self._storage(erasure.forget_guild, guild)

    async def _find_deleted_channels(self, now: float, guilds: set[int]) -> None:
        """Archived threads are not in the cache either, so each is looked up, once a day."""
        channels = self._service.store.channels
        deleted = await self._storage(channels.deleted)
        for channel, guild in await self._storage(channels.stored):
            its_hour = crc32(channel.encode()) % 24 == now // HOUR % 24
            if not its_hour or guild not in guilds or channel in deleted:
                continue
            if not self._client.get_channel(int(channel)) and await self._is_deleted(channel):
                await self._storage(self._service.suspend, channel)

    async def _is_deleted(self, channel: str) -> bool:
        await self._pace()
        try:
            await self._client.fetch_channel(int(channel))
        except (discord.NotFound, discord.Forbidden) as error:
            return error.code == UNKNOWN_CHANNEL
        return False

    async def _purge_channels(self, now: float) -> None:
        store = self._service.store
        for channel, deleted_at in (await self._storage(store.channels.deleted)).items():
            if now - deleted_at >= self._after:
                await self._storage(store.erasure.forget_channel, channel)
                await self._storage(store.channels.drop_note, channel)
