"""The one timer loop: heartbeats, deadlines, posts that are still waiting, and purges."""

import asyncio
from typing import TYPE_CHECKING

from discord.ext import tasks

from bot.chat.composing import log_failure
from bot.chat.workers import Tasks
from bot.store.outages import shard_of

if TYPE_CHECKING:
    from bot.chat.client import Gridmarshal

SWEEP_SECONDS = 10
PURGE_SECONDS = 3600
DAY = 86_400
AT_ONCE = 20


class Scheduler:
    """A sweep starts its chores and does not wait for them. One that is slow, such as a post
    behind a rate limit, then delays neither the others nor the heartbeat."""

    def __init__(self, bot: "Gridmarshal") -> None:
        self._bot = bot
        self.connected: set[int] = set()
        self.chores = Tasks()
        self._taken_on: set[int] = set()
        self._attending: set[str] = set()
        self._sweeping = asyncio.Lock()
        self._ticking = asyncio.Semaphore(AT_ONCE)
        self._posting = asyncio.Semaphore(AT_ONCE)
        self._purged_at = 0.0

    def _shard(self, guild: int) -> int:
        return shard_of(guild, self._bot.shard_count or 1)

    async def take_on(self, shard: int) -> None:
        """The shard has connected: whatever waited for it is done at once."""
        self.connected.add(shard)
        await self.loop()

    @tasks.loop(seconds=SWEEP_SECONDS)
    async def loop(self) -> None:
        try:
            async with self._sweeping:
                await self._sweep(set(self.connected))
        except Exception as error:
            log_failure("Housekeeping failed, and will be tried again", error)

    async def _sweep(self, shards: set[int]) -> None:
        run, service = self._bot.workers.run, self._bot.service
        store, now = service.store, service.clock()
        # First, so that an outage is on record before any deadline is judged.
        for shard in shards:
            await run(store.outages.beat, shard, self._bot.shard_count or 1, now)
        if new := shards - self._taken_on:
            # A shard has one process, so these claims were left by the one before this.
            for channel, guild in await run(store.outbox.claimed):
                if self._shard(guild) in new:
                    await run(store.outbox.release, channel)
            self._taken_on |= new
        due = dict(await run(store.encounters.due, now))
        for channel, guild in (due | dict(await run(store.outbox.waiting, now))).items():
            if self._shard(guild) in shards and channel not in self._attending:
                self._attending.add(channel)
                self.chores.start(self._attend(channel, tick=channel in due))
        if now - self._purged_at > PURGE_SECONDS and self._bot.is_ready():
            self._purged_at = now
            self.chores.start(self._purge(now))

    async def _attend(self, channel: str, *, tick: bool) -> None:
        try:
            if tick:
                async with self._bot.locks[channel], self._ticking:
                    await self._bot.workers.run(self._bot.service.tick, channel)
        except Exception as error:
            log_failure(f"The clock failed in channel {channel}", error)
        try:
            async with self._posting:
                await self._bot.courier.deliver(channel)
        finally:
            self._attending.discard(channel)

    async def _purge(self, now: float) -> None:
        """Compares what is stored with where the bot is, to notice a removal while offline too."""
        run, erasure = self._bot.workers.run, self._bot.service.store.erasure
        grace = self._bot.settings.purge_after_days * DAY
        try:
            for guild, left_at in (await run(erasure.guilds)).items():
                if not guild or self._shard(guild) not in self.connected:
                    continue
                present = self._bot.get_guild(guild) is not None
                if present == (left_at is not None):
                    await run(erasure.note_presence, guild, None if present else now)
                elif left_at is not None and now - left_at >= grace:
                    await run(erasure.forget_guild, guild, heavy=True)
        except Exception as error:
            log_failure("The purge failed, and will be tried again", error)
