"""Keeping Discord's slash commands up to date: the common ones, and each server's own."""

import hashlib
import json
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any, NamedTuple

import discord
from discord.ext import tasks

from bot.chat.message_parts import log_failure
from bot.chat.rate_limit import Pacer
from bot.chat.slash import common_layout, payload
from bot.chat.tasks import Locks
from bot.commands.slash_paths import system_layout
from bot.service.pipeline import GameService
from bot.store.slash_commands import Synced, global_memo, server_memo
from bot.workers.pool import Workers
from rules.systems import SYSTEM_IDS

SWEEP_SECONDS, SERVERS_PER_SWEEP = 10, 20
FULL_CHECK_SECONDS = 3600
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 30, 3600
# In place of a server's id, the commands that every server has.
GLOBAL = 0


class Retry(NamedTuple):
    at: float
    delay: float


class CommandSync:
    """Discord allows a server 200 new commands a day, so only a change is ever sent.

    After an upgrade every server may need a sync. They are done a few at each sweep, and a server
    whose members send a command goes first.
    """

    def __init__(
        self,
        client: discord.Client,
        tree: discord.app_commands.CommandTree[Any],
        service: GameService,
        workers: Workers,
        pacer: Pacer,
        *,
        syncs_global: bool,
    ) -> None:
        self._client, self._storage, self._pacer = client, workers.storage, pacer
        self._store, self._clock = service.store.slash_commands, service.clock
        self._tree, self._syncs_global = tree, syncs_global
        self._commands: Callable[[tuple[str, ...]], tuple[list[Any], str]] = lru_cache(64)(
            self._build
        )
        self.synced: dict[int, Synced] = {}
        self._waiting: dict[int, None] = {}
        self._retries: dict[int, Retry] = {}
        self._locks = Locks()
        self._forced, self._checked_at = "", 0.0

    async def start(self) -> None:
        """Call it before connecting, so that the common commands are there from the first."""
        self._forced = await self._storage(self._store.forced)
        self.synced = await self._storage(self._store.synced_servers)
        await self._sync_global()

    def recheck(self, guild: int) -> None:
        """Has the server's commands compared with its encounters, at the next sweep at latest."""
        self._waiting[guild] = None

    def is_waiting(self, guild: int) -> bool:
        return guild in self._waiting

    async def catch_up(self, guild: int) -> bool:
        """Syncs the server now if it is waiting. Returns whether its commands are up to date."""
        async with self._locks[guild]:
            if guild in self._waiting and self._may_try(guild):
                # Removed first, so that a change made during the sync is not missed.
                del self._waiting[guild]
                if not await self._sync_server(guild):
                    self.recheck(guild)
        return guild not in self._waiting

    @tasks.loop(seconds=SWEEP_SECONDS)
    async def loop(self) -> None:
        try:
            await self._sweep()
        except Exception as error:
            log_failure("The slash commands could not be checked, and will be again", error)

    async def _sweep(self) -> None:
        if (forced := await self._storage(self._store.forced)) != self._forced:
            self._forced, self._checked_at, self._retries = forced, 0, {}
        await self._sync_global()
        if self._clock() - self._checked_at > FULL_CHECK_SECONDS and self._client.is_ready():
            played = await self._storage(self._store.systems_played)
            self._checked_at = self._clock()
            for guild in dict.fromkeys([*played, *self.synced]):
                if self._is_stale(guild, played.get(guild, ())):
                    self.recheck(guild)
        for guild in [*filter(self._may_try, self._waiting)][:SERVERS_PER_SWEEP]:
            await self.catch_up(guild)

    def _may_try(self, scope: int) -> bool:
        # Until the global sync removes the first version's `/move`, a server's would show twice.
        ready = scope == GLOBAL or GLOBAL in self.synced
        return ready and (scope not in self._retries or self._retries[scope].at <= self._clock())

    def _systems(self, guild: int, played: Collection[str]) -> tuple[str, ...]:
        """A server that has deleted all of its encounters keeps the commands that it had."""
        kept = played or (self.synced[guild].systems if guild in self.synced else ())
        return tuple(system for system in SYSTEM_IDS if system in kept)

    def _is_stale(self, guild: int, played: Collection[str]) -> bool:
        """False for a server that the bot has left, or that another process serves."""
        systems = self._systems(guild, played)
        if not systems or self._client.get_guild(guild) is None:
            return False
        return guild not in self.synced or self.synced[guild].digest != self._digest(guild, systems)

    def _build(self, systems: tuple[str, ...]) -> tuple[list[Any], str]:
        """The commands of these systems, or with none the common commands, and their hash."""
        commands = payload(self._tree, system_layout(systems) if systems else common_layout())
        return commands, hashlib.sha256(json.dumps(commands).encode()).hexdigest()

    def _digest(self, scope: int, systems: tuple[str, ...]) -> str:
        guild = self._client.get_guild(scope)
        # Discord drops a server's commands when the bot is removed, so joining again is a change.
        joined = guild.me.joined_at if guild and guild.me else None
        parts = self._client.application_id, self._commands(systems)[1], self._forced, str(joined)
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    async def _sync_global(self) -> None:
        memo = global_memo(self._client.application_id or 0)
        if synced := await self._storage(self._store.synced, memo):
            self.synced[GLOBAL] = synced
        stale = synced is None or synced.digest != self._digest(GLOBAL, ())
        if stale and self._syncs_global and self._may_try(GLOBAL):
            await self._send(GLOBAL, (), memo)

    async def _sync_server(self, guild: int) -> bool:
        try:
            played = (await self._storage(self._store.systems_played, guild)).get(guild, ())
        except Exception as error:
            log_failure(f"The systems of server {guild} could not be read", error)
            return False
        if not self._is_stale(guild, played):
            return True
        return await self._send(guild, self._systems(guild, played), server_memo(guild))

    async def _send(self, scope: int, systems: tuple[str, ...], memo: str) -> bool:
        http, application = self._client.http, self._client.application_id or 0
        commands, digest = self._commands(systems)[0], self._digest(scope, systems)
        try:
            await self._pacer.wait()
            made = await (
                http.bulk_upsert_global_commands(application, commands)
                if scope == GLOBAL
                else http.bulk_upsert_guild_commands(application, scope, commands)
            )
            ids = {command["name"]: int(command["id"]) for command in made}
            synced = Synced(digest=digest, ids=ids, systems=systems)
            await self._storage(self._store.note_synced, memo, synced)
        except Exception as error:
            last = self._retries.get(scope)
            delay = min(2 * last.delay, LONGEST_RETRY_SECONDS) if last else FIRST_RETRY_SECONDS
            asked = error.retry_after if isinstance(error, discord.RateLimited) else 0
            self._retries[scope] = Retry(self._clock() + max(delay, asked), delay)
            whose = "The common slash commands" if scope == GLOBAL else f"Server {scope}'s commands"
            log_failure(f"{whose} could not be updated, and will be tried again", error)
            return False
        self.synced[scope] = synced
        self._retries.pop(scope, None)
        return True
