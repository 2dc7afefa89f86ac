"""A real bot process under load, against the stand-in for Discord. It needs Linux, for /proc."""

import asyncio
import re
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.schema import encounters, journal
from tests.process.host import PEOPLE, Host

CHANNELS = 200
STORED = 10_000
STARTS = 5
ACKNOWLEDGE_SECONDS = 3
MEMORY_MB = 500
# "No more than with none", with room for the noise between one start and the next.
SAME_TIME, SAME_MEMORY = 1.2, 1.05
REPLAY_MOVES = 250

Figure = tuple[str, float, float, str]


def run() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        yield from asyncio.run(_under_load(f"sqlite:///{folder}/busy.db"))
        yield from asyncio.run(_starting(folder))


def _peak_megabytes(bot):
    status = Path(f"/proc/{bot.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) / 1024


async def _burst(host, channels, cell):
    """A `/move` in every channel, spread over one second."""
    began, sent = time.monotonic(), []
    for number, channel in enumerate(channels):
        await asyncio.sleep(began + number / len(channels) - time.monotonic())
        sent.append(await host.slash(channel, PEOPLE["alice"], "move", {"to": cell}))
    answers = [await host.answer(exchange) for exchange in sent]
    failed = sum(
        bool(answer) or f"to {cell}" not in channel.text or not channel.last["attachments"]
        for answer, channel in zip(answers, channels, strict=True)
    )
    acknowledged = max(exchange.acknowledged_at - exchange.sent_at for exchange in sent)
    return acknowledged, failed, max(exchange.answered_at for exchange in sent) - began


async def _under_load(url):
    async with Host(url, pace="usual") as host:
        channels = [host.fight() for _ in range(CHANNELS)]
        long = host.fight("bridge", *(f"gm place Aria D{4 + n % 2}" for n in range(REPLAY_MOVES)))
        bot = await host.start()
        acknowledged, failed, alone = await _burst(host, channels, "D4")
        what = f"{CHANNELS} channels in a second"
        figures = [
            (f"{what}: slowest acknowledgement", acknowledged, ACKNOWLEDGE_SECONDS, "s"),
            (f"{what}: not answered with a map", failed, 0, f"channels; done in {alone:.1f} s"),
        ]
        replay = await host.slash(long, PEOPLE["gm"], "encounter replay")
        acknowledged, failed, beside = await _burst(host, channels, "E4")
        failed += "as the channel saw it" not in await host.answer(replay)
        what = "The same beside a replay"
        return [
            *figures,
            (f"{what}: slowest acknowledgement", acknowledged, ACKNOWLEDGE_SECONDS, "s"),
            (f"{what}: not answered with a map", failed, 0, f"channels; done in {beside:.1f} s"),
            (f"{what}: time to answer all", beside / alone, 2, "x the time with no replay"),
            (f"Peak memory with {CHANNELS} active channels", _peak_megabytes(bot), MEMORY_MB, "MB"),
        ]


def _fill(host):
    """Copies of one fight, each in a channel of its own with a deadline running."""
    host.fight("bridge", "gm option turn_deadline 24h")
    database = host.store.database
    (record,), entries = database.rows(encounters.select()), database.rows(journal.select())
    with database.writing() as connection:
        for number in map(str, range(1, STORED)):
            copy = record._asdict() | {"id": number, "channel": number}
            connection.execute(encounters.insert(), copy)
            copies = [entry._asdict() | {"encounter": number} for entry in entries]
            connection.execute(journal.insert(), copies)


async def _first_answer(host):
    """The seconds from launch until a command is answered, and the memory used by then."""
    began, bot = time.monotonic(), await host.start()
    await host.do(host.discord.channel(), "roll 1d6")
    measured = time.monotonic() - began, _peak_megabytes(bot)
    await bot.kill()
    return measured


async def _starting(folder):
    async with (
        Host(f"sqlite:///{folder}/empty.db", pace="usual") as empty,
        Host(f"sqlite:///{folder}/full.db", pace="usual") as full,
    ):
        _fill(full)
        # In turn, and the best of each, so that other work on the machine counts against neither.
        runs = [(*await _first_answer(empty), *await _first_answer(full)) for _ in range(STARTS)]
    seconds, memory, seconds_full, memory_full = map(min, zip(*runs, strict=True))
    what = f"{STORED:,} stored encounters"
    return [
        (f"{what}: start-up", seconds_full / seconds, SAME_TIME, f"x {seconds:.2f} s with none"),
        (f"{what}: memory", memory_full / memory, SAME_MEMORY, f"x {memory:.0f} MB with none"),
    ]
