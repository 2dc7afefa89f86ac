"""One flow for every interaction: acknowledge it privately, run it, post, and reply."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import discord
from sqlalchemy.exc import OperationalError

from bot.chat.message_parts import LONGEST_MESSAGE, Attachment, components, draw, log_failure
from bot.chat.outbox_sender import SHUT_THREAD, OutboxSender
from bot.chat.permissions import missing
from bot.chat.rate_limit import RateLimit
from bot.chat.uploads import Source, reader
from bot.chat.workers import ChannelLocks, Tasks, Workers
from bot.commands.registry import is_heavy
from bot.service.pipeline import GameService
from bot.table.messages import Click, Reply, Request
from renderers.narration import Line, markdown
from rules.commands.command import Call
from rules.refusals import Illegal, Refusal
from rules.words import listed, one_line

NOT_STORED = "The bot could not write to its database, so nothing happened. Tell whoever hosts it."
BROKEN = "Something went wrong inside the bot, so nothing happened. Tell whoever hosts it."
UNSENT = "Your command worked, but Discord rejected the bot's reply. `/status` shows the position."
REFUSED = "Nothing happened, and Discord rejected the bot's message saying why. Try again."


def request_from(interaction: discord.Interaction, what: Call | Click) -> Request:
    return Request(
        channel=str(interaction.channel_id),
        guild=interaction.guild_id or 0,
        user=str(interaction.user.id),
        name=one_line(interaction.user.display_name),
        what=what,
        interaction=str(interaction.id),
        manages_server=interaction.permissions.manage_guild,
        upload_limit=interaction.filesize_limit,
    )


def explain(error: BaseException) -> str:
    """The message for the sender of a failed command. Anything but a refusal is also logged."""
    if isinstance(error, Refusal):
        return str(error)
    log_failure("A command failed", error)
    return NOT_STORED if isinstance(error, OperationalError) else BROKEN


class Responder:
    def __init__(
        self,
        service: GameService,
        workers: Workers,
        locks: ChannelLocks,
        sender: OutboxSender,
        rate: RateLimit,
    ) -> None:
        self._service, self._workers, self._locks = service, workers, locks
        self._sender, self._rate = sender, rate
        self.in_progress = Tasks()

    async def respond(
        self, interaction: discord.Interaction, request: Request, sources: Mapping[str, Source]
    ) -> None:
        """`sources` are the command's attachments, by the names that its options give them."""
        await self.in_progress.start(self._respond(interaction, request, sources))

    async def _respond(
        self,
        interaction: discord.Interaction,
        request: Request,
        sources: Mapping[str, Source],
    ) -> None:
        # Always private: a public response would show everyone the options that were typed.
        try:
            await interaction.response.defer(ephemeral=True, thinking=True)
        except Exception as error:
            # Discord has told the sender that it failed, so they will retry. Do not run it.
            log_failure("An interaction could not be acknowledged", error)
            return
        try:
            reply = await self._handle(interaction, request, sources)
        except Exception as error:
            reply = Reply(error=explain(error))
        if not reply.error and (obstacle := await self._sender.deliver(request.channel)):
            reply.tell(_why_undelivered(interaction, obstacle))
        try:
            await self._send_reply(interaction, reply)
        except Exception as error:
            log_failure("A reply could not be sent", error)
            with suppress(discord.HTTPException):
                await interaction.edit_original_response(content=REFUSED if reply.error else UNSENT)

    async def _handle(
        self,
        interaction: discord.Interaction,
        request: Request,
        sources: Mapping[str, Source],
    ) -> Reply:
        rate = self._rate
        if wait := rate.seconds_to_wait(interaction.user.id, self._service.clock()):
            raise Illegal(f"The limit is {rate.per_minute} commands a minute. Wait {wait} s.")
        request = replace(request, lacks=tuple(missing(interaction)))
        if sources:
            request = replace(request, read_file=reader(sources))
        heavy = bool(sources) or is_heavy(request.what)
        async with self._locks[request.channel]:
            return await self._workers.run(self._service.handle, request, heavy=heavy)

    async def _send_reply(self, interaction: discord.Interaction, reply: Reply) -> None:
        attachments = [Attachment(name, data) for name, data in reply.files.items()]
        lines = [Line(text=reply.error)] if reply.error else reply.lines
        if reply.view:
            drawn = await self._workers.run(
                draw, reply.view, reply.focus, self._service.art_of(reply.encounter)
            )
            attachments, lines = attachments + drawn.attachments, lines + drawn.lines
        if not lines and not attachments:
            # The channel's post is the answer.
            await interaction.delete_original_response()
            return
        *leading, last = markdown(lines, LONGEST_MESSAGE)
        files, view = [attachment.file() for attachment in attachments], components(reply.rows)
        if not leading:
            await interaction.edit_original_response(
                content=last or None, attachments=files, view=view
            )
            return
        await interaction.edit_original_response(content=leading[0])
        for text in leading[1:]:
            await interaction.followup.send(text, ephemeral=True)
        await interaction.followup.send(last, files=files, view=view, ephemeral=True)


def _why_undelivered(interaction: discord.Interaction, obstacle: Exception) -> str:
    if isinstance(obstacle, OperationalError):
        cause = "the bot could not write to its database"
    elif not isinstance(obstacle, discord.HTTPException) or obstacle.status >= 429:
        cause = "Discord is not taking messages just now"
    elif obstacle.code in SHUT_THREAD:
        cause = f"this thread is {SHUT_THREAD[obstacle.code]}"
    elif lacking := missing(interaction):
        cause = f"the bot lacks the permission {listed(lacking)} here"
    else:
        cause = "Discord refused the message"
    return f"That is done and saved, but not posted yet: {cause}. The bot will keep trying."
