"""The line that is logged each minute. It holds counts and times, and no names, ids or text."""

import logging
from collections import Counter

from discord.ext import tasks

from bot.chat.message_parts import log_failure
from bot.store.outbox import Outbox
from bot.workers.pool import Workers

OUTCOMES = ("done", "refused", "too fast", "too busy", "overran", "failed")
log = logging.getLogger(__name__)


class Statistics:
    def __init__(self, workers: Workers, outbox: Outbox) -> None:
        self._workers, self._outbox = workers, outbox
        self._outcomes: Counter[str] = Counter()
        self._seconds: list[float] = []

    def record(self, outcome: str, seconds: float) -> None:
        self._outcomes[outcome] += 1
        self._seconds.append(seconds)

    @tasks.loop(minutes=1)
    async def loop(self) -> None:
        self._workers.forget_old_charges()
        try:
            if self.loop.current_loop:
                log.info("%s", self._report(await self._workers.storage(self._outbox.count)))
        except Exception as error:
            log_failure("The minute's figures could not be gathered", error)

    def _report(self, posts_waiting: int) -> str:
        """Also starts the next minute's counts."""
        workers, seconds = self._workers, sorted(self._seconds) or [0]
        outcomes = ", ".join(f"{self._outcomes[outcome]} {outcome}" for outcome in OUTCOMES)
        queues = ", ".join(f"{q.name} {len(q.waiting)}/{q.deepest}" for q in workers.lanes)
        report = (
            f"Commands: {outcomes}. Latency: median {seconds[len(seconds) // 2]:.2f} s, "
            f"99% {seconds[len(seconds) * 99 // 100]:.2f} s, worst {seconds[-1]:.2f} s. "
            f"Queues, now/deepest: {queues}. Posts waiting: {posts_waiting}. "
            f"Workers replaced: {workers.replaced}."
        )
        self._outcomes, self._seconds, workers.replaced = Counter(), [], 0
        for lane in workers.lanes:
            lane.deepest = len(lane.waiting)
        return report
