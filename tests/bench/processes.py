"""Measuring a running bot together with its workers."""

import asyncio
from bisect import bisect_left
from contextlib import suppress

import psutil

from rules.caching import MEGABYTE

SAMPLE_SECONDS = 0.1


def megabytes(bot):
    """Their proportional set sizes, so a page that several of them share is counted once."""
    total = 0
    for process in bot.family():
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / MEGABYTE


def cpu_seconds():
    """Used by this process and all that it started, including those that have ended."""
    own, total = psutil.Process(), 0
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


class PeakMemory:
    def __init__(self, bot):
        self._bot = bot
        self.peak = self.at_rest = megabytes(bot)

    async def __aenter__(self):
        self._sampling = asyncio.create_task(self._sample())
        return self

    async def __aexit__(self, *_):
        self._sampling.cancel()

    async def _sample(self):
        while True:
            self.peak = max(self.peak, await asyncio.to_thread(megabytes, self._bot))
            await asyncio.sleep(SAMPLE_SECONDS)

    def beside_rest(self):
        return f"MB; {self.at_rest:.0f} MB before"


def busiest_second(moments):
    moments = sorted(moments)
    return max(bisect_left(moments, at + 1) - index for index, at in enumerate(moments))
