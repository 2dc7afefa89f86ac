"""Taking posts from the outbox to their channels, in order and once each."""

from functools import partial
from typing import TYPE_CHECKING

import discord

from bot.chat.composing import LONGEST_MESSAGE, Drawn, components, draw, in_words, log_failure
from bot.chat.workers import ChannelLocks
from bot.service.messages import Post
from bot.store.erasure import updated_message_memo
from renderers.narration import markdown
from rules.model import Frozen

if TYPE_CHECKING:
    from bot.chat.client import Gridmarshal

UNKNOWN_CHANNEL = 10003
TOO_LARGE = 40005


class Updatable(Frozen):
    """The channel's last message, which later posts with the same key add to."""

    key: str
    message: int
    text: str


class Courier:
    def __init__(self, bot: "Gridmarshal") -> None:
        self._bot = bot
        self._locks = ChannelLocks()

    async def deliver(self, channel: str) -> bool:
        """False if a post could not go out. It stays in the outbox, and is tried again later."""
        run, table = self._bot.workers.run, self._bot.table
        async with self._locks[channel]:
            while claim := await run(table.store.outbox.claim, channel, table.clock()):
                try:
                    memo = await self._send(channel, Post.model_validate_json(claim.post))
                except Exception as error:
                    log_failure(f"A post to channel {channel} failed", error)
                    if isinstance(error, discord.NotFound) and error.code == UNKNOWN_CHANNEL:
                        await run(table.suspend, channel)
                    else:
                        await run(table.store.outbox.postpone, claim, table.clock())
                    return False
                await run(table.store.outbox.delivered, claim, memo)
        return True

    def _prepare(self, post: Post, *, with_map: bool) -> Drawn:
        table = self._bot.table
        view = table.view_in(post)
        return (
            in_words(view)
            if view and not with_map
            else draw(view, post.focus, table.art_of(post.encounter))
        )

    async def _send(self, channel: str, post: Post) -> tuple[str, str] | None:
        """Returns what to remember about the message, if later posts may add to it."""
        run = self._bot.workers.run
        drawn = await run(partial(self._prepare, post, with_map=True))
        if post.merge_key and (updated := await self._add_to_last(channel, post, drawn)):
            return updated_message_memo(channel), updated.model_dump_json()
        try:
            message = await self._send_new(channel, post, drawn)
        except discord.HTTPException as error:
            # Without leave to attach files, or past the size limit, words still get through.
            if not drawn.attachments or not (
                isinstance(error, discord.Forbidden) or error.code == TOO_LARGE
            ):
                raise
            drawn = await run(partial(self._prepare, post, with_map=False))
            message = await self._send_new(channel, post, drawn)
        if not post.merge_key:
            return None
        last = Updatable(key=post.merge_key, message=message.id, text=message.content)
        return updated_message_memo(channel), last.model_dump_json()

    async def _send_new(self, channel: str, post: Post, drawn: Drawn) -> discord.Message:
        target = self._bot.get_partial_messageable(int(channel))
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

    async def _add_to_last(self, channel: str, post: Post, drawn: Drawn) -> Updatable | None:
        database = self._bot.table.store.database
        memo = await self._bot.workers.run(database.recall, updated_message_memo(channel))
        last = Updatable.model_validate_json(memo) if memo else None
        if last is None or last.key != post.merge_key:
            return None
        text = "\n".join([last.text, *markdown([*post.lines, *drawn.lines], LONGEST_MESSAGE)])
        if len(text) > LONGEST_MESSAGE:
            return None
        message = self._bot.get_partial_messageable(int(channel)).get_partial_message(last.message)
        try:
            await message.edit(
                content=text,
                attachments=[attachment.file() for attachment in drawn.attachments],
                allowed_mentions=discord.AllowedMentions.none(),
            )
        except discord.HTTPException:
            # Deleted, too old to edit, or in an archived thread: a new message will do.
            return None
        return last.model_copy(update={"text": text})
