"""A process that is killed loses nothing and repeats nothing."""

import asyncio
import os
import random
from collections import Counter
from contextlib import suppress
from itertools import count

import psutil
import pytest

from bot.chat.explanations import BROKEN, SAVED

SOAK = bool(os.environ.get("GRIDMARSHAL_SOAK"))
# Each life of the bot has that many kills of a worker, and ends with a kill of the whole bot.
SEEDS, LIVES, WORKER_KILLS = (range(10), 10, 9) if SOAK else (range(1), 2, 2)


async def play(host, channel, piece, chance, tags, rolls):
    """Goes on until cancelled. `rolls` gathers each roll by the tag that it carries."""
    while True:
        tag = f"tag{next(tags)}x"
        cell = f"{chance.choice('BCDE')}{chance.randint(4, 6)}"
        line = chance.choice([f"@alice roll 1d20 {tag}", f"gm place {piece} {cell}", "end"])
        exchange = await host.send(channel, line)
        if tag in line:
            rolls[tag] = channel, exchange
        await host.answer(exchange)


async def some_play(host, chance):
    """Counted in commands, so that the kills fall in play on a machine of any speed."""
    enough = len(host.discord.exchanges) + chance.randint(3, 6)
    await host.until(lambda: len(host.discord.exchanges) >= enough)
    await asyncio.sleep(chance.uniform(0, 0.05))


async def kill_a_worker(bot, chance):
    """One that is running, if any is."""
    while True:
        with suppress(psutil.NoSuchProcess, IndexError):
            workers = bot.workers()
            busy = [worker for worker in workers if worker.status() != psutil.STATUS_SLEEPING]
            return chance.choice(busy or workers).kill()
        await asyncio.sleep(0.01)


def kind_of(answer):
    if answer is None:
        return "unanswered at the bot's death"
    if answer.startswith(SAVED):
        return "saved, with the reply lost"
    return "error replies" if "Tell whoever hosts it" in answer else "answers"


@pytest.mark.parametrize("seed", SEEDS)
async def test_kills_at_random_moments_leave_the_channel_and_the_journal_agreed(host, seed):
    chance, tags, rolls = random.Random(seed), count(), {}
    fights = [
        (host.fight(), "Aria"),
        (host.fight(), "Borin"),
        (host.fight("river-crossing"), "Pike"),
    ]
    for _ in range(LIVES):
        bot = await host.start(workers=2)
        playing = [
            asyncio.create_task(play(host, *fight, random.Random(chance.random()), tags, rolls))
            for fight in fights
        ]
        for _ in range(WORKER_KILLS):
            await some_play(host, chance)
            await kill_a_worker(bot, chance)
        await some_play(host, chance)
        await bot.kill()
        for task in playing:
            task.cancel()
    await host.start()
    exchanges = list(host.discord.exchanges.values())
    kinds = Counter(kind_of(exchange.answer) for exchange in exchanges)
    print(f"\n{LIVES} kills of the bot, {LIVES * WORKER_KILLS} of workers: {dict(kinds)}")
    for exchange in exchanges:
        stored = host.store.encounters.handled(exchange.event["id"])
        if kind_of(exchange.answer) == "error replies":
            assert (exchange.answer, stored) == (BROKEN, False)
    # A job is tried on three workers, so an error needs three kills in a row to hit it.
    assert kinds["error replies"] <= LIVES * WORKER_KILLS // 30
    for channel, exchange in rolls.values():
        if exchange.answer in (None, BROKEN):
            # Sent again, it is carried out only if it had not been.
            await host.answer(await host.discord.dispatch(exchange.event))
        await host.delivered(channel)
    for channel, _ in fights:
        await host.check_announced(channel)
    for line in (line for bot in host.bots for line in bot.log.splitlines() if "ERROR" in line):
        assert line.rstrip().endswith(("ResultLost", "WorkerDied")) or "WorkerDied as" in line, line
    for tag, (channel, exchange) in rolls.items():
        assert channel.text.count(tag) == 1, exchange.answer
    assert host.discord.syncs == 1


@pytest.mark.parametrize("method", ["forkserver", "spawn"])
async def test_a_busy_worker_ends_with_the_bot_however_it_was_started(host, method):
    channel = host.fight()
    bot = await host.start(cpu_seconds=600, test_start_method=method)
    assert await host.do(channel, "@alice move D4") == ""
    family = bot.family()
    used = sum(process.cpu_times().user for process in family[1:])
    await host.send(channel, "roll 1d6 planted-stuck")
    await host.until(lambda: sum(process.cpu_times().user for process in family[1:]) > used + 0.1)
    bot.process.kill()
    try:
        await asyncio.wait_for(bot.ended(), 30)
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()


async def test_a_kill_while_discord_has_the_message_repeats_neither_a_post_nor_an_edit(host):
    fresh, merged = host.fight(), host.fight("river-crossing")
    bot = await host.start()
    await host.do(merged, "gm place Pike E4")
    never = asyncio.Event()
    held = [host.discord.fail(what, after=True, until=never) for what in ("post", "edit")]
    await host.send(fresh, "@alice move D4")
    await host.send(merged, "gm place Pike C5")
    await host.until(lambda: all(fault.hits for fault in held))
    await bot.kill()
    # However long the dead process's claims would last, the next one does not wait for them.
    with host.store.database.writing() as connection:
        connection.exec_driver_sql("UPDATE outbox SET claimed_until = claimed_until + 1e6")
    await host.start()
    for channel in (fresh, merged):
        await host.check_announced(channel)
        assert len(channel.messages) == 1
    assert fresh.sends == 2


async def test_a_stop_finishes_the_command_in_hand(host):
    channel, bot, go_on = host.fight(), await host.start(), asyncio.Event()
    held = host.discord.fail("acknowledge", until=go_on)
    exchange = await host.send(channel, "@alice move D4")
    await host.until(lambda: held.hits)
    bot.process.terminate()
    await asyncio.sleep(0.2)
    go_on.set()
    assert await bot.ended() == 0
    assert exchange.answer == ""
    assert "Aria moves" in channel.text
    assert "Traceback" not in bot.log
