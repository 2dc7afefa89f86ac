"""One flow for every interaction: acknowledge privately, play it, post, and reply."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import discord
from sqlalchemy.exc import OperationalError

from bot.chat.composing import LONGEST_MESSAGE, Attachment, components, draw, log_failure
from bot.chat.delivery import SHUT_THREAD
from bot.chat.permissions import missing
from bot.chat.uploads import Source, reader
from bot.commands.registry import is_heavy
from bot.table.messages import Click, Reply, Request
from renderers.narration import Line, markdown
from rules.commands.command import Call
from rules.refusals import Illegal, Refusal
from rules.words import listed, one_line

if TYPE_CHECKING:
    from bot.chat.client import Gridmarshal

NOT_STORED = "The bot could not write to its database, so nothing happened. Tell whoever hosts it."
BROKEN = "Something went wrong inside the bot, so nothing happened. Tell whoever hosts it."
UNSENT = (
    "That is done, but Discord would not take the bot's answer. `/status` shows how things are."
)
REFUSED = "Nothing happened, and Discord would not take the bot's explanation. Try again."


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


async def respond(
    bot: "Gridmarshal",
    interaction: discord.Interaction,
    request: Request,
    sources: Mapping[str, Source],
) -> None:
    await bot.answering.start(_respond(bot, interaction, request, sources))


def explain(error: BaseException) -> str:
    """What to tell the sender of a command that raised this. A fault is logged as well."""
    if isinstance(error, Refusal):
        return str(error)
    log_failure("A command failed", error)
    return NOT_STORED if isinstance(error, OperationalError) else BROKEN


async def _respond(
    bot: "Gridmarshal",
    interaction: discord.Interaction,
    request: Request,
    sources: Mapping[str, Source],
) -> None:
    # Always privately: a public response would show everyone the options that were typed.
    try:
        await interaction.response.defer(ephemeral=True, thinking=True)
    except Exception as error:
        # The sender has been shown a failure, and will try again: it must not happen twice.
        log_failure("An interaction could not be acknowledged", error)
        return
    try:
        reply = await _play(bot, interaction, request, sources)
    except Exception as error:
        reply = Reply(error=explain(error))
    if not reply.error and (obstacle := await bot.courier.deliver(request.channel)):
        reply.tell(_why_undelivered(interaction, obstacle))
    try:
        await _send_reply(bot, interaction, reply)
    except Exception as error:
        log_failure("A reply could not be sent", error)
        with suppress(discord.HTTPException):
            await interaction.edit_original_response(content=REFUSED if reply.error else UNSENT)


async def _play(
    bot: "Gridmarshal",
    interaction: discord.Interaction,
    request: Request,
    sources: Mapping[str, Source],
) -> Reply:
    if wait := bot.rate.seconds_to_wait(interaction.user.id, bot.service.clock()):
        raise Illegal(f"The limit is {bot.rate.per_minute} commands a minute. Wait {wait} s.")
    request = replace(request, lacks=tuple(missing(interaction)))
    if sources:
        request = replace(request, read_file=reader(sources))
    heavy = bool(sources) or is_heavy(request.what)
    async with bot.locks[request.channel]:
        return await bot.workers.run(bot.service.handle, request, heavy=heavy)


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


async def _send_reply(bot: "Gridmarshal", interaction: discord.Interaction, reply: Reply) -> None:
    attachments = [Attachment(name, data) for name, data in reply.files.items()]
    lines = [Line(text=reply.error)] if reply.error else reply.lines
    if reply.view:
        drawn = await bot.workers.run(
            draw, reply.view, reply.focus, bot.service.art_of(reply.encounter)
        )
        attachments, lines = attachments + drawn.attachments, lines + drawn.lines
    if not lines and not attachments:
        # The channel's post is the answer.
        await interaction.delete_original_response()
        return
    *leading, last = markdown(lines, LONGEST_MESSAGE)
    files, view = [attachment.file() for attachment in attachments], components(reply.rows)
    if not leading:
        await interaction.edit_original_response(content=last or None, attachments=files, view=view)
        return
    await interaction.edit_original_response(content=leading[0])
    for text in leading[1:]:
        await interaction.followup.send(text, ephemeral=True)
    await interaction.followup.send(last, files=files, view=view, ephemeral=True)
