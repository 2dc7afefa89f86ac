"""One worker process, as the bot sees it: started on demand, watched, and replaced."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

import psutil
from pebble import ProcessExpired, ProcessPool

from bot.settings import Settings
from bot.store.receipts import Receipt
from bot.workers import runtime
from bot.workers.errors import Overrun, Preempted, WorkerDied
from bot.workers.lane import Limits, Slot
from rules.caching import MEGABYTE

CHECK_SECONDS = 0.025
# In seconds of CPU: how long a job may keep others waiting, and then how long it has to give way.
SLICE, GRACE = 0.2, 0.3
# A job that uses no CPU, such as one stuck on the database, is stopped by the clock.
CLOCK_SECONDS, CLOCK_PER_CPU_SECOND = 60, 10
# Full caches fit in this. A worker that holds more between jobs has leaked, and is replaced.
MOST_RESTING_MB = 500
if sys.platform == "win32":
    LOW_PRIORITY = psutil.BELOW_NORMAL_PRIORITY_CLASS
else:
    # No lower, since the worker may be holding the lock on the database.
    LOW_PRIORITY = 5
PRELOADED = ["bot.cli.main", "bot.workers.runtime", "bot.workers.jobs", "bot.workers.preload"]


class Worker(Protocol):
    """`cpu_seconds` is what the last job used, and `killed` is whether it cost the process."""

    cpu_seconds: float
    killed: bool

    async def start(self) -> None: ...

    async def run(self, job: runtime.Job, receipt: Receipt, slot: Slot) -> Any: ...

    def stop(self) -> None: ...


class Usage(NamedTuple):
    cpu_seconds: float
    memory_mb: float


def start_method() -> str:
    """A fork server replaces a worker in a tenth of the time, but forking is unsafe on macOS."""
    return "forkserver" if sys.platform == "linux" else "spawn"


class WorkerProcess:
    """A pool of one, since a pool of several cannot send a job to a chosen process.

    The whole pool is replaced after a death, as the process may have died holding its locks.
    """

    def __init__(self, settings: Settings, limits: Limits) -> None:
        self._settings, self._limits = settings, limits
        self._pool: ProcessPool | None = None
        self._process: psutil.Process | None = None
        self._starting = asyncio.Lock()
        self.cpu_seconds, self.killed = 0.0, False

    async def start(self) -> None:
        async with self._starting:
            if self._process and self._process.is_running():
                return
            self.stop()
            # NumPy would otherwise start a thread for each core in each worker.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
            context: Any = multiprocessing.get_context(start_method())
            if start_method() == "forkserver":
                context.set_forkserver_preload(PRELOADED)
            self._pool = pool = ProcessPool(1, context=context)
            url, quota = self._settings.database.get_secret_value(), self._settings.quota_mb
            arguments = url, quota, MOST_RESTING_MB + self._limits.memory_mb
            try:
                # The first call starts the process, which blocks.
                started = await asyncio.to_thread(
                    pool.schedule, runtime.start, arguments, timeout=CLOCK_SECONDS
                )
                process = psutil.Process(await asyncio.wrap_future(started))
                if self._limits.background:
                    with suppress(psutil.AccessDenied):
                        process.nice(LOW_PRIORITY)
            except Exception as error:
                self.stop()
                raise WorkerDied(f"as it started, with {type(error).__name__}") from None
            self._process = process

    async def run(self, job: runtime.Job, receipt: Receipt, slot: Slot) -> Any:
        self.cpu_seconds = 0.0
        await self.start()
        self.killed = False
        try:
            return await self._watch(job, receipt, slot)
        except (ProcessExpired, BrokenProcessPool, RuntimeError, psutil.NoSuchProcess):
            self.stop()
            raise WorkerDied from None
        except TimeoutError:
            self.stop()
            raise Overrun("the time that it may take") from None
        except (Overrun, asyncio.CancelledError):
            self.stop()
            raise

    async def _watch(self, job: runtime.Job, receipt: Receipt, slot: Slot) -> Any:
        assert self._pool is not None
        limits, before, asked_at = self._limits, self._usage(), None
        patience = max(CLOCK_SECONDS, CLOCK_PER_CPU_SECOND * limits.cpu_seconds)
        scheduled = self._pool.schedule(runtime.run, (job, receipt), timeout=patience)
        result = asyncio.wrap_future(scheduled)
        try:
            while not (await asyncio.wait([result], timeout=CHECK_SECONDS))[0]:
                usage = self._measure(before)
                if self.cpu_seconds > limits.cpu_seconds:
                    raise Overrun(f"{limits.cpu_seconds:g} s of computing")
                if usage.memory_mb - before.memory_mb > limits.memory_mb:
                    raise Overrun(f"{limits.memory_mb} MB of memory")
                if self.cpu_seconds > SLICE and slot.must_give_way():
                    asked_at = asked_at or self.cpu_seconds
                    self._preempt(force=self.cpu_seconds > asked_at + GRACE)
        finally:
            result.cancel()
        with suppress(psutil.NoSuchProcess):
            if self._measure(before).memory_mb > MOST_RESTING_MB:
                self.stop()
        return result.result()

    def _usage(self) -> Usage:
        if self._process is None:
            raise WorkerDied
        times = self._process.cpu_times()
        return Usage(times.user + times.system, self._process.memory_info().rss / MEGABYTE)

    def _measure(self, before: Usage) -> Usage:
        usage = self._usage()
        self.cpu_seconds = usage.cpu_seconds - before.cpu_seconds
        return usage

    def _preempt(self, *, force: bool) -> None:
        """Asks first, since a worker that gives way keeps its caches."""
        if force:
            self.stop()
            raise Preempted
        if sys.platform != "win32" and self._process:
            self._process.send_signal(signal.SIGUSR1)

    def stop(self) -> None:
        pool, process, self._pool, self._process = self._pool, self._process, None, None
        if pool:
            pool.stop()
        if process:
            self.killed = True
            with suppress(psutil.NoSuchProcess):
                process.kill()
        if pool:
            threading.Thread(target=pool.join, daemon=True).start()
