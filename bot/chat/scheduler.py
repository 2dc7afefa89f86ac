"""The one timer loop: heartbeats, deadlines, posts that are still waiting, and purges."""

import asyncio
from functools import partial

import discord
from discord.ext import tasks

from bot.chat.message_parts import log_failure
from bot.chat.outbox_sender import OutboxSender
from bot.chat.purge import Purge
from bot.chat.tasks import Tasks
from bot.service.pipeline import GameService
from bot.store.outages import shard_of
from bot.workers import jobs
from bot.workers.errors import Busy, DatabaseFailed, JobFailed, Overrun, ResultLost, WorkerDied
from bot.workers.lane import Owner
from bot.workers.pool import Workers

SWEEP_SECONDS = 10
PURGE_SECONDS = 3600
AT_ONCE = 20
STUCK_SECONDS = 3
HALTED = (
    "The bot could not carry out a deadline or an automatic turn, so the encounter is paused and "
    "its queued turns are cancelled. Any move starts it again."
)


class Scheduler:
    """A sweep starts its jobs without waiting for them.

    So a slow job, such as a rate-limited post, delays neither the other jobs nor the heartbeat.
    """

    def __init__(
        self,
        client: discord.Client,
        service: GameService,
        workers: Workers,
        sender: OutboxSender,
        purge: Purge,
    ) -> None:
        self._client, self._service, self._workers = client, service, workers
        self._sender, self._purge = sender, purge
        self.connected: set[int] = set()
        self.jobs = Tasks()
        self._seen_shards: set[int] = set()
        self._busy_channels: set[str] = set()
        self._sweeping = asyncio.Lock()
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
        run, service = self._workers.storage, self._service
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
                self.jobs.start(self._serve_channel(Owner(guild, channel), tick=channel in due))
        if now - self._purged_at > PURGE_SECONDS and self._client.is_ready():
            self._purged_at = now
            self.jobs.start(self._purge.run(now, lambda guild: self._shard(guild) in shards))

    async def _serve_channel(self, owner: Owner, *, tick: bool) -> None:
        try:
            if tick:
                await self._run_deadlines(owner)
        except Exception as error:
            log_failure(f"Deadlines could not be run in channel {owner.channel}", error)
        try:
            # A backlog is let in a few channels at a time, so that new posts need not wait for it.
            async with self._posting:
                delivery = self._sender.deliver(owner.channel, owner.guild)
                await asyncio.wait([delivery], timeout=STUCK_SECONDS)
            await delivery
        finally:
            self._busy_channels.discard(owner.channel)

    async def _run_deadlines(self, owner: Owner) -> None:
        """A deadline that cannot be run would be due at every sweep, so its encounter is paused."""
        try:
            if await self._workers.run(partial(jobs.deadlines, owner.channel), owner):
                return
        except (Busy, ResultLost):
            return
        except DatabaseFailed:
            raise
        except (Overrun, WorkerDied, JobFailed) as error:
            log_failure(f"A deadline was given up in channel {owner.channel}", error)
        await self._workers.storage(self._service.halt, owner.channel, HALTED)
