"""Starting up, and several processes on one database."""

from tests.process.stand_in import GUILDS

OVERDUE = 36 * 3600


def overdue_fights(host):
    timed = "gm option turn_deadline 24h"
    return [host.fight("bridge", timed, ago=OVERDUE, guild=guild) for guild in GUILDS * 3]


async def check_passed_once(host, channels):
    for channel in channels:
        await host.until(lambda channel=channel: "out of time" in channel.text)
        await host.check_announced(channel)
        assert [entry.command for entry in host.entries(channel)] == ["pass"]


async def test_each_process_keeps_the_deadlines_and_posts_of_its_own_shard(host):
    channels = overdue_fights(host)
    await host.start(shard_count=2, shard_ids=[1])
    await check_passed_once(host, channels[1::2])
    assert not any(host.entries(channel) for channel in channels[::2])
    await host.start(shard_count=2, shard_ids=[0])
    await check_passed_once(host, channels)
    for exchange in [await host.send(channel, "@bob roll 1d6") for channel in channels]:
        await host.answer(exchange)
    for channel in channels:
        await host.check_announced(channel)
        # The roll joins the message of the turn that is under way.
        assert channel.sends == 1
    assert host.discord.syncs == 1
    assert not any("ERROR" in bot.log for bot in host.bots)


async def test_two_processes_given_the_same_shard_by_mistake_still_do_things_once(host):
    channels = overdue_fights(host)
    for _ in range(2):
        await host.launch()
    await host.until(lambda: len(host.discord.gateway.sessions) == 2)
    await check_passed_once(host, channels)
    for channel in channels * 2:
        host.store_command(channel, "@bob roll 1d6")
    for channel in channels:
        await host.check_announced(channel)
    assert not any("ERROR" in bot.log for bot in host.bots)


async def test_a_wrong_token_is_one_line_that_does_not_repeat_it(host):
    bot = await host.launch(token="mistyped.token")
    assert await bot.ended() == 1
    assert bot.log.splitlines()[-1].startswith("Discord refused the token")
    assert "mistyped" not in bot.log
