"""How fast one person may send commands."""

from collections import Counter


class RateLimit:
    """Counts by the minute, so it remembers only those who were active in this one."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._minute = 0
        self._sent: Counter[int] = Counter()

    def seconds_to_wait(self, user: int, now: float) -> int:
        """0 if this command may go ahead."""
        minute, second = divmod(int(now), 60)
        if minute != self._minute:
            self._minute, self._sent = minute, Counter()
        self._sent[user] += 1
        return 60 - second if self._sent[user] > self.per_minute else 0
