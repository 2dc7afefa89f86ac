"""Running the service's blocking calls off the event loop, fairly between channels."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")
# More threads would compete with the event loop for the GIL, and delay acknowledgements.
QUICK_THREADS = 3


class Workers:
    """Thread pools for quick, heavy and urgent work.

    Imports and replays share one thread, which limits their memory. Autocomplete has its own,
    since Discord does not let its answer be deferred.
    """

    def __init__(self) -> None:
        self._quick = ThreadPoolExecutor(QUICK_THREADS, "quick")
        self._heavy = ThreadPoolExecutor(1, "heavy")
        self._urgent = ThreadPoolExecutor(1, "urgent")

    async def run(self, work: Callable[..., T], *arguments: object, heavy: bool = False) -> T:
        pool = self._heavy if heavy else self._quick
        return await asyncio.get_running_loop().run_in_executor(pool, work, *arguments)

    async def run_now(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._urgent, work, *arguments)

    def close(self) -> None:
        for pool in (self._quick, self._heavy, self._urgent):
            pool.shutdown(wait=False, cancel_futures=True)


class Tasks:
    """Work in progress, which a clean stop waits for."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    async def finish(self, seconds: float) -> None:
        """Waits up to that long, then cancels whatever is still running."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._running:
                    await asyncio.wait(self._running)
        for task in self._running:
            task.cancel()


class ChannelLocks:
    """One lock for each channel in use, so that a busy channel takes one thread at most."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, channel: str) -> asyncio.Lock:
        return self._locks.setdefault(channel, asyncio.Lock())
