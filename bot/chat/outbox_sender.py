"""Taking posts from the outbox to their channels, in order and once each."""

import discord
from pydantic import ValidationError
from sqlalchemy.exc import OperationalError

from bot.chat.message_parts import (
    LONGEST_MESSAGE,
    MapParts,
    components,
    draw,
    in_words,
    log_failure,
)
from bot.chat.workers import ChannelLocks, Workers
from bot.service.pipeline import GameService
from bot.store.erasure import updated_message_memo
from bot.store.outbox import Claim
from bot.store.snapshots import content_hash
from bot.table.messages import Post
from renderers.narration import Line, markdown
from rules.model import Frozen
from rules.view.model import View

UNKNOWN_CHANNEL = 10003
SHUT_THREAD = {50083: "archived", 160005: "locked"}
UNSENDABLE = Line(
    text="A report could not be posted here. Read it with `/log`, and get buttons with `/panel`."
)


class LastMessage(Frozen):
    """The channel's last message, which later posts with the same key add to."""

    key: str
    message: int
    text: str


class OutboxSender:
    def __init__(self, client: discord.Client, service: GameService, workers: Workers) -> None:
        self._client, self._service, self._workers = client, service, workers
        self._locks = ChannelLocks()
        # Posts that are sent but still in the outbox, so that a database failure causes no repeat.
        self._unrecorded: dict[str, tuple[Claim, tuple[str, str | None]]] = {}

    async def deliver(self, channel: str) -> Exception | None:
        """Returns what stopped a post. That post stays in the outbox, and is tried again later."""
        try:
            async with self._locks[channel]:
                await self._empty_queue(channel)
        except Exception as error:
            log_failure(f"A post to channel {channel} failed", error)
            return error
        return None

    async def _empty_queue(self, channel: str) -> None:
        run, service = self._workers.run, self._service
        outbox = service.store.outbox
        while True:
            if channel in self._unrecorded:
                await run(outbox.delivered, *self._unrecorded[channel])
                del self._unrecorded[channel]
            claim = await run(outbox.claim, channel, service.clock())
            if claim is None:
                return
            try:
                last = await self._send(channel, claim.post)
            except Exception as error:
                if isinstance(error, discord.NotFound) and error.code == UNKNOWN_CHANNEL:
                    await run(service.suspend, channel)
                else:
                    await run(outbox.postpone, claim, service.clock())
                raise
            memo = last.model_dump_json() if last else None
            self._unrecorded[channel] = claim, (updated_message_memo(channel), memo)

    async def _send(self, channel: str, stored: str) -> LastMessage | None:
        """Sends a notice in place of a post that can never be sent and would block the queue."""
        try:
            return await self._send_post(channel, Post.model_validate_json(stored))
        except (ValidationError, discord.HTTPException) as error:
            if isinstance(error, discord.HTTPException) and not _is_bad_message(error):
                raise
            log_failure(f"A post to channel {channel} can never be sent", error)
        notice = Post(lines=(UNSENDABLE,), nonce=content_hash(stored.encode())[:20])
        await self._send_new(channel, notice, MapParts([], []))
        return None

    async def _send_post(self, channel: str, post: Post) -> LastMessage | None:
        """Returns what to remember about the message, if later posts may add to it."""
        view, drawn = await self._workers.run(self._prepare, post)
        if post.merge_key and (updated := await self._add_to_last(channel, post, drawn)):
            return updated
        try:
            message = await self._send_new(channel, post, drawn)
        except discord.HTTPException as error:
            # If the map cannot be attached (no permission, or too large), describe it in words.
            denied = isinstance(error, discord.Forbidden) and error.code not in SHUT_THREAD
            if not (view and drawn.attachments and (denied or _is_bad_message(error))):
                raise
            message = await self._send_new(channel, post, in_words(view))
        if not post.merge_key:
            return None
        return LastMessage(key=post.merge_key, message=message.id, text=message.content)

    def _prepare(self, post: Post) -> tuple[View | None, MapParts]:
        service = self._service
        try:
            view = service.view_in(post)
        except OperationalError:
            raise
        except Exception as error:
            log_failure("A post's position could not be read", error)
            view = None
        return view, draw(view, post.focus, service.art_of(post.encounter))

    async def _send_new(self, channel: str, post: Post, drawn: MapParts) -> discord.Message:
        target = self._client.get_partial_messageable(int(channel))
        called = {int(seat) for line in post.lines for seat in line.seats}
        mentions = discord.AllowedMentions.none()
        mentions.users = [discord.Object(user) for user in sorted(called)]
        *leading, last = markdown([*post.lines, *drawn.lines], LONGEST_MESSAGE)
        # Discord drops a repeat of a nonce, so a retry after a crash does not post twice.
        for index, text in enumerate(leading):
            await target.send(text, nonce=f"{post.nonce}-{index}", allowed_mentions=mentions)
        return await target.send(
            last,
            nonce=post.nonce,
            allowed_mentions=mentions,
            files=[attachment.file() for attachment in drawn.attachments],
            view=components(post.rows),
        )

    async def _add_to_last(self, channel: str, post: Post, drawn: MapParts) -> LastMessage | None:
        database = self._service.store.database
        memo = await self._workers.run(database.recall, updated_message_memo(channel))
        last = LastMessage.model_validate_json(memo) if memo else None
        if last is None or last.key != post.merge_key:
            return None
        text = "\n".join([last.text, *markdown([*post.lines, *drawn.lines], LONGEST_MESSAGE)])
        if len(text) > LONGEST_MESSAGE:
            return None
        message = self._client.get_partial_messageable(int(channel)).get_partial_message(
            last.message
        )
        try:
            await message.edit(
                content=text,
                attachments=[attachment.file() for attachment in drawn.attachments],
                allowed_mentions=discord.AllowedMentions.none(),
            )
        except discord.DiscordServerError:
            # The edit may have gone through, so retry it: a new message could be a duplicate.
            raise
        except discord.HTTPException:
            # Deleted, too old to edit, or in an archived thread: a new message will do.
            return None
        return last.model_copy(update={"text": text})


def _is_bad_message(error: discord.HTTPException) -> bool:
    """Whether Discord objects to what was sent, so that waiting would not help."""
    return error.status in (400, 413) and error.code not in SHUT_THREAD
