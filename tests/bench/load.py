"""A real bot and its workers under load, against the stand-in for Discord. It needs Linux."""

import asyncio
import time
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

from bot.settings import Settings
from bot.store.schema import encounters, journal
from bot.table.messages import Post, Request
from bot.workers import jobs
from bot.workers.lane import Owner
from bot.workers.pool import Workers
from rules.commands.command import Call
from tests.bench.figures import Figure
from tests.bench.processes import PeakMemory, busiest_second, cpu_seconds, megabytes
from tests.process import payloads
from tests.process.host import PEOPLE, Host

CHANNELS, SERVERS = 1000, 200
STORED = 10_000
STARTS, ROUNDS = 3, 2
ACKNOWLEDGE_SECONDS = 3
MEMORY_MB = 600
REQUESTS_PER_SECOND = 50
SPEED_UP = 1.4
# "No more than with none", with room for the noise between one start and the next.
SAME_TIME, SAME_MEMORY = 1.2, 1.05


def run() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        yield from asyncio.run(_burst(f"sqlite:///{folder}/burst.db"))
        yield from asyncio.run(_scaling(f"sqlite:///{folder}/scaling.db"))
        yield from asyncio.run(_starting(folder))


def _fights(host, count, *lines):
    """Copies of one fight. Each has a channel, and a GM, of its own."""
    host.fight("bridge", *lines)
    host.discord.gateway.guilds += (guilds := [(100 + n) << 22 for n in range(SERVERS)])
    database, fights = host.store.database, []
    (record,), entries = database.rows(encounters.select()), database.rows(journal.select())
    with database.writing() as connection:
        for number in range(count):
            channel = host.discord.channel(guilds[number % SERVERS])
            gm = payloads.user(channel.id, "gm")
            seating = record.seating.replace(PEOPLE["gm"]["id"], gm["id"])
            own = {"id": str(number), "channel": str(channel.id), "guild": channel.guild}
            connection.execute(encounters.insert(), record._asdict() | own | {"seating": seating})
            copies = [entry._asdict() | {"encounter": str(number)} for entry in entries]
            connection.execute(journal.insert(), copies)
            fights.append((channel, gm))
    return fights


async def _sync_servers(host, fights):
    """A server's commands are synced once, after an upgrade, so that is no part of the burst."""
    synced = host.discord.synced_guilds
    await host.until(lambda: synced)
    # A server that sends a command need not wait for its sweep.
    for channel, gm in fights[:SERVERS]:
        await host.answer(await host.slash(channel, gm, "help", {}))
    await host.until(lambda: synced >= {channel.guild for channel, _ in fights})


async def _burst(url):
    """A `/move` in every channel, spread over one second."""
    async with Host(url, pace="usual") as host:
        (first, gm), *fights = _fights(host, CHANNELS + 1)
        bot, move = await host.start(workers=2), {"to": "D4", "piece": "Aria"}
        await _sync_servers(host, fights)
        await host.answer(await host.slash(first, gm, "move", move))
        alone = await host.slash(first, gm, "move", move | {"to": "D5"})
        await host.answer(alone)
        async with PeakMemory(bot) as memory:
            began, sent = time.monotonic(), []
            for number, (channel, gm) in enumerate(fights):
                await asyncio.sleep(began + number / CHANNELS - time.monotonic())
                sent.append(await host.slash(channel, gm, "move", move))
            for exchange in sent:
                await host.answer(exchange)
            for channel, _ in fights:
                await host.delivered(channel)
    posted = [moment for channel, _ in fights for moment in channel.posted_at]
    failed = sum("to D4" not in c.text or not c.last["attachments"] for c, _ in fights)
    slowest = max(exchange.acknowledged_at - exchange.sent_at for exchange in sent)
    what, usual = f"{CHANNELS:,} channels in a second", alone.acknowledged_at - alone.sent_at
    return [
        Figure(
            f"{what}: slowest acknowledgement",
            slowest,
            ACKNOWLEDGE_SECONDS,
            f"s; {usual:.3f} s for one",
        ),
        Figure(
            f"{what}: not posted with a map",
            failed,
            0,
            f"channels; all posted in {max(posted) - began:.1f} s",
        ),
        Figure(
            f"{what}: posts in the busiest second",
            busiest_second(posted),
            REQUESTS_PER_SECOND,
            "requests",
        ),
        Figure(f"{what}: memory of all processes", memory.peak, MEMORY_MB, memory.beside_rest()),
    ]


async def _move_and_draw(host, workers, channel, gm):
    """All that the workers do for a `/move`, with nothing sent to Discord."""
    call = Call(path="move", options={"to": "D4", "piece": "Aria"})
    request = Request(str(channel.id), gm["id"], "gm", call, channel.guild)
    owner = Owner(channel.guild, request.channel)
    answer = await workers.run(partial(jobs.command, request, {}), owner._replace(user=gm["id"]))
    assert answer.reply.error is None, answer.reply.error
    post = Post.model_validate_json(host.store.outbox.posts(request.channel)[-1])
    source = jobs.MapSource(post, post.encounter, post.focus)
    assert (await workers.run(partial(jobs.draw, source), owner)).data


async def _scaling(url):
    async with Host(url) as host:
        fights, seconds = _fights(host, 2 * ROUNDS * CHANNELS), {1: [], 2: []}
        # In turn, and the best of each, so that other work on the machine counts against neither.
        for number, count in enumerate([*seconds] * ROUNDS):
            workers = Workers(Settings(database=url, workers=count), host.store.receipts)
            await workers.start()
            own = fights[number * CHANNELS :][:CHANNELS]
            began, used = time.monotonic(), cpu_seconds()
            try:
                await asyncio.gather(*(_move_and_draw(host, workers, *fight) for fight in own))
                seconds[count].append((time.monotonic() - began, cpu_seconds() - used))
            finally:
                workers.close()
    (one, cpu_one), (two, cpu_two) = min(seconds[1]), min(seconds[2])
    what = f"{CHANNELS:,} moves run and drawn by two workers"
    unit = f"x {one:.1f} s with one, or {one / two:.2f} times as fast"
    # The figure means little unless two workers had nearly two cores.
    unit += f"; {cpu_one / one:.1f} and {cpu_two / two:.1f} cores were used"
    return [Figure(what, two / one, round(1 / SPEED_UP, 3), unit)]


async def _first_answer(host):
    """The seconds from launch until a command is answered, and the memory used by then."""
    began, bot = time.monotonic(), await host.start()
    await host.do(host.discord.channel(), "roll 1d6")
    measured = time.monotonic() - began, megabytes(bot)
    await bot.kill()
    return measured


async def _starting(folder):
    async with (
        Host(f"sqlite:///{folder}/empty.db", pace="usual") as empty,
        Host(f"sqlite:///{folder}/full.db", pace="usual") as full,
    ):
        _fights(full, STORED - 1, "gm option turn_deadline 24h")
        # In turn, and the best of each, so that other work on the machine counts against neither.
        runs = [(*await _first_answer(empty), *await _first_answer(full)) for _ in range(STARTS)]
    seconds, memory, seconds_full, memory_full = map(min, zip(*runs, strict=True))
    what = f"{STORED:,} stored encounters"
    return [
        (f"{what}: start-up", seconds_full / seconds, SAME_TIME, f"x {seconds:.2f} s with none"),
        (f"{what}: memory", memory_full / memory, SAME_MEMORY, f"x {memory:.0f} MB with none"),
    ]
