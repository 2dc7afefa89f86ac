"""A queue for some workers, which is fair between servers and between people."""

import asyncio
import time
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from bot.workers.errors import Busy

MOST_WAITING = 5000
# Each second of CPU puts its server and its sender this many seconds back in the queue.
SETBACK, LONGEST_SETBACK = 10, 600
# How long a job waits for the worker that has its caches, before it takes any that is free.
AFFINITY_SECONDS = 0.1


class Owner(NamedTuple):
    """Whom a job is for. With no `user`, it is the channel's own, like a post or a deadline."""

    guild: int
    channel: str
    user: str = ""

    @property
    def sender(self) -> str:
        return self.user or self.channel


class Limits(NamedTuple):
    """For one job. `patience` is how long it may wait, and `background` lowers its priority."""

    cpu_seconds: float
    memory_mb: int
    patience: float
    background: bool = True


class Ledger:
    """When each account's turn comes again, given the CPU that it has used lately."""

    def __init__(self) -> None:
        self.due: dict[Hashable, float] = {}

    def charge(self, account: Hashable, cpu_seconds: float, now: float) -> None:
        due = max(self.due.get(account, now), now) + SETBACK * cpu_seconds
        self.due[account] = min(due, now + LONGEST_SETBACK)

    def forget_before(self, moment: float) -> None:
        self.due = {account: due for account, due in self.due.items() if due > moment}


@dataclass(eq=False, slots=True)
class Ticket:
    guild: int
    sender: str
    home: int
    arrived: float
    worker: asyncio.Future[int]


@dataclass
class Slot:
    """The use of one worker for one job. Set `cpu_seconds` to what the job should be charged."""

    lane: "Lane"
    worker: int
    preemptible: bool
    cpu_seconds: float = 0

    def must_give_way(self) -> bool:
        return self.preemptible and self.lane.is_congested


class Lane:
    """Jobs run in order of arrival, set back by what their server, then their sender, has used."""

    def __init__(self, name: str, size: int, limits: Limits) -> None:
        self.name, self.size, self.limits = name, size, limits
        self.waiting: list[Ticket] = []
        self.deepest = 0
        self._free = set(range(size))
        self._guilds, self._senders = Ledger(), Ledger()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def is_congested(self) -> bool:
        return bool(self.waiting) and not self._free

    @asynccontextmanager
    async def slot(self, owner: Owner, *, preemptible: bool = False) -> AsyncIterator[Slot]:
        slot = Slot(self, await self._wait(owner), preemptible)
        try:
            yield slot
        finally:
            now = time.monotonic()
            self._guilds.charge(owner.guild, slot.cpu_seconds, now)
            self._senders.charge(owner.sender, slot.cpu_seconds, now)
            self._release(slot.worker)

    def forget_old_charges(self) -> None:
        for ledger in (self._guilds, self._senders):
            ledger.forget_before(time.monotonic() - self.limits.patience)

    async def _wait(self, owner: Owner) -> int:
        if len(self.waiting) >= MOST_WAITING:
            raise Busy
        home = crc32(owner.channel.encode()) % self.size
        ticket = Ticket(owner.guild, owner.sender, home, time.monotonic(), asyncio.Future())
        self.waiting.append(ticket)
        self._dispatch()
        self.deepest = max(self.deepest, len(self.waiting))
        try:
            if not ticket.worker.done():
                await asyncio.wait([ticket.worker], timeout=self.limits.patience)
        except asyncio.CancelledError:
            self._withdraw(ticket)
            raise
        if not ticket.worker.done():
            self._withdraw(ticket)
            raise Busy
        return ticket.worker.result()

    def _withdraw(self, ticket: Ticket) -> None:
        if ticket.worker.done():
            self._release(ticket.worker.result())
        else:
            self.waiting.remove(ticket)

    def _release(self, worker: int) -> None:
        self._free.add(worker)
        self._dispatch()

    def _dispatch(self) -> None:
        for worker in list(self._free):
            if ticket := self._next_for(worker):
                self.waiting.remove(ticket)
                self._free.remove(worker)
                ticket.worker.set_result(worker)
        if self._timer:
            self._timer.cancel()
        if self.waiting and self._free:
            self._timer = asyncio.get_running_loop().call_later(
                AFFINITY_SECONDS / 4, self._dispatch
            )

    def _next_for(self, worker: int) -> Ticket | None:
        overdue = time.monotonic() - AFFINITY_SECONDS
        guilds, senders = self._guilds.due, self._senders.due

        def place(ticket: Ticket) -> tuple[float, float]:
            arrived = ticket.arrived + (0 if ticket.home == worker else AFFINITY_SECONDS)
            return (
                max(arrived, guilds.get(ticket.guild, 0)),
                max(arrived, senders.get(ticket.sender, 0)),
            )

        eligible = (t for t in self.waiting if t.home == worker or t.arrived <= overdue)
        return min(eligible, key=place, default=None)
