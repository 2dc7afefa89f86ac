"""The Discord client, which ties the parts together."""

import logging
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot.chat import forms, say_form
from bot.chat.command_sync import CommandSync
from bot.chat.commands import CommandRunner, owner_of
from bot.chat.explanations import explain
from bot.chat.message_parts import log_failure
from bot.chat.outbox_sender import OutboxSender
from bot.chat.permissions import invite_link
from bot.chat.purge import Purge
from bot.chat.rate_limit import Pacer, RateLimit
from bot.chat.responder import Responder, request_from
from bot.chat.scheduler import Scheduler
from bot.chat.slash import build_tree
from bot.chat.statistics import Statistics
from bot.chat.uploads import Source
from bot.commands.registry import declarations
from bot.service.pipeline import GameService
from bot.settings import Settings
from bot.table.messages import Click
from bot.workers import jobs
from bot.workers.errors import Busy, Stopped
from bot.workers.pool import Workers
from renderers.narration import escape
from rules.commands.command import Call
from rules.commands.parameters import Upload
from rules.refusals import Illegal
from rules.words import one_line

AVATAR_PIXELS = 256
CLOSING_SECONDS, LAST_POSTS_SECONDS = 17, 3
COMMAND_MOVED = (
    "That command has moved, so nothing happened. Send it as text with /do, or look it up with "
    "/help."
)
log = logging.getLogger(__name__)


class Tree(app_commands.CommandTree["Gridmarshal"]):
    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        """The default handler would log text that may be secret, and leave the sender waiting."""
        gone = isinstance(error, app_commands.CommandNotFound)
        why = COMMAND_MOVED if gone else explain(error.__cause__ or error)
        if not interaction.response.is_done():
            with suppress(discord.HTTPException):
                await interaction.response.send_message(escape(why), ephemeral=True)


class Gridmarshal(discord.AutoShardedClient):
    def __init__(self, settings: Settings, service: GameService, workers: Workers) -> None:
        shards: dict[str, Any] = {
            "shard_count": settings.shard_count,
            "shard_ids": settings.shard_ids,
        }
        super().__init__(
            # Neither is privileged. The second tells of new messages, without their text.
            intents=discord.Intents(guilds=True, guild_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            # Past this, a rate-limited post goes back to the outbox instead of sleeping.
            max_ratelimit_timeout=30,
            **shards,
        )
        self.settings = settings
        self.service = service
        self.workers = workers
        self.rate = RateLimit(settings.commands_per_minute)
        # Discord's limit is for the whole bot, so each process takes its shards' share of it.
        share = len(settings.shard_ids) / (settings.shard_count or 1) if settings.shard_ids else 1
        pacer = Pacer(max(1, int(settings.requests_per_second * share)))
        self.statistics = Statistics(workers, service.store.outbox)
        self.sender = OutboxSender(self, service, workers, pacer)
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        build_tree(self.tree, self._run, self._suggest)
        # The common commands belong to all shards, so only shard 0's process syncs them.
        first = 0 in (settings.shard_ids or [0])
        self.command_sync = CommandSync(
            self, self.tree, service, workers, pacer, syncs_global=first
        )
        runner = CommandRunner(service, workers, self.rate, self.command_sync)
        self.responder = Responder(runner, workers, self.sender, self.statistics)
        purge = Purge(self, service, workers, pacer, settings.purge_after_days)
        self.scheduler = Scheduler(self, service, workers, self.sender, purge)

    async def setup_hook(self) -> None:
        await self.command_sync.start()
        self.command_sync.loop.start()
        self.scheduler.loop.start()
        self.statistics.loop.start()

    async def close(self) -> None:
        self.command_sync.loop.cancel()
        self.scheduler.loop.cancel()
        self.statistics.loop.cancel()
        await self.responder.in_progress.finish(CLOSING_SECONDS)
        await self.sender.in_progress.finish(LAST_POSTS_SECONDS)
        await self.scheduler.jobs.finish(0)
        await super().close()
        self.workers.close()

    async def on_ready(self) -> None:
        log.info("Ready. To add the bot to a server: %s", invite_link(self.application_id or 0))

    async def on_error(self, event: str, /, *_: Any, **__: Any) -> None:
        log_failure(f"{event} failed", sys.exception() or Exception())

    async def on_message(self, message: discord.Message) -> None:
        if not message.flags.ephemeral:
            self.sender.last_messages.note(message.channel.id, message.id)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self.sender.last_messages.note_deleted(event.channel_id, event.message_id)

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        for message in event.message_ids:
            self.sender.last_messages.note_deleted(event.channel_id, message)

    async def on_shard_connect(self, shard: int) -> None:
        self.sender.last_messages.forget_all()
        await self.scheduler.add_shard(shard)

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        self.scheduler.connected.discard(shard)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.command_sync.recheck(guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.workers.storage(self.service.suspend, str(channel.id))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.workers.storage(self.service.suspend, str(event.thread_id))

    async def on_thread_join(self, thread: discord.Thread) -> None:
        """Posts may have been waiting for the bot to be added to a private thread."""
        self.sender.deliver(str(thread.id), thread.guild.id, hasten=True)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: dict[str, Any] = dict(interaction.data or {})
        self.sender.last_messages.watch(interaction)
        if await say_form.open_if_asked(interaction, data):
            return
        what: Click | Call
        if interaction.type is discord.InteractionType.component:
            what = Click(data["custom_id"], next(iter(data.get("values", ())), None))
        elif interaction.type is discord.InteractionType.modal_submit:
            what = say_form.submitted(data) or forms.submitted(data)
        else:
            return
        await self.responder.respond(interaction, request_from(interaction, what), {})

    async def _run(
        self, interaction: discord.Interaction, path: str, given: dict[str, Any]
    ) -> None:
        options: dict[str, str] = {}
        people: dict[str, str] = {}
        sources: dict[str, Source] = {}
        for name, value in (_avatar(interaction, path) | given).items():
            if isinstance(value, discord.User | discord.Member):
                options[name] = str(value.id)
                people[options[name]] = one_line(value.display_name)
            elif isinstance(value, discord.Attachment | discord.Asset):
                filename = value.filename if isinstance(value, discord.Attachment) else "avatar.png"
                options[name] = f"{name}/{filename}"
                sources[options[name]] = value
            else:
                options[name] = str(value)
        call = Call(path=path, options=options)
        request = replace(request_from(interaction, call), people=people)
        if forms.opens_form(call):
            job, urgent = partial(jobs.form, request, options), [self.workers.urgent]
            form = await self.workers.run(job, owner_of(request), urgent)
            if isinstance(form, str):
                raise Illegal(form)
            await interaction.response.send_modal(forms.modal_for(form))
        elif forms.opens_roster_form(call):
            await interaction.response.send_modal(forms.roster_modal(call))
        else:
            await self.responder.respond(interaction, request, sources)

    async def _suggest(
        self, interaction: discord.Interaction, path: str, option: str
    ) -> list[app_commands.Choice[str]]:
        typed = {name: str(value) for name, value in interaction.namespace if value is not None}
        request = request_from(interaction, Call(path=path, options=typed))
        try:
            job = partial(jobs.suggestions, request, option)
            found = await self.workers.run(job, owner_of(request), [self.workers.urgent])
        except (Busy, Stopped):
            return []
        except Exception as error:
            log_failure("Autocomplete failed", error)
            return []
        return [app_commands.Choice(name=label, value=value) for value, label in found]


def _avatar(interaction: discord.Interaction, path: str) -> dict[str, Any]:
    """The sender's avatar, for each option that takes it when no file is attached."""
    parameters = declarations()[path][0].parameters()
    avatar = interaction.user.display_avatar
    return {
        parameter.name: avatar.replace(size=AVATAR_PIXELS, format="png")
        for parameter in parameters
        if isinstance(parameter.type, Upload) and parameter.type.avatar
    }
