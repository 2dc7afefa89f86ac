"""All of the workers, in lanes, so that slow work never stands in front of quick work."""

import asyncio
import secrets
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar, cast

from sqlalchemy.exc import SQLAlchemyError

from bot.service.pipeline import GameService
from bot.settings import Settings
from bot.store.receipts import Receipt, Receipts
from bot.workers.errors import OutcomeUnknown, Overrun, Preempted, ResultLost, WorkerDied
from bot.workers.lane import Lane, Limits, Owner
from bot.workers.process import Worker, WorkerProcess

T = TypeVar("T")
WorkerFactory = Callable[[Settings, Limits], Worker]
STORAGE_THREADS = 3
# An interaction can be answered for 15 minutes, and one that cannot be deferred for 3 seconds.
PATIENCE_SECONDS, URGENT_PATIENCE_SECONDS, URGENT_CPU_SECONDS = 240, 1.5, 1
TRIES_AFTER_DEATHS = 3
PROBATION_SECONDS = 300


class Workers:
    """The lanes are:

    - `quick`, with a worker for each core, where a slow job gives way if others are waiting;
    - `slow`, for jobs that gave way, and for senders on probation;
    - `heavy`, for imports, exports and replays, with higher limits;
    - `urgent`, for autocomplete and forms, whose answers Discord does not let the bot defer.

    A sender is on probation for a while after a quick or slow worker had to be killed over their
    job, or after their job crashed each worker that tried it.
    """

    def __init__(
        self, settings: Settings, receipts: Receipts, new_worker: WorkerFactory = WorkerProcess
    ) -> None:
        count, cpu, memory = settings.worker_count, settings.cpu_seconds, settings.memory_mb
        usual = Limits(cpu, memory, PATIENCE_SECONDS)
        heavy = Limits(settings.heavy_cpu_seconds, settings.heavy_memory_mb, PATIENCE_SECONDS)
        urgent = Limits(min(cpu, URGENT_CPU_SECONDS), memory, URGENT_PATIENCE_SECONDS)
        few = -(-count // 4)
        self.quick = Lane("quick", count, usual._replace(background=False))
        self.slow = Lane("slow", few, usual)
        self.heavy = Lane("heavy", few, heavy)
        self.urgent = Lane("urgent", few, urgent)
        self.lanes = self.quick, self.slow, self.heavy, self.urgent
        self.replaced = 0
        self._workers = {
            lane: [new_worker(settings, lane.limits) for _ in range(lane.size)]
            for lane in self.lanes
        }
        self._receipts, self._shard = receipts, min(settings.shard_ids or [0])
        self._probation: dict[str, float] = {}
        self._storage = ThreadPoolExecutor(STORAGE_THREADS, "storage")

    async def start(self) -> None:
        """Starts the quick lane's workers. The others start when they are first needed."""
        await asyncio.gather(*map(_start, self._workers[self.quick]))

    def close(self) -> None:
        for workers in self._workers.values():
            for worker in workers:
                worker.stop()
        self._storage.shutdown(wait=False, cancel_futures=True)

    async def storage(self, work: Callable[..., T], *arguments: object) -> T:
        """Runs a call to the database on a thread of this process. It must involve no rules."""
        return await asyncio.get_running_loop().run_in_executor(self._storage, work, *arguments)

    async def run(
        self, job: Callable[[GameService], T], owner: Owner, lanes: Sequence[Lane] = ()
    ) -> T:
        """Tries the lanes in turn, by default quick and then slow. The job must be picklable.

        It is run again only if it is known to have written nothing.
        """
        lane, *later = lanes or (self.quick, self.slow)
        if lane is self.quick and self._probation.get(owner.sender, 0) > time.monotonic():
            return await self.run(job, owner, later)
        deaths = 0
        while True:
            try:
                return await self._run_in(lane, job, owner)
            except WorkerDied:
                if (deaths := deaths + 1) == TRIES_AFTER_DEATHS:
                    self._put_on_probation(owner, lane)
                    raise
            except Preempted:
                lane, *later = later
            except Overrun:
                if self.heavy not in later:
                    raise
                lane, later = self.heavy, []

    def pardon(self, owner: Owner) -> None:
        """For a sender whose job turns out to have overrun through someone else's fault."""
        self._probation.pop(owner.sender, None)

    def forget_old_charges(self) -> None:
        now = time.monotonic()
        self._probation = {who: end for who, end in self._probation.items() if end > now}
        for lane in self.lanes:
            lane.forget_old_charges()

    def _put_on_probation(self, owner: Owner, lane: Lane) -> None:
        # An import or an autocomplete that fails must not slow down its sender's moves.
        if lane in (self.quick, self.slow):
            self._probation[owner.sender] = time.monotonic() + PROBATION_SECONDS

    async def _run_in(self, lane: Lane, job: Callable[[GameService], T], owner: Owner) -> T:
        async with lane.slot(owner, preemptible=lane is self.quick) as slot:
            worker = self._workers[lane][slot.worker]
            receipt = Receipt(f"{self._shard} {lane.name} {slot.worker}", secrets.token_hex(8))
            try:
                return cast(T, await worker.run(job, receipt, slot))
            except (Overrun, Preempted, WorkerDied) as stopped:
                if worker.killed:
                    self.replaced += 1
                    if not isinstance(stopped, WorkerDied):
                        self._put_on_probation(owner, lane)
                    await self._check_nothing_written(receipt)
                raise
            finally:
                slot.cpu_seconds = worker.cpu_seconds

    async def _check_nothing_written(self, receipt: Receipt) -> None:
        try:
            written = await self.storage(self._receipts.settle, receipt)
        except SQLAlchemyError:
            raise OutcomeUnknown from None
        if written:
            raise ResultLost


async def _start(worker: Worker) -> None:
    for _ in range(TRIES_AFTER_DEATHS - 1):
        with suppress(WorkerDied):
            await worker.start()
            return
    await worker.start()
