"""The requests that send, edit and delete the bot's public messages."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import aiohttp
import discord

from bot.chat.last_messages import LastMessages
from bot.chat.message_parts import Attachment, components
from bot.chat.rate_limit import Pacer
from bot.chat.tasks import Tasks
from bot.table.messages import Button

Rows = Sequence[Sequence[Button]]
MOVED = "-# Continued below."


class ChannelMessages:
    def __init__(
        self, client: discord.Client, pacer: Pacer, last: LastMessages, background: Tasks
    ) -> None:
        self._client, self._pacer, self._last, self._background = client, pacer, last, background

    def is_last(self, channel: str, message: int) -> bool:
        return self._last.is_last(int(channel), message)

    async def send(
        self,
        channel: str,
        text: str,
        nonce: str,
        pings: Iterable[str],
        attachments: Sequence[Attachment] = (),
        rows: Rows = (),
    ) -> int:
        """Discord drops a repeat of a recent nonce, and returns the first message."""
        await self._pacer.wait()
        message = await self._client.get_partial_messageable(int(channel)).send(
            text,
            nonce=nonce,
            allowed_mentions=_allowing(pings),
            files=[attachment.file() for attachment in attachments],
            view=components(rows),
        )
        self._last.note(int(channel), message.id, watch=True)
        return message.id

    async def edit(
        self,
        channel: str,
        message: int,
        text: str,
        mentioned: Iterable[str],
        attachments: Sequence[Attachment] | None,
        rows: Rows,
    ) -> bool:
        """False if Discord refuses: it is deleted, in an archived thread, or edited too often.

        With no `attachments` it keeps its own. An edit notifies nobody, whoever is `mentioned`.
        """
        changes: dict[str, Any] = {"content": text, "allowed_mentions": _allowing(mentioned)}
        if attachments is not None:
            changes["attachments"] = [attachment.file() for attachment in attachments]
        await self._pacer.wait()
        try:
            await self._message(channel, message).edit(view=components(rows), **changes)
        except discord.DiscordServerError:
            # The edit may have gone through, so retry it: a new message could be a duplicate.
            raise
        except (discord.HTTPException, discord.RateLimited):
            return False
        return True

    async def delete(self, channel: str, message: int) -> None:
        """For a message whose text has been posted again. A failure that may pass is raised."""
        await self._pacer.wait()
        try:
            await self._message(channel, message).delete()
        except discord.DiscordServerError:
            raise
        except discord.HTTPException:
            await self.edit(channel, message, MOVED, (), (), ())

    def retire(
        self,
        channel: str,
        message: int,
        text: str | None,
        mentioned: Iterable[str],
        *,
        keep_map: bool,
    ) -> None:
        """Takes a message's buttons off, and gives it any new `text`, in the background.

        Discord caps edits to old messages, and a stale button only refuses, so nothing waits for
        this and it is not tried again.
        """
        changes: dict[str, Any] = {} if keep_map else {"attachments": []}
        if text:
            changes |= {"content": text, "allowed_mentions": _allowing(mentioned)}
        self._background.start(self._retire(channel, message, changes))

    async def _retire(self, channel: str, message: int, changes: dict[str, Any]) -> None:
        await self._pacer.wait()
        with suppress(discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError):
            await self._message(channel, message).edit(view=None, **changes)

    def _message(self, channel: str, message: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(int(channel)).get_partial_message(message)


def _allowing(seats: Iterable[str]) -> discord.AllowedMentions:
    mentions = discord.AllowedMentions.none()
    mentions.users = [discord.Object(seat) for seat in sorted(set(seats))]
    return mentions
