"""The one timer loop: heartbeats, deadlines, posts that are still waiting, and purges."""

import asyncio
from typing import TYPE_CHECKING

from discord.ext import tasks

from bot.chat.composing import log_failure
from bot.store.outages import shard_of

if TYPE_CHECKING:
    from bot.chat.client import Gridmarshal

SWEEP_SECONDS = 10
PURGE_SECONDS = 3600
DAY = 86_400
AT_ONCE = 20


class Housekeeper:
    def __init__(self, bot: "Gridmarshal") -> None:
        self._bot = bot
        self.connected: set[int] = set()
        self._purged_at = 0.0

    def _mine(self, guild: int) -> bool:
        return shard_of(guild, self._bot.shard_count or 1) in self.connected

    @tasks.loop(seconds=SWEEP_SECONDS)
    async def loop(self) -> None:
        try:
            await self.sweep()
        except Exception as error:
            log_failure("Housekeeping failed, and will be tried again", error)

    async def sweep(self) -> None:
        run, table = self._bot.workers.run, self._bot.table
        store, now = table.store, table.clock()
        # First, so that an outage is on record before any deadline is judged.
        beaten = set(self.connected)
        for shard in beaten:
            await run(store.outages.beat, shard, self._bot.shard_count or 1, now)
        due = await run(store.encounters.due, now)
        ours = [c for c, guild in due if shard_of(guild, self._bot.shard_count or 1) in beaten]
        await self._for_each(ours, tick=True)
        waiting = await run(store.outbox.waiting, now)
        await self._for_each(
            [channel for channel, guild in waiting if self._mine(guild)], tick=False
        )
        if now - self._purged_at > PURGE_SECONDS and self._bot.is_ready():
            self._purged_at = now
            await self._purge(now)

    async def _for_each(self, channels: list[str], *, tick: bool) -> None:
        for start in range(0, len(channels), AT_ONCE):
            await asyncio.gather(
                *(self._attend(c, tick=tick) for c in channels[start : start + AT_ONCE])
            )

    async def _attend(self, channel: str, *, tick: bool) -> None:
        try:
            if tick:
                async with self._bot.locks[channel]:
                    await self._bot.workers.run(self._bot.table.tick, channel)
            await self._bot.courier.deliver(channel)
        except Exception as error:
            log_failure(f"Housekeeping failed in channel {channel}", error)

    async def _purge(self, now: float) -> None:
        """Compares what is stored with where the bot is, to notice a removal while offline too."""
        run, erasure = self._bot.workers.run, self._bot.table.store.erasure
        for guild, left_at in (await run(erasure.guilds)).items():
            if not guild or not self._mine(guild):
                continue
            present = self._bot.get_guild(guild) is not None
            if present == (left_at is not None):
                await run(erasure.note_presence, guild, None if present else now)
            elif left_at is not None and now - left_at >= self._bot.settings.purge_after_days * DAY:
                await run(erasure.forget_guild, guild, heavy=True)
