"""Sending one post: as an addition to its turn's message, as a new message, or as several."""

from collections.abc import Sequence

import discord
from pydantic import ValidationError

from bot.chat.channel_messages import ChannelMessages
from bot.chat.error_codes import MISSING_PERMISSION, is_bad_message
from bot.chat.maps import MapParts, in_words, map_parts
from bot.chat.message_parts import LONGEST_MESSAGE, log_failure
from bot.chat.turn_message import (
    Memo,
    TurnMessage,
    choose_method,
    prompts_after,
    reports_in,
    written,
)
from bot.service.pipeline import GameService
from bot.store.erasure import updated_message_memo
from bot.store.outbox import Claim
from bot.store.snapshots import content_hash
from bot.table.messages import Post, TurnPart
from bot.workers.jobs import MapSource
from bot.workers.lane import Owner
from bot.workers.pool import Workers
from renderers.narration import Line, joined, packed

UNSENDABLE = (
    "A report could not be posted here. Read it with `/log`, and get buttons with `/panel`."
)
EXPOSED = "A GM has taken over, or has looked at every side's secrets."


class PostSender:
    def __init__(self, messages: ChannelMessages, service: GameService, workers: Workers) -> None:
        self.messages, self.service, self.workers = messages, service, workers

    async def send(self, owner: Owner, claim: Claim) -> str:
        """Returns the channel's new memo.

        A post that can never be sent would block the queue, so a notice is sent in its place.
        """
        name = updated_message_memo(owner.channel)
        stored = await self.workers.storage(self.service.store.database.recall, name)
        post, memo = Post(lines=()), Memo.model_validate_json(stored or "{}")
        try:
            post = Post.model_validate_json(claim.post)
            turn = await Delivery(self, owner, post, memo, claim.attempts).run()
            return Memo(turn=turn).model_dump_json()
        except (ValidationError, discord.HTTPException) as error:
            if isinstance(error, discord.HTTPException) and not is_bad_message(
                error, claim.attempts
            ):
                raise
            log_failure(f"A post to channel {owner.channel} can never be sent", error)
        text = f"{EXPOSED} {UNSENDABLE}" if post.exposes_to else UNSENDABLE
        notice = joined(*written([Line(text=text, seats=_pinged(post))]))
        nonce = content_hash(claim.post.encode())[:20]
        await self.messages.send(owner.channel, notice, nonce, _pinged(post))
        return Memo(turn=memo.turn).model_dump_json()


class Delivery:
    """One try at one post. Each step is stored before the next, so a retry repeats none."""

    def __init__(
        self, sender: PostSender, owner: Owner, post: Post, memo: Memo, failures: int
    ) -> None:
        self._sender, self._messages = sender, sender.messages
        self._owner, self._channel = owner, owner.channel
        self._post, self._memo, self._failures = post, memo, failures
        self._turn = post.turn or TurnPart()
        # The turn's message, if this post carries on from it.
        self._old = memo.turn if memo.turn and memo.turn.key == post.merge_key else None
        self._sequence = post.sequence or (self._old.sequence if self._old else None)
        self._maps: dict[int, MapParts] = {}

    async def run(self) -> TurnMessage | None:
        """Returns the message that now has the live buttons."""
        post, memo, old = self._post, self._memo, self._old
        if memo.nonce != post.nonce:
            memo.nonce, memo.method, memo.parts, memo.sent = post.nonce, "new", 0, None
            if old and self._messages.is_last(self._channel, old.id):
                memo.method = choose_method(post, old, self._sender.service.clock())
            await self._save()
        if old and memo.method in ("add", "close"):
            if memo.method == "add" and (added := await self._add(old)):
                return added
            closed = memo.method == "close" and await self._close(old)
            memo.method = "closed" if closed else "new"
            await self._save()
        sent = memo.sent or await self._send()
        if old and memo.method == "move":
            memo.sent = sent
            await self._save()
            await self._messages.delete(self._channel, old.id)
        elif post.merge_key and memo.turn and memo.method == "new":
            self._retire(memo.turn, sent)
        return sent if post.merge_key else memo.turn

    async def _save(self) -> None:
        sender, name = self._sender, updated_message_memo(self._channel)
        remember = sender.service.store.database.remember
        await sender.workers.storage(remember, name, self._memo.model_dump_json())

    async def _map(self, sequence: int | None) -> MapParts:
        if self._post.encounter is None or sequence is None:
            return MapParts()
        if sequence not in self._maps:
            post = self._post.model_copy(update={"sequence": sequence})
            source = MapSource(post, post.encounter, post.focus)
            self._maps[sequence] = await map_parts(self._sender.workers, source, self._owner)
        return self._maps[sequence]

    async def _add(self, old: TurnMessage) -> TurnMessage | None:
        post = self._post
        redrawn = post.sequence is not None or not old.has_map
        drawn = await self._map(self._sequence if redrawn else None)
        reports, prompts = joined(old.reports, *written(reports_in(post))), prompts_after(post, old)
        text = joined(reports, *(prompt.text for prompt in prompts), *written(drawn.lines))
        mentioned = [seat for prompt in prompts for seat in prompt.seats]
        attachments = drawn.attachments if redrawn else None
        if len(text) > LONGEST_MESSAGE or not await self._messages.edit(
            self._channel, old.id, text, mentioned, attachments, post.rows
        ):
            return None
        return old.model_copy(
            update={
                "reports": reports,
                "prompts": prompts,
                "sequence": self._sequence,
                "has_map": bool(drawn.attachments) or not redrawn,
                "has_buttons": bool(post.rows),
            }
        )

    async def _close(self, old: TurnMessage) -> bool:
        text = joined(old.reports, *written(self._post.lines[: self._turn.hand_off]))
        drawn = await self._map(self._turn.closing_sequence)
        attachments = drawn.attachments or None
        return await self._messages.edit(self._channel, old.id, text, (), attachments, ())

    async def _send(self) -> TurnMessage:
        drawn = await self._map(self._sequence)
        try:
            return await self._send_with(drawn)
        except discord.HTTPException as error:
            # If the map cannot be attached (no permission, or too large), describe it in words.
            refused = error.code == MISSING_PERMISSION or is_bad_message(error, self._failures)
            if not (drawn.attachments and refused):
                raise
            return await self._send_with(in_words(drawn.attachments[0].description))

    async def _send_with(self, drawn: MapParts) -> TurnMessage:
        post, memo, channel = self._post, self._memo, self._channel
        moved = self._old if memo.method == "move" else None
        closing = self._turn.hand_off or 0
        lines = reports_in(post)[closing if memo.method == "closed" else 0 :]
        reports = packed([moved.reports if moved else "", *written(lines)], LONGEST_MESSAGE)
        prompts = prompts_after(post, self._old)
        texts = [*reports, *(prompt.text for prompt in prompts), *written(drawn.lines)]
        *leading, last = packed(texts, LONGEST_MESSAGE)
        await self._send_leading(leading)
        message = await self._messages.send(
            channel, last, post.nonce, _pinged(post), drawn.attachments, post.rows
        )
        earlier_turn = moved.reports_earlier_turn if moved else memo.method == "new" and closing > 0
        return TurnMessage(
            key=post.merge_key or "",
            id=message,
            sent_at=self._sender.service.clock(),
            reports=reports[-1] if len(reports) > len(leading) else "",
            prompts=prompts,
            sequence=self._sequence,
            has_map=bool(drawn.attachments),
            has_buttons=bool(post.rows),
            reports_earlier_turn=earlier_turn,
        )

    async def _send_leading(self, texts: Sequence[str]) -> None:
        post, memo = self._post, self._memo
        for index, text in enumerate(texts[memo.parts :], memo.parts):
            await self._messages.send(self._channel, text, f"{post.nonce}-{index}", _pinged(post))
            memo.parts = index + 1
            await self._save()

    def _retire(self, old: TurnMessage, new: TurnMessage) -> None:
        """It loses its buttons, its answered prompts, and its map if that is of the same turn."""
        same_turn = self._old is not None and self._turn.hand_off != 0
        drop_map = same_turn and old.has_map and new.has_map and not old.reports_earlier_turn
        standing = [prompt for prompt in old.prompts if prompt in new.prompts]
        # A message that is only a prompt keeps it, since it would otherwise be empty.
        answered = old.reports and len(standing) < len(old.prompts)
        text = joined(old.reports, *(prompt.text for prompt in standing)) if answered else None
        if old.has_buttons or drop_map or text:
            mentioned = [seat for prompt in standing for seat in prompt.seats]
            self._messages.retire(self._channel, old.id, text, mentioned, keep_map=not drop_map)


def _pinged(post: Post) -> tuple[str, ...]:
    return tuple(sorted({seat for line in post.lines for seat in line.seats}))
