"""A bystander's moves, while eight other servers send the worst inputs. It needs Linux."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from tempfile import TemporaryDirectory

from tests.bench.figures import Figure
from tests.bench.processes import PeakMemory
from tests.bench.worst_inputs import Upload, scripts
from tests.process import payloads
from tests.process.host import PEOPLE, Host

MOVES, QUIET_MOVES, PAUSE_SECONDS = 300, 50, 0.25
POSTED_SECONDS, MEMORY_MB = 2, 1500


def run() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        yield from asyncio.run(_measure(f"sqlite:///{folder}/abuse.db"))


async def _abuse(host, guild, script, outcomes):
    """Sends each step as soon as the last is answered, with no limit on the rate."""
    channel = host.discord.channel(guild)
    sender = payloads.user(channel.id, "mallory")
    for step in cycle(script):
        if isinstance(step, Upload):
            file = {step.option: host.discord.attachment(step.name, step.data)}
            exchange = await host.slash(channel, sender, step.path, **file)
        else:
            exchange = await host.slash(channel, sender, "do", {"command": step})
        while exchange.answer is None:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        outcomes["stopped" if "so it was stopped" in exchange.answer else "answered"] += 1


async def _seconds_to_post(host, channels):
    """Sorted. The moves keep to a timetable, so a stall counts against each one that it delays."""
    began, sent = time.monotonic(), []
    for number, channel in enumerate(channels):
        await asyncio.sleep(began + number * PAUSE_SECONDS - time.monotonic())
        sent.append(await host.slash(channel, PEOPLE["alice"], "move", {"to": "D4"}))
    await host.until(lambda: all(channel.posted_at for channel in channels))
    return sorted(c.posted_at[0] - move.sent_at for c, move in zip(channels, sent, strict=True))


async def _measure(url):
    worst, outcomes = scripts(), Counter()
    async with Host(url, pace="usual") as host:
        channels = [host.fight() for _ in range(MOVES + QUIET_MOVES + 1)]
        host.discord.gateway.guilds += (guilds := [(100 + n) << 22 for n in range(len(worst))])
        bot = await host.start(workers=2)
        await _seconds_to_post(host, [channels.pop()])
        quiet = await _seconds_to_post(host, channels[MOVES:])
        async with PeakMemory(bot) as memory:
            abusers = [
                asyncio.create_task(_abuse(host, guild, script, outcomes))
                for guild, script in zip(guilds, worst, strict=True)
            ]
            loud = await _seconds_to_post(host, channels[:MOVES])
            for abuser in abusers:
                assert abuser.cancel(), abuser.exception()
    assert outcomes["stopped"], "The planted faults did not run."
    what = "Beside eight abusers"
    baseline = f"s; {_percentile(quiet, 99):.2f} s with none; median {_percentile(loud, 50):.2f} s"
    unmapped = sum(not channel.last["attachments"] for channel in channels)
    sent = f"moves; the abusers had {outcomes['answered']} answers and {outcomes['stopped']} stops"
    return [
        Figure(
            f"{what}: a move is posted, 99th percentile",
            _percentile(loud, 99),
            POSTED_SECONDS,
            baseline,
        ),
        Figure(f"{what}: posted with no map", unmapped, 0, sent),
        Figure(f"{what}: memory of all processes", memory.peak, MEMORY_MB, memory.beside_rest()),
    ]


def _percentile(ordered, percent):
    return ordered[len(ordered) * percent // 100]
