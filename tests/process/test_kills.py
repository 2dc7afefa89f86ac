"""A process that is killed loses nothing and repeats nothing."""

import asyncio
import os
import random
from itertools import count

import pytest

SOAK = bool(os.environ.get("GRIDMARSHAL_SOAK"))
SEEDS, KILLS_EACH = (range(8), 25) if SOAK else (range(1), 4)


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


@pytest.mark.parametrize("seed", SEEDS)
async def test_kills_at_random_moments_leave_the_channel_and_the_journal_agreed(host, seed):
    chance, tags, rolls = random.Random(seed), count(), {}
    fights = [
        (host.fight(), "Aria"),
        (host.fight(), "Borin"),
        (host.fight("river-crossing"), "Pike"),
    ]
    for _ in range(KILLS_EACH):
        bot = await host.start()
        playing = [
            asyncio.create_task(play(host, *fight, random.Random(chance.random()), tags, rolls))
            for fight in fights
        ]
        # Counted in commands, so that the kills fall in play on a machine of any speed.
        enough = len(host.discord.exchanges) + len(fights) + chance.randint(0, 6)
        await host.until(lambda enough=enough: len(host.discord.exchanges) >= enough)
        await asyncio.sleep(chance.uniform(0, 0.1))
        await bot.kill()
        for task in playing:
            task.cancel()
    await host.start()
    for channel, exchange in rolls.values():
        if exchange.answer is None:
            # Sent again, it is carried out only if it had not been.
            await host.answer(await host.discord.dispatch(exchange.event))
        await host.delivered(channel)
    for channel, _ in fights:
        await host.check_announced(channel)
    for bot in host.bots:
        assert "ERROR" not in bot.log, bot.log
    for tag, (channel, exchange) in rolls.items():
        assert channel.text.count(tag) == 1, exchange.answer
    assert host.discord.syncs == 1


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
