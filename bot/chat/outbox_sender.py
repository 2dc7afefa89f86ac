"""Taking posts from the outbox to their channels, in order and once each."""

import asyncio

import discord

from bot.chat.channel_messages import ChannelMessages
from bot.chat.error_codes import UNKNOWN_CHANNEL
from bot.chat.last_messages import LastMessages
from bot.chat.message_parts import log_failure
from bot.chat.post_sender import PostSender
from bot.chat.rate_limit import Pacer
from bot.chat.tasks import Locks, Tasks
from bot.service.pipeline import GameService
from bot.store.erasure import updated_message_memo
from bot.store.outbox import Claim
from bot.workers.lane import Owner
from bot.workers.pool import Workers


class StillWaiting(Exception):
    """A post is waiting out its back-off, or is on its way."""


class OutboxSender:
    def __init__(
        self, client: discord.Client, service: GameService, workers: Workers, pacer: Pacer
    ) -> None:
        self._service, self._workers = service, workers
        self.last_messages = LastMessages()
        self.in_progress = Tasks()
        messages = ChannelMessages(client, pacer, self.last_messages, self.in_progress)
        self._posts = PostSender(messages, service, workers)
        # Maps are drawn no faster than they can be sent, or they would pile up in memory.
        self._drawing = Pacer(pacer.per_second)
        self._locks = Locks()
        self._blocked: set[str] = set()
        # Posts that are sent but still in the outbox, so that a database failure causes no repeat.
        self._unrecorded: dict[str, tuple[Claim, tuple[str, str | None]]] = {}

    def deliver(
        self, channel: str, guild: int, *, hasten: bool = False
    ) -> asyncio.Task[Exception | None]:
        """The task gives what stopped a post. That post stays in the outbox for a later try."""
        return self.in_progress.start(self._deliver(Owner(guild, channel), hasten))

    def is_blocked(self, channel: str) -> bool:
        """Whether this process last found a post held up in the channel."""
        return channel in self._blocked

    async def _deliver(self, owner: Owner, hasten: bool) -> Exception | None:
        try:
            async with self._locks[owner.channel]:
                await self._empty_queue(owner, hasten)
        except StillWaiting as waiting:
            self._blocked.add(owner.channel)
            return waiting
        except Exception as error:
            log_failure(f"A post to channel {owner.channel} failed", error)
            self._blocked.add(owner.channel)
            return error
        self._blocked.discard(owner.channel)
        return None

    async def _empty_queue(self, owner: Owner, hasten: bool) -> None:
        storage, service, channel = self._workers.storage, self._service, owner.channel
        outbox = service.store.outbox
        while True:
            if channel in self._unrecorded:
                await storage(outbox.delivered, *self._unrecorded[channel])
                del self._unrecorded[channel]
            due = await storage(lambda: outbox.is_due(channel, service.clock(), hasten=hasten))
            if due is None:
                return
            if not due:
                raise StillWaiting
            await self._drawing.wait()
            if (claim := await storage(outbox.claim, channel, service.clock())) is None:
                raise StillWaiting
            try:
                memo = await self._posts.send(owner, claim)
            except Exception as error:
                await self._after_failure(channel, claim, error)
                raise
            self._unrecorded[channel] = claim, (updated_message_memo(channel), memo)

    async def _after_failure(self, channel: str, claim: Claim, error: Exception) -> None:
        storage, service = self._workers.storage, self._service
        if isinstance(error, discord.NotFound) and error.code == UNKNOWN_CHANNEL:
            await storage(service.suspend, channel)
            return
        asked = error.retry_after if isinstance(error, discord.RateLimited) else 0
        await storage(service.store.outbox.postpone, claim, service.clock() + asked)
