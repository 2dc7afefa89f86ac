"""How fast one person may send commands, and how fast the bot may send requests to Discord."""

import asyncio
import time
from collections import Counter, deque

from rules.refusals import Refusal


class TooFast(Refusal):
    """The sender is past the rate, or has too much unanswered."""


class RateLimit:
    """Counts by the minute, so it remembers only those who were active in this one."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._minute = 0
        self._sent: Counter[str] = Counter()

    def charge(self, user: str, now: float, commands: int = 1) -> None:
        """Counts the commands, or refuses them all and counts none."""
        minute, second = divmod(int(now), 60)
        if minute != self._minute:
            self._minute, self._sent = minute, Counter()
        if self._sent[user] + commands > self.per_minute:
            lists = ", counting each one in a list" if commands > 1 else ""
            advice = "Send fewer" if commands >= self.per_minute > 1 else f"Wait {60 - second} s"
            raise TooFast(f"The limit is {self.per_minute} commands a minute{lists}. {advice}.")
        self._sent[user] += commands


class Pacer:
    """Lets so many callers through in any one second, in the order that they came."""

    def __init__(self, per_second: int) -> None:
        self.per_second = per_second
        self._passed: deque[float] = deque(maxlen=per_second)
        self._line = asyncio.Lock()

    async def wait(self) -> None:
        async with self._line:
            if len(self._passed) == self.per_second:
                await asyncio.sleep(self._passed[0] + 1 - time.monotonic())
            self._passed.append(time.monotonic())
