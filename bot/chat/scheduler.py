"""The one timer loop: heartbeats, deadlines, posts that are still waiting, and purges."""

import asyncio

import discord
from discord.ext import tasks

from bot.chat.message_parts import log_failure
from bot.chat.outbox_sender import OutboxSender
from bot.chat.workers import ChannelLocks, Tasks, Workers
from bot.service.pipeline import GameService
from bot.store.outages import shard_of

SWEEP_SECONDS = 10
PURGE_SECONDS = 3600
DAY = 86_400
AT_ONCE = 20


class Scheduler:
    """A sweep starts its jobs without waiting for them.

    So a slow job, such as a rate-limited post, delays neither the other jobs nor the heartbeat.
    """

    def __init__(
        self,
        client: discord.Client,
        service: GameService,
        workers: Workers,
        locks: ChannelLocks,
        sender: OutboxSender,
        purge_after_days: float,
    ) -> None:
        self._client, self._service, self._workers = client, service, workers
        self._locks, self._sender = locks, sender
        self._purge_after = purge_after_days * DAY
        self.connected: set[int] = set()
        self.jobs = Tasks()
        self._seen_shards: set[int] = set()
        self._busy_channels: set[str] = set()
        self._sweeping = asyncio.Lock()
        self._ticking = asyncio.Semaphore(AT_ONCE)
        self._posting = asyncio.Semaphore(AT_ONCE)
        self._purged_at = 0.0

    def _shard(self, guild: int) -> int:
        return shard_of(guild, self._client.shard_count or 1)

    async def add_shard(self, shard: int) -> None:
        """Call it when a shard connects. It runs that shard's overdue work at once."""
        self.connected.add(shard)
        await self.loop()

    @tasks.loop(seconds=SWEEP_SECONDS)
    async def loop(self) -> None:
        try:
            async with self._sweeping:
                await self._sweep(set(self.connected))
        except Exception as error:
            log_failure("The scheduler's sweep failed, and will be tried again", error)

    async def _sweep(self, shards: set[int]) -> None:
        run, service = self._workers.run, self._service
        store, now = service.store, service.clock()
        # Heartbeats come first, so that an outage is recorded before any deadline is checked.
        for shard in shards:
            await run(store.outages.beat, shard, self._client.shard_count or 1, now)
        if new := shards - self._seen_shards:
            # Only one process runs a shard, so any claims on its posts are from a dead process.
            for channel, guild in await run(store.outbox.claimed):
                if self._shard(guild) in new:
                    await run(store.outbox.release, channel)
            self._seen_shards |= new
        due = dict(await run(store.encounters.due, now))
        for channel, guild in (due | dict(await run(store.outbox.waiting, now))).items():
            if self._shard(guild) in shards and channel not in self._busy_channels:
                self._busy_channels.add(channel)
                self.jobs.start(self._serve_channel(channel, tick=channel in due))
        if now - self._purged_at > PURGE_SECONDS and self._client.is_ready():
            self._purged_at = now
            self.jobs.start(self._purge(now))

    async def _serve_channel(self, channel: str, *, tick: bool) -> None:
        try:
            if tick:
                async with self._locks[channel], self._ticking:
                    await self._workers.run(self._service.tick, channel)
        except Exception as error:
            log_failure(f"Deadlines could not be run in channel {channel}", error)
        try:
            async with self._posting:
                await self._sender.deliver(channel)
        finally:
            self._busy_channels.discard(channel)

    async def _purge(self, now: float) -> None:
        """Deletes the data of servers that removed the bot, even while it was offline."""
        run, erasure = self._workers.run, self._service.store.erasure
        try:
            for guild, left_at in (await run(erasure.guilds)).items():
                if not guild or self._shard(guild) not in self.connected:
                    continue
                present = self._client.get_guild(guild) is not None
                if present == (left_at is not None):
                    await run(erasure.note_presence, guild, None if present else now)
                elif left_at is not None and now - left_at >= self._purge_after:
                    await run(erasure.forget_guild, guild, heavy=True)
        except Exception as error:
            log_failure("The purge failed, and will be tried again", error)
