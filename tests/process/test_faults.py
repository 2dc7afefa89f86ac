"""Whatever Discord or the disk does, the game goes on or the sender is told why not.

The tests share one process, each in a channel of its own.
"""

import asyncio
import math
import resource
import time
from functools import partial

import pytest
import pytest_asyncio

from bot.table.messages import Post
from renderers.narration import Line
from tests.bot.conftest import database_url
from tests.process.host import PEOPLE, Host
from tests.process.payloads import APPLICATION, user

pytestmark = pytest.mark.asyncio(loop_scope="module")
SECRET = "Nightblade"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    for url in database_url.__wrapped__(tmp_path_factory.mktemp("faults")):
        async with Host(url) as host:
            await host.start(workers=2)
            yield host


@pytest.fixture
def host(running):
    yield running
    running.discord.faults.clear()
    running.check_logs(SECRET)


@pytest.fixture
def channel(host):
    return host.fight("bridge", f"gm add {SECRET} L8 hidden:true")


async def test_a_double_click_counts_once(host, channel):
    await host.do(channel, "@alice move D4")
    button = channel.button("End turn")
    clicks = [await host.click(channel, name, button) for name in ("alice", "alice", "gm")]
    answers = [await host.answer(click) for click in clicks]
    assert sum("from an earlier moment" in answer for answer in answers) == 2
    assert len(host.entries(channel)) == 2
    await host.check_announced(channel)


async def test_two_players_at_the_same_instant_are_both_heard(host, channel):
    sent = [await host.send(channel, f"@{name} roll 1d6") for name in ("alice", "bob") * 3]
    assert [await host.answer(exchange) for exchange in sent] == [""] * 6
    assert channel.text.count("alice rolls") == channel.text.count("bob rolls") == 3
    await host.check_announced(channel)


async def test_rate_limits_only_delay_things(host, channel):
    for handler in ("acknowledge", "post", "answer"):
        host.discord.fail(handler, 429, times=2)
    assert await host.do(channel, "@alice move D4") == ""
    await host.check_announced(channel)


@pytest.mark.parametrize("status", [429, 503])
async def test_a_post_outlasts_a_spell_of_errors(host, channel, status):
    fault = host.discord.fail("post", status, times=math.inf)
    assert "Discord is not taking messages" in await host.do(channel, "@alice move D4")
    await host.do(channel, "@alice end")
    fault.times = 0
    await host.check_announced(channel)


@pytest.mark.parametrize("status", [500, 503])
async def test_an_error_after_the_post_was_made_does_not_repeat_it(host, channel, status):
    host.discord.fail("post", status, after=True)
    await host.do(channel, "@alice move D4")
    await host.check_announced(channel)
    assert channel.sends == 2


async def test_an_error_after_an_edit_was_made_does_not_repeat_it(host):
    channel = host.fight("river-crossing")
    await host.do(channel, "gm place Pike E4")
    fault = host.discord.fail("edit", 503, after=True)
    await host.do(channel, "gm place Pike C5")
    await host.check_announced(channel)
    assert fault.hits == len(channel.messages) == 1


async def test_an_edit_never_goes_above_a_later_message(host):
    channel = host.fight("river-crossing")
    for line in ("gm place Pike E4", "@alice roll 1d6", "gm place Pike C5"):
        await host.do(channel, line)
    await host.check_announced(channel)


async def test_a_command_that_could_not_be_acknowledged_is_not_carried_out(host, channel):
    fault = host.discord.fail("acknowledge", 404, 10062)
    await host.send(channel, "@alice move D4")
    await host.until(lambda: fault.hits)
    assert await host.do(channel, "@alice move D4") == ""
    assert len(host.entries(channel)) == 1


async def test_a_reply_that_discord_rejects_leaves_nobody_waiting(host, channel):
    host.discord.fail("answer", 413, 40005)
    assert "Discord rejected the bot's reply" in await host.do(channel, "status")


async def test_a_command_unknown_to_this_version_is_answered(host, channel):
    exchange = await host.slash(channel, PEOPLE["gm"], "retired", {"piece": SECRET})
    assert "nothing happened" in await host.answer(exchange)


async def test_a_command_sent_while_the_gateway_is_down_is_played_on_resuming(host, channel):
    session = host.discord.gateway.session_for(channel.guild)
    closing = asyncio.create_task(session.socket.close(code=4000))
    await asyncio.sleep(0)
    assert await host.do(channel, "@alice move D4") == ""
    await closing
    assert session.resumes == 1
    await host.check_announced(channel)


async def test_a_reply_does_not_sleep_through_a_rate_limit_on_the_channel(host, channel):
    host.discord.fail("post", 429, retry_after=25)
    assert "saved, but not posted yet" in await host.do(channel, "@alice move D4")
    for line in ("@bob status", "@bob help"):
        assert "not posted" not in await host.do(channel, line)
    assert not channel.messages


async def test_a_long_rate_limit_is_waited_out_in_the_outbox(host, channel):
    host.discord.fail("post", 429, retry_after=900)
    assert "Discord is not taking messages" in await host.do(channel, "@alice move D4")
    due = partial(host.store.outbox.is_due, str(channel.id), hasten=True)
    assert (due(time.time() + 700), due(time.time() + 901)) == (False, True)


async def test_each_part_of_a_long_post_is_sent_once(host, channel):
    lines = [Line(text=f"Part {number} {'x' * 200}") for number in range(25)]
    fault = host.discord.fail("post", 503, times=3, containing="Part 24")
    host.store.outbox.add(str(channel.id), channel.guild, [Post(lines=lines).model_dump_json()])
    await host.delivered(channel)
    assert (fault.hits, channel.sends, channel.text.count("Part")) == (3, 3, 25)


@pytest.mark.parametrize("code", [160006, 99999])
async def test_a_400_that_passes_loses_neither_the_report_nor_its_ping(host, channel, code):
    host.discord.fail("post", 400, code, times=3)
    await host.do(channel, "@alice end")
    await host.check_announced(channel)
    assert channel.last["allowed_mentions"]["users"]
    assert channel.last["attachments"]


async def test_a_start_in_a_private_thread_says_to_mention_the_bot(host):
    thread = host.discord.channel(thread=True, private=True)
    fault = host.discord.fail("post", 403, 50001, times=math.inf)
    assert "mention the bot here to add it" in await host.do(thread, "encounter start")
    fault.times = 0
    await host.until(lambda: "/join" in thread.text)


async def test_without_the_bot_scope_a_start_is_refused_with_the_invite_link(host):
    channel = host.discord.channel(guild=99 << 22)
    answer = await host.do(channel, "encounter start")
    assert f"https://discord.com/oauth2/authorize?client_id={APPLICATION}&scope=bot" in answer
    assert host.record(channel) is None
    assert "You are erased" in await host.answer(
        await host.slash(channel, user(99, "eve"), "do", {"command": "forget-me confirm"})
    )


async def test_a_deleted_message_is_followed_by_a_new_one(host):
    channel = host.fight("river-crossing")
    await host.do(channel, "gm place Pike E4")
    channel.messages.clear()
    await host.do(channel, "gm place Pike C5")
    assert "C5" in channel.text


async def test_a_deleted_channel_stops_its_clocks_and_its_posts(host):
    channel = host.fight("bridge", "gm option turn_deadline 24h")
    channel.deleted = True
    host.store_command(channel, "@alice move D4")
    await host.delivered(channel)
    assert host.record(channel).seating.paused
    assert str(channel.id) in host.store.channels.deleted()
    assert host.store.encounters.next_wake(str(channel.id)) is None


async def test_an_archived_thread_gets_a_new_message_in_place_of_an_edit(host):
    thread = host.fight("river-crossing", thread=True)
    await host.do(thread, "gm place Pike E4")
    thread.archived = True
    await host.do(thread, "gm place Pike C5")
    await host.check_announced(thread)
    assert len(thread.messages) == 2


async def test_a_locked_thread_is_named_and_catches_up_when_unlocked(host):
    thread = host.fight(thread=True, locked=True)
    assert "this thread is locked" in await host.do(thread, "@alice move D4")
    thread.locked = False
    await host.check_announced(thread)


async def test_a_lost_permission_is_named_and_the_channel_catches_up(host, channel):
    channel.permissions.send_messages = False
    assert "lacks the permission Send Messages" in await host.do(channel, "@alice move D4")
    await host.do(channel, "@alice end")
    channel.permissions.send_messages = True
    await host.check_announced(channel)


async def test_without_leave_to_attach_files_the_map_is_told_in_words(host, channel):
    channel.permissions.attach_files = False
    await host.do(channel, "@alice move D4")
    assert "The map cannot be shown" in channel.text
    assert SECRET not in channel.text


async def test_a_post_that_can_never_be_sent_gives_way_to_a_notice(host, channel):
    host.discord.fail("post", 400, 50035, times=math.inf, containing="forbidden words")
    await host.do(channel, "@alice roll 1d6 forbidden words")
    host.store.outbox.add(str(channel.id), channel.guild, [f'{{"damaged": "{SECRET}"}}'])
    await host.do(channel, "@alice move D4")
    assert channel.text.count("could not be posted") == 2
    assert "Aria moves" in channel.last["content"]


async def test_a_stuck_post_holds_up_neither_other_channels_nor_the_heartbeat(host, channel):
    other, go_on = host.fight(), asyncio.Event()
    held = host.discord.fail("post", until=go_on, containing="slowly")
    host.store_command(channel, "@alice roll 1d6 slowly")
    await host.until(lambda: held.hits)
    beat = host.store.database.recall("heartbeat 0/1")
    host.store_command(other, "@alice move D4")
    await host.check_announced(other)
    await host.until(lambda: host.store.database.recall("heartbeat 0/1") != beat)
    go_on.set()
    await host.check_announced(channel)


async def test_an_upload_is_fetched_only_for_someone_who_may_use_it(host, channel):
    async def upload(name, **size):
        file = host.discord.attachment("band.csv", b"name,side,at\nImp,foes,L6\n", **size)
        return await host.answer(await host.slash(channel, PEOPLE[name], "gm roster", file=file))

    before = host.discord.downloads
    assert "Only this encounter's GM" in await upload("alice", size=50 * 2**20)
    assert "the limit is 50 MB" in await upload("gm", size=51 * 2**20)
    assert host.discord.downloads == before
    host.discord.fail("download", 404)
    assert "Attach it again" in await upload("gm")
    await upload("gm")
    assert "Imp" in channel.text


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_full_disk_refuses_commands_and_loses_nothing(host, channel):
    if not host.store.database.is_sqlite:
        pytest.skip("PostgreSQL's disk is not the bot's")
    go_on = asyncio.Event()
    held = host.discord.fail("post", until=go_on)
    moving = await host.send(channel, "@alice move D4")
    await host.until(lambda: held.hits)
    family, roomy = host.bots[-1].family(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for process in family:
        process.rlimit(resource.RLIMIT_FSIZE, (0, roomy[1]))
    try:
        go_on.set()
        await host.answer(moving)
        refusal = await host.do(channel, f"gm place {SECRET} L7")
        assert "could not write to its database, so nothing happened" in refusal
        assert "Aria" in await host.do(channel, "@alice status")
    finally:
        for process in family:
            process.rlimit(resource.RLIMIT_FSIZE, roomy)
    await host.do(channel, "@alice end")
    await host.check_announced(channel)
    assert (len(host.entries(channel)), channel.sends) == (2, 2)
