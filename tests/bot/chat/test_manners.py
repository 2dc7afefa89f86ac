"""Who may do what, who is told what, and what happens when Discord says no."""

import discord
import pytest

from bot.workers import jobs
from tests.bot.chat.driver import said


@pytest.fixture
async def fight(server):
    await server.start("bridge")
    await server.type("encounter begin")
    return server


async def suggestions(server, who, command, option, typed="", **filled):
    found = await server.people[who].autocomplete(server.channel, command, option, typed, **filled)
    return [choice["value"] for choice in found]


async def test_a_refusal_is_private_and_says_what_would_work(fight):
    posted = len(fight.posts)
    assert "It can get as far as" in said(await fight.type("@alice move L8"))
    assert len(fight.posts) == posted
    await fight.type("gm waive")
    assert "waived for alice's move" in fight.last
    assert fight["Aria"].at == "L8"


async def test_the_gms_commands_buttons_and_suggestions_are_the_gms_alone(server):
    await server.start("bridge")
    assert "Only this encounter's GM" in said(
        await server.click("alice", "Begin (GM)", server.posts[0])
    )
    assert "Only this encounter's GM" in said(await server.type("@alice gm remove Aria"))
    assert "Only this encounter's GM" in said(await server.type("@alice do gm remove Aria"))
    assert await suggestions(server, "alice", "gm remove", "piece") == []
    assert await suggestions(server, "gm", "gm remove", "piece", "gob") == ["Goblin1", "Goblin2"]
    await server.type("gm cogm alice")
    assert await suggestions(server, "alice", "gm remove", "piece", "og") == ["Ogre"]


async def test_autocomplete_offers_pieces_cells_attacks_and_typed_commands(fight):
    assert await suggestions(fight, "alice", "attack", "target") == ["Goblin1", "Ogre", "Goblin2"]
    assert (await suggestions(fight, "alice", "move", "to", "d"))[0] == "D4"
    assert {"melee", "ranged"} <= set(await suggestions(fight, "alice", "attack", "with"))
    assert await suggestions(fight, "alice", "do", "command", "move D4 pace:c") == [
        "move D4 pace:careful"
    ]
    assert await suggestions(fight, "alice", "do", "command", "move D4; attack og") == [
        "move D4; attack Ogre"
    ]
    assert await suggestions(fight, "alice", "do", "command", "move D4 pace:f") == [
        "move D4 pace:full"
    ]
    assert "maneuver" in await suggestions(fight, "alice", "preview", "command", "man")


async def test_a_member_with_manage_server_takes_over_in_public(fight):
    assert "Manage Server" in said(await fight.type("@carol encounter takeover"))
    role = fight.guild.create_role("staff", permissions=discord.Permissions(manage_guild=True))
    fight.people["eve"] = fight.guild.add_member(fight.env.create_user("eve"), roles=[role])
    assert "Only this encounter's GM" in said(await fight.type("@eve gm remove Ogre"))
    await fight.type("@eve encounter takeover")
    assert "eve has taken over" in fight.last
    await fight.type("@eve gm remove Ogre")
    assert "Ogre is removed" in fight.last


async def test_a_missing_permission_is_named_at_the_start(server):
    channel = server.deny("attach_files")
    assert "needs Attach Files" in said(await server.type("encounter start", channel=channel))
    assert "No encounter" in said(await server.type("status", channel=channel))


async def test_a_thread_and_a_forum_post_each_hold_their_own_encounter(fight):
    forum = fight.guild.create_forum_channel("games")
    await fight.env.settle()
    await fight.bot.get_channel(forum.id).create_thread(name="post", content="Roll up")
    await fight.posts[0].create_thread(name="side fight")
    await fight.env.settle()
    assert "already has an encounter" in said(await fight.type("@bob encounter start"))
    for thread in (*forum.threads, *fight.channel.threads):
        await fight.type("@bob encounter start size:5x5", channel=thread)
        assert "GM: bob" in thread.history()[-1].content
    assert fight.view().active == ("Aria",)


async def test_names_stay_text(fight):
    await fight.type('gm add "@everyone <@1> **x**" A8')
    await fight.type('@alice act "# look\n- ||here|| [a](https://b.c) `x`"')
    raw = "\n".join(post.content for post in fight.posts[-2:])
    assert "@\u200beveryone \\<@\u200b1\\> \\*\\*x\\*\\*" in raw
    assert "\\# look - \\|\\|here\\|\\| \\[a\\](https\\://b.c) \\`x\\`" in raw
    assert not any(post.mention_everyone or post.mentions for post in fight.posts[-2:])


async def test_long_reports_are_split(server):
    await server.type("encounter start size:30x30")
    await server.type('gm add "Skeleton of the Old Guard" C3 count:50')
    await server.type("encounter begin")
    assert sum(post.content.count("initiative") for post in server.posts) == 50
    status = await server.type("status")
    assert status.followups
    assert said(status).count("unhurt") == 50


async def test_a_failed_map_is_told_in_words(fight, monkeypatch, caplog):
    def broken(*_):
        raise ValueError("the Assassin is at B2")

    monkeypatch.setattr(jobs, "draw_map", broken)
    await fight.type("@alice move D4")
    assert "The map cannot be shown" in fight.last
    assert "Ogre" in fight.last
    assert "ValueError" in caplog.text
    assert "is at B2" not in caplog.text.replace('raise ValueError("the Assassin is at B2")', "")
    caplog.clear()


async def test_a_post_that_discord_refuses_is_kept_and_sent_later(fight, caplog):
    fight.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50013, times=1)
    fight.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=2)
    assert "saved, but not posted yet" in said(await fight.type("@alice move D4"))
    await fight.sweep(60)
    assert sum("Aria moves" in post.content for post in fight.posts) == 1
    caplog.clear()


async def test_someone_past_the_rate_is_told_so(fight):
    fight.bot.rate.per_minute = 2
    fight.now += 60
    answers = [said(await fight.type("@alice status")) for _ in range(3)]
    assert ["2 commands a minute" in answer for answer in answers] == [False, False, True]
    assert "Aria" in said(await fight.type("@bob status"))


async def test_each_command_of_a_list_counts_toward_the_rate(fight):
    # With a third action, Aria's turn does not end by itself.
    await fight.type("gm set Aria actions 3")
    fight.bot.rate.per_minute = 3
    fight.now += 60
    assert "Send fewer" in said(await fight.type("@bob do " + "end; " * 4))
    assert not said(await fight.type("@alice do move D4; act nods"))
    assert "3 commands a minute" in said(await fight.type("@alice do end; end"))
    assert fight.view().active == ("Aria",)


async def test_a_character_made_in_a_form_is_kept_for_later_encounters(server):
    form = await server.type("@alice character")
    await server.restart()
    await server.people["alice"].submit_modal(form, {"name": "Zoë", "stats": "melee: 7\nspeed:25"})
    again = await server.type("@alice character zoe")
    assert "melee:7" in again.modal["components"][1]["component"]["value"]
    await server.type("encounter start")
    await server.type("@alice join Zoë")
    assert (server["Zoë"].stats["melee"], server["Zoë"].stats["speed"]) == (7, 25)


async def test_an_export_and_a_replay_come_as_private_files(fight):
    await fight.type("@alice move D4")
    export, replay = [await fight.type(f"@bob encounter {what}") for what in ("export", "replay")]
    assert [a.filename for a in export.response.attachments] == [
        "transcript.html",
        "encounter.json",
    ]
    assert [a.filename for a in replay.response.attachments] == ["replay.gif"]


async def test_a_server_that_removes_the_bot_is_purged_after_the_stated_days(fight, monkeypatch):
    async def no_servers(**_):
        for guild in ():
            yield guild

    # The cache still has the server, as it does after a kick while the gateway was down.
    monkeypatch.setattr(fight.bot, "fetch_guilds", no_servers)
    await fight.type("encounter pause")
    await fight.sweep(3601)
    await fight.sweep(13 * 86_400)
    assert fight.view() is not None
    await fight.sweep(86_400)
    assert fight.view() is None
