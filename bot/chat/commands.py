"""Admitting a command, and getting it run in the right lane."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial

from bot.chat.command_sync import CommandSync
from bot.chat.mentions import command_mentions
from bot.chat.rate_limit import RateLimit, TooFast
from bot.chat.tasks import Locks, Tasks
from bot.chat.uploads import Downloads, Source
from bot.commands.erasure import Forget, ForgetMe
from bot.commands.registry import declarations
from bot.commands.start import Start
from bot.service.cost import ALWAYS_ALLOWED, Cost, cost_of
from bot.service.pipeline import GameService
from bot.table.messages import Reply, Request
from bot.workers import jobs
from bot.workers.errors import Overrun, ResultLost
from bot.workers.jobs import Answer
from bot.workers.lane import Lane, Owner
from bot.workers.pool import Workers
from rules.refusals import Illegal, Refusal

MOST_UNANSWERED, MOST_HEAVY_UNANSWERED = 10, 2
# The longest that the reply to a start waits for its system's slash commands.
SYNC_SECONDS = 2.5
NOT_SYNCED = (
    "Discord has not added this system's slash commands yet, and the bot will keep trying. "
    "Until then use the buttons, or send any command as text, like `/do move D4`."
)
PARTLY_ERASED = "The erasure was interrupted part of the way. Send it again to finish it."


class NotAMember(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "Only the bot's commands were added to this server, so it cannot post here. Ask a "
            "member with Manage Server to add the bot itself, with this link:"
        )


def owner_of(request: Request) -> Owner:
    return Owner(request.guild, request.channel, request.user)


class CommandRunner:
    """One person's commands in a channel run in order, except that none waits for a heavy one.

    A start or an erasure does wait for the sender's own export, which needs the old encounter.

    Different people's may run at once. If their writes clash, the service runs one again.
    """

    def __init__(
        self, service: GameService, workers: Workers, rate: RateLimit, sync: CommandSync
    ) -> None:
        self._sync, self._syncing = sync, Tasks()
        self._service, self._workers, self._rate = service, workers, rate
        self._in_order, self._exporting, self._downloads = Locks(), Locks(), Downloads()
        self._unanswered: Counter[tuple[str, bool]] = Counter()

    async def run(self, request: Request, sources: Mapping[str, Source], *, member: bool) -> Answer:
        """`member` is whether the bot is a member of the server."""
        now = self._service.clock()
        # Charged before the text is read, so that a flood costs no parsing.
        self._rate.charge(request.user, now)
        cost = cost_of(request.what)
        if cost.commands > 1:
            self._rate.charge(request.user, now, cost.commands - 1)
        if not member and cost.path not in ALWAYS_ALLOWED:
            raise NotAMember
        # A start with no file is counted with the moves, so that no upload or export keeps it out.
        heavy = bool(sources) or (cost.heavy and cost.path != Start.path)
        with self._counted(request.user, heavy=heavy):
            try:
                answer = await self._route(request, sources, cost)
            except ResultLost:
                # This command alone writes in several steps.
                if cost.path == ForgetMe.path:
                    raise Illegal(PARTLY_ERASED) from None
                raise
        if member:
            await self._update_commands(request, cost, answer.reply)
        if sources and answer.reply.error:
            # The refusal may quote any part of the file.
            answer.reply.lookalikes = frozenset(path.split()[0] for path in declarations())
        return answer

    def mentions(self, request: Request, reply: Reply) -> dict[str, str]:
        return command_mentions(self._sync.synced, request.guild, reply)

    async def _update_commands(self, request: Request, cost: Cost, reply: Reply) -> None:
        """A start or a deletion may change which systems the server plays."""
        started = cost.path == Start.path and not reply.error
        if started or cost.path == Forget.path:
            self._sync.recheck(request.guild)
        if not self._sync.is_waiting(request.guild):
            return
        syncing = self._syncing.start(self._sync.catch_up(request.guild))
        if started:
            await asyncio.wait([syncing], timeout=SYNC_SECONDS)
            if not (syncing.done() and syncing.result()):
                reply.tell(NOT_SYNCED)

    @contextmanager
    def _counted(self, user: str, *, heavy: bool) -> Iterator[None]:
        most = MOST_HEAVY_UNANSWERED if heavy else MOST_UNANSWERED
        if self._unanswered[user, heavy] >= most:
            what = "uploads or exports" if heavy else "commands"
            raise TooFast(f"You have {most} {what} under way. Wait for one to be answered.")
        self._unanswered[user, heavy] += 1
        try:
            yield
        finally:
            self._unanswered[user, heavy] -= 1
            if not self._unanswered[user, heavy]:
                del self._unanswered[user, heavy]

    async def _route(self, request: Request, sources: Mapping[str, Source], cost: Cost) -> Answer:
        quick, slow, heavy, _ = self._workers.lanes
        starting = cost.path == Start.path
        sender = request.channel, request.user
        if cost.heavy and not starting and not sources:
            async with self._exporting[sender]:
                answer = await self._run(request, {}, [heavy])
        else:
            replaces = starting or cost.path == Forget.path
            own_exports = self._exporting[sender] if replaces else nullcontext()
            # With attachments, this first run only checks that the sender may use them.
            async with self._in_order[sender], own_exports:
                lanes = [quick, slow, heavy] if cost.heavy else [quick, slow]
                answer = await self._run(request, dict.fromkeys(sources), lanes)
        if answer is None:
            async with self._downloads.fetched(sources, starting=starting) as files:
                answer = await self._run(request, files, [slow, heavy] if starting else [heavy])
        assert answer is not None
        return answer

    async def _run(
        self, request: Request, files: Mapping[str, bytes | None], lanes: Sequence[Lane]
    ) -> Answer | None:
        workers, owner = self._workers, owner_of(request)
        try:
            return await workers.run(partial(jobs.command, request, files), owner, lanes)
        except Overrun:
            unattended = await workers.storage(self._service.plays_unattended, request.channel)
            if workers.heavy in lanes or not unattended:
                raise
        # The cause may be a turn that needs nobody, which would then block this command for ever.
        answer = await workers.run(
            partial(jobs.command, request, files, queues=False), owner, lanes
        )
        workers.pardon(owner)
        return answer
