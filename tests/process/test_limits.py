"""A request that passes a limit is stopped, and harms nobody else.

The tests share one process, each with people and channels of its own.
"""

import asyncio
import re

import pytest
import pytest_asyncio

from tests.bot.conftest import database_url
from tests.process import payloads
from tests.process.host import PEOPLE, Host
from tests.process.planted import UNDRAWABLE, UNPASSABLE

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    for url in database_url.__wrapped__(tmp_path_factory.mktemp("limits")):
        async with Host(url) as host:
            await host.start(cpu_seconds=0.8, memory_mb=100)
            yield host


@pytest.fixture
def host(running):
    yield running
    running.discord.faults.clear()
    running.check_logs("1d20")


def stranger(host):
    return payloads.user(next(host.discord.ids), "stranger")


async def roll(host, channel, comment):
    return await host.slash(channel, stranger(host), "roll", {"dice": f"1d20 {comment}"})


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("loop", "needed more than 0.8 s of computing"),
        ("hog", "memory"),
        ("leap", "memory"),
        ("die", "Something went wrong"),
    ],
)
async def test_a_stopped_command_is_refused_and_uses_no_die(host, fault, cause):
    channel = host.fight()
    before = host.record(channel)
    answer = await host.answer(await roll(host, channel, f"planted-{fault}"))
    assert cause in answer
    assert "nothing happened" in answer
    assert (host.record(channel), channel.messages) == (before, {})
    assert await host.do(channel, "@alice move D4") == ""


@pytest.mark.parametrize("fault", ["die", "loop", "fail"])
async def test_a_failure_just_after_the_commit_is_reported_as_saved(host, fault):
    channel = host.fight()
    answer = await host.answer(await roll(host, channel, f"committed-{fault}"))
    assert "done and saved" in answer
    assert len(host.entries(channel)) == 1
    await host.check_announced(channel)


@pytest.mark.parametrize("fault", ["loop", "stuck"])
async def test_slow_work_gives_way_to_a_move_on_the_same_worker(host, fault):
    channel, abused = host.fight(), host.fight()
    await host.do(channel, "@alice move D4")
    workers = set(host.bots[-1].workers())
    slow = await roll(host, abused, f"planted-{fault}")
    await host.until(lambda: slow.acknowledged_at)
    assert await host.do(channel, "@alice end") == ""
    assert slow.answer is None
    # A job that can be interrupted leaves its worker, and the caches, alive.
    assert (workers <= set(host.bots[-1].workers())) == (fault == "loop")
    assert "0.8 s of computing" in await host.answer(slow)


async def test_a_post_whose_map_overruns_is_delivered_in_words(host):
    channel = host.fight("bridge", f"gm add {UNDRAWABLE} A8")
    await host.do(channel, "@alice move D4")
    await host.check_announced(channel)
    assert "The map cannot be shown" in channel.text
    assert UNDRAWABLE in channel.text


async def test_a_deadline_that_overruns_pauses_its_encounter_once(host):
    lines = f"gm add {UNPASSABLE} A8", "gm option turn_deadline 24h"
    channel = host.fight("bridge", *lines, ago=36 * 3600)
    await host.until(lambda: "could not carry out a deadline" in channel.text)
    assert host.store.encounters.next_wake(str(channel.id)) is None
    assert await host.do(channel, "@alice move D4") == ""
    assert not host.record(channel).seating.paused


async def test_a_queued_turn_that_overruns_does_not_block_the_turn_before_it(host):
    channel = host.fight("bridge", "@bob queue act planted-queue")
    while "A queued turn could not be played" not in channel.text:
        assert "nothing happened" not in await host.do(channel, "end")
        await host.delivered(channel)
    assert "more time or memory" in await host.do(channel, "@bob queue")
    assert "planted" not in channel.text


async def test_a_stalled_download_holds_up_neither_a_start_nor_its_own_channel(host):
    channel, go_on = host.fight(), asyncio.Event()
    held = host.discord.fail("download", until=go_on)
    file = host.discord.attachment("band.csv", b"name,side,at\nImp,foes,L6\n")
    upload = await host.slash(channel, PEOPLE["gm"], "gm roster", file=file)
    await host.until(lambda: held.hits)
    assert "You are the GM" in await host.do(host.discord.channel(), "encounter start")
    assert await host.do(channel, "gm place Aria D4") == ""
    assert "as the channel saw it" in await host.do(channel, "do encounter replay")
    go_on.set()
    await host.answer(upload)
    await host.check_announced(channel)
    assert "Imp" in channel.text


async def test_autocomplete_is_answered_by_a_worker(host):
    exchange = await host.suggest(host.fight(), PEOPLE["alice"], "attack", "target", "og")
    await host.until(lambda: exchange.choices is not None)
    assert exchange.choices == ["Ogre"]


async def test_the_log_has_figures_and_nothing_else(host):
    bot, channel = host.bots[-1], host.fight()
    await host.until(lambda: "Commands: 0 done, 0 refused" in bot.log[-300:])
    seen = len(bot.log)
    await host.do(channel, "@alice move Z99")
    await host.until(lambda: "1 refused" in bot.log[seen:] and bot.log.endswith("\n"))
    line = next(line for line in bot.log[seen:].splitlines() if "1 refused" in line)
    assert re.sub(r"\d+(\.\d\d)?", "N", line.partition("statistics: ")[2]) == (
        "Commands: N done, N refused, N too fast, N too busy, N overran, N failed. "
        "Latency: median N s, N% N s, worst N s. "
        "Queues, now/deepest: quick N/N, slow N/N, heavy N/N, urgent N/N. "
        "Posts waiting: N. Workers replaced: N."
    )
