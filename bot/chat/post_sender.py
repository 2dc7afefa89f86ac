"""Sending one post: as one message, as several, or as an addition to the last."""

import discord
from pydantic import TypeAdapter, ValidationError

from bot.chat.error_codes import MISSING_PERMISSION, is_bad_message
from bot.chat.maps import MapParts, in_words, map_parts
from bot.chat.message_parts import LONGEST_MESSAGE, components, log_failure
from bot.chat.rate_limit import Pacer
from bot.store.database import Database
from bot.store.erasure import updated_message_memo
from bot.store.outbox import Claim
from bot.store.snapshots import content_hash
from bot.table.messages import Post
from bot.workers.jobs import MapSource
from bot.workers.lane import Owner
from bot.workers.pool import Workers
from renderers.narration import Line, markdown
from rules.model import Frozen

UNSENDABLE = (
    "A report could not be posted here. Read it with `/log`, and get buttons with `/panel`."
)
EXPOSED = "A GM has taken over, or has looked at every side's secrets."


class LastMessage(Frozen):
    """The channel's last message, which later posts with the same key add to."""

    key: str
    message: int
    text: str


class PartlySent(Frozen):
    """How many messages of a long post are in the channel already."""

    nonce: str
    parts: int


MEMO: TypeAdapter[LastMessage | PartlySent] = TypeAdapter(LastMessage | PartlySent)


class PostSender:
    def __init__(
        self, client: discord.Client, database: Database, workers: Workers, pacer: Pacer
    ) -> None:
        self._client, self._database, self._workers = client, database, workers
        self._pacer = pacer

    async def send(self, owner: Owner, claim: Claim) -> str | None:
        """Returns the channel's new memo.

        A post that can never be sent would block the queue, so a notice is sent in its place.
        """
        post = Post(lines=())
        try:
            post = Post.model_validate_json(claim.post)
            last = await self._send_post(owner, post, claim.attempts)
            return last.model_dump_json() if last else None
        except (ValidationError, discord.HTTPException) as error:
            if isinstance(error, discord.HTTPException) and not is_bad_message(
                error, claim.attempts
            ):
                raise
            log_failure(f"A post to channel {owner.channel} can never be sent", error)
        text = f"{EXPOSED} {UNSENDABLE}" if post.exposes_to else UNSENDABLE
        line = Line(text=text, seats=tuple(_pinged(post)))
        notice = Post(lines=(line,), nonce=content_hash(claim.post.encode())[:20])
        await self._send_new(owner.channel, notice, MapParts())
        return None

    async def _send_post(self, owner: Owner, post: Post, failures: int) -> LastMessage | None:
        """Returns what to remember about the message, if later posts may add to it."""
        channel, drawn = owner.channel, MapParts()
        if post.encounter is not None and post.sequence is not None:
            source = MapSource(post, post.encounter, post.focus)
            drawn = await map_parts(self._workers, source, owner)
        if post.merge_key and (updated := await self._add_to_last(channel, post, drawn)):
            return updated
        try:
            message = await self._send_new(channel, post, drawn)
        except discord.HTTPException as error:
            # If the map cannot be attached (no permission, or too large), describe it in words.
            refused = error.code == MISSING_PERMISSION or is_bad_message(error, failures)
            if not (drawn.attachments and refused):
                raise
            words = in_words(drawn.attachments[0].description)
            message = await self._send_new(channel, post, words)
        if not post.merge_key:
            return None
        return LastMessage(key=post.merge_key, message=message.id, text=message.content)

    async def _memo(self, channel: str) -> LastMessage | PartlySent | None:
        memo = await self._workers.storage(self._database.recall, updated_message_memo(channel))
        return MEMO.validate_json(memo) if memo else None

    async def _send_new(self, channel: str, post: Post, drawn: MapParts) -> discord.Message:
        target = self._client.get_partial_messageable(int(channel))
        mentions = discord.AllowedMentions.none()
        mentions.users = [discord.Object(seat) for seat in _pinged(post)]
        *leading, last = markdown([*post.lines, *drawn.lines], LONGEST_MESSAGE)
        memo = await self._memo(channel) if leading else None
        sent = memo.parts if isinstance(memo, PartlySent) and memo.nonce == post.nonce else 0
        # Discord drops a repeat of a recent nonce, which covers a crash before the memo is written.
        for index, text in enumerate(leading[sent:], sent):
            await self._pacer.wait()
            await target.send(text, nonce=f"{post.nonce}-{index}", allowed_mentions=mentions)
            progress = PartlySent(nonce=post.nonce, parts=index + 1).model_dump_json()
            await self._workers.storage(
                self._database.remember, updated_message_memo(channel), progress
            )
        await self._pacer.wait()
        return await target.send(
            last,
            nonce=post.nonce,
            allowed_mentions=mentions,
            files=[attachment.file() for attachment in drawn.attachments],
            view=components(post.rows),
        )

    async def _add_to_last(self, channel: str, post: Post, drawn: MapParts) -> LastMessage | None:
        last = await self._memo(channel)
        # An edit notifies nobody, so it does not count as telling the channel about a GM.
        if not isinstance(last, LastMessage) or last.key != post.merge_key or post.exposes_to:
            return None
        text = "\n".join([last.text, *markdown([*post.lines, *drawn.lines], LONGEST_MESSAGE)])
        if len(text) > LONGEST_MESSAGE:
            return None
        target = self._client.get_partial_messageable(int(channel))
        await self._pacer.wait()
        try:
            await target.get_partial_message(last.message).edit(
                content=text,
                attachments=[attachment.file() for attachment in drawn.attachments],
                allowed_mentions=discord.AllowedMentions.none(),
            )
        except discord.DiscordServerError:
            # The edit may have gone through, so retry it: a new message could be a duplicate.
            raise
        except (discord.HTTPException, discord.RateLimited):
            # Deleted, too old to edit, or in an archived thread: a new message will do.
            return None
        return last.model_copy(update={"text": text})


def _pinged(post: Post) -> list[str]:
    return sorted({seat for line in post.lines for seat in line.seats})
