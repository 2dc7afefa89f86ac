"""One flow for every interaction: acknowledge it privately, run it, post, and reply."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from bot.chat.commands import CommandRunner, NotAMember, owner_of
from bot.chat.explanations import explain, outcome_of, visible_obstacle, why_undelivered
from bot.chat.forms import text_modal
from bot.chat.maps import MapParts, map_parts
from bot.chat.message_parts import (
    LARGEST_UPLOAD,
    LONGEST_MESSAGE,
    Attachment,
    components,
    log_failure,
)
from bot.chat.outbox_sender import OutboxSender, StillWaiting
from bot.chat.panels import OpenPanel, Panels, is_on_panel
from bot.chat.permissions import invite_link, missing
from bot.chat.statistics import Statistics
from bot.chat.tasks import Tasks
from bot.chat.uploads import Source
from bot.table.buttons import BACK_TO_PANEL
from bot.table.messages import Click, Reply, Request
from bot.workers import jobs
from bot.workers.errors import Busy, ResultLost, Stopped
from bot.workers.jobs import Answer, MapSource
from bot.workers.pool import Workers
from renderers.narration import Line, markdown
from rules.commands.command import Call
from rules.words import one_line

# The longest that a reply waits for its command's post.
POSTING_SECONDS = 2.5
UNSENT = "Your command worked, but Discord rejected the bot's reply. `/status` shows the position."
REFUSED = "Nothing happened, and Discord rejected the bot's message saying why. Try again."
UNPOSTED = "That is done and saved, but not posted yet: {}. The bot will keep trying."
WITHHELD = (
    "You are shown no secrets until the channel has been told, and that is not posted yet: {}. "
    "The bot will keep trying. Anything that your command changed is saved."
)


def request_from(interaction: discord.Interaction, what: Call | Click) -> Request:
    return Request(
        channel=str(interaction.channel_id),
        guild=interaction.guild_id or 0,
        user=str(interaction.user.id),
        name=one_line(interaction.user.display_name),
        what=what,
        interaction=str(interaction.id),
        manages_server=interaction.permissions.manage_guild,
        lacks=tuple(missing(interaction)),
        upload_limit=min(interaction.filesize_limit, LARGEST_UPLOAD),
    )


class Responder:
    def __init__(
        self, runner: CommandRunner, workers: Workers, sender: OutboxSender, statistics: Statistics
    ) -> None:
        self._runner, self._workers, self._sender = runner, workers, sender
        self._statistics = statistics
        self._panels = Panels()
        self.in_progress = Tasks()

    async def respond(
        self, interaction: discord.Interaction, request: Request, sources: Mapping[str, Source]
    ) -> None:
        """`sources` are the command's attachments, by the names that its options give them."""
        if isinstance(click := request.what, Click):
            request = replace(request, what=(click := self._panels.read(click)))
            if click.id.startswith("form:") and await self._open_form(interaction, request):
                return
        await self.in_progress.start(self._respond(interaction, request, sources))

    async def _open_form(self, interaction: discord.Interaction, request: Request) -> bool:
        """A form must be the first response. If there is none to show, the usual reply says why."""
        job, lanes = partial(jobs.command, request, {}), [self._workers.urgent]
        with suppress(Busy, Stopped):
            answer = await self._workers.run(job, owner_of(request), lanes)
            if answer and (form := answer.reply.form):
                short = form.model_copy(update={"id": self._panels.short_id(form.id)})
                await interaction.response.send_modal(text_modal(short))
                return True
        return False

    async def _respond(
        self, interaction: discord.Interaction, request: Request, sources: Mapping[str, Source]
    ) -> None:
        began = time.monotonic()
        # Always private: a public response would show everyone the options that were typed.
        # A tap on a panel makes no new message: the panel itself becomes the response.
        thinking = not is_on_panel(interaction, request.what)
        try:
            await interaction.response.defer(ephemeral=True, thinking=thinking)
        except Exception as error:
            # Discord has told the sender that it failed, so they will retry. Do not run it.
            log_failure("An interaction could not be acknowledged", error)
            self._statistics.record("failed", time.monotonic() - began)
            return
        member = interaction.client.get_guild(request.guild) is not None
        try:
            answer = await self._runner.run(request, sources, member=member)
            outcome = "refused" if answer.reply.error else "done"
        except NotAMember as refusal:
            # Sent as it is, since escaping would break the link.
            text = f"{refusal} {invite_link(interaction.application_id)}"
            await interaction.edit_original_response(content=text)
            self._statistics.record("refused", time.monotonic() - began)
            return
        except ResultLost as error:
            answer, outcome = (
                Answer(Reply(lines=[Line(text=explain(error))], posted=True)),
                "failed",
            )
        except Exception as error:
            answer, outcome = Answer(Reply(error=explain(error))), outcome_of(error)
        answer = await self._after_posting(interaction, request, answer)
        try:
            await self._send_reply(interaction, request, answer)
        except discord.NotFound as error:
            # The first of two quick taps may have replaced the panel that both were on.
            if thinking:
                log_failure("A reply could not be sent", error)
        except Exception as error:
            log_failure("A reply could not be sent", error)
            with suppress(discord.HTTPException):
                text = REFUSED if answer.reply.error else UNSENT
                await interaction.edit_original_response(content=text)
        if answer.reply.posted and answer.reply.turn:
            await self._panels.close_past(request.channel, answer.reply.turn)
        self._statistics.record(outcome, time.monotonic() - began)

    async def _after_posting(
        self, interaction: discord.Interaction, request: Request, answer: Answer
    ) -> Answer:
        """Waits a moment for the command's post, if it made one, and says if that is held up."""
        reply, seems_open = answer.reply, visible_obstacle(interaction) is None
        if not reply.posted:
            if seems_open and self._sender.is_blocked(request.channel):
                self._sender.deliver(request.channel, request.guild, hasten=True)
            return answer
        delivery = self._sender.deliver(request.channel, request.guild, hasten=seems_open)
        await asyncio.wait([delivery], timeout=POSTING_SECONDS)
        if obstacle := delivery.result() if delivery.done() else StillWaiting():
            cause = why_undelivered(interaction, obstacle)
            if reply.embargoed:
                return Answer(Reply(lines=[Line(text=WITHHELD.format(cause))]))
            reply.tell(UNPOSTED.format(cause))
        return answer

    async def _send_reply(
        self, interaction: discord.Interaction, request: Request, answer: Answer
    ) -> None:
        reply, drawn = answer.reply, MapParts()
        if answer.view:
            source = MapSource(answer.view, reply.encounter, reply.focus)
            drawn = await map_parts(self._workers, source, owner_of(request))
        attachments = [*(Attachment(*file) for file in reply.files.items()), *drawn.attachments]
        lines = [Line(text=reply.error)] if reply.error else [*reply.lines, *drawn.lines]
        tapped = interaction.message if is_on_panel(interaction, request.what) else None
        if not reply.panel and (tapped or reply.posted):
            spared = tapped.id if tapped else None
            await self._panels.close(request.channel, request.user, spared=spared)
        if not lines and not attachments:
            # The channel's post is the answer.
            await interaction.delete_original_response()
            return
        *leading, last = markdown(lines, LONGEST_MESSAGE, self._runner.mentions(request, reply))
        first, *more = _batches(attachments)
        rows = [(BACK_TO_PANEL,)] if tapped and reply.error else reply.rows
        files = [attachment.file() for attachment in first]
        view = components(self._panels.with_short_ids(rows))
        # An edit does not move a message, so one that is no longer the last is sent anew.
        is_last = self._sender.last_messages.is_last
        buried = tapped is not None and not is_last(int(request.channel), tapped.id)
        if leading and not buried:
            await interaction.edit_original_response(content=leading[0], attachments=[], view=None)
        for text in leading if buried else leading[1:]:
            await interaction.followup.send(text, ephemeral=True)
        shown: discord.WebhookMessage | discord.InteractionMessage
        if leading or buried:
            shown = await interaction.followup.send(
                last, files=files, view=view, ephemeral=True, wait=True
            )
        else:
            shown = await interaction.edit_original_response(
                content=last or None, attachments=files, view=view
            )
        if tapped and buried:
            await self._panels.close(request.channel, request.user, spared=tapped.id)
            with suppress(discord.NotFound):
                await interaction.delete_original_response()
        if reply.panel or (tapped and rows):
            panel = OpenPanel(shown.id, reply.turn, shown.delete, time.monotonic())
            await self._panels.keep(request.channel, request.user, panel)
        for batch in more:
            await interaction.followup.send(files=[each.file() for each in batch], ephemeral=True)


def _batches(attachments: Sequence[Attachment]) -> list[list[Attachment]]:
    """Groups that each fit in one request. There is always at least one."""
    batches: list[list[Attachment]] = [[]]
    for attachment in attachments:
        size = sum(len(each.data) for each in (*batches[-1], attachment))
        if batches[-1] and size > LARGEST_UPLOAD:
            batches.append([])
        batches[-1].append(attachment)
    return batches
