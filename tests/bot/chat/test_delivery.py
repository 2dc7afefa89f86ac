"""Channels that the bot cannot post in, and limits on what it sends."""

from types import SimpleNamespace

import discord
import pytest

from bot.chat import responder
from bot.commands import export
from bot.store.outbox import MOST_WAITING
from rules.caching import MEGABYTE
from tests.bot.chat.driver import said

DAY = 86_400


@pytest.fixture
def blocking(server, caplog, monkeypatch):
    """A function that makes Discord refuse every post, and returns one that lifts the block."""

    async def refuse(*_, **__):
        server.refusals += 1
        raise discord.Forbidden(SimpleNamespace(status=403, reason=""), {"code": 50001})

    async def refuse_edit(*_, **__):
        raise discord.Forbidden(SimpleNamespace(status=403, reason=""), {"code": 50001})

    def lift():
        monkeypatch.undo()
        caplog.clear()

    def block():
        server.refusals = 0
        monkeypatch.setattr(discord.PartialMessageable, "send", refuse)
        monkeypatch.setattr(discord.PartialMessage, "edit", refuse_edit)
        return lift

    return block


async def test_a_blocked_channel_is_left_alone_until_its_back_off_ends(server, blocking):
    await server.start("bridge")
    lift = blocking()
    for line in ("roll 1d6 first", "status", "help", "roll 1d6 second"):
        assert ("not posted yet" in said(await server.type(line))) == ("roll" in line)
    assert server.refusals == 1
    for _ in range(6):
        await server.sweep(DAY)
    assert server.refusals == 7
    # The back-off is now over five minutes, but a command cuts it to half a minute.
    lift()
    server.now += 30
    await server.type("status")
    assert "second" in server.last


async def test_a_takeover_shows_no_secret_until_the_channel_is_told(server, blocking):
    await server.start("bridge")
    await server.type("gm add Lurker L8 hidden:true")
    role = server.guild.create_role("staff", permissions=discord.Permissions(manage_guild=True))
    eve = server.people["eve"] = server.guild.add_member(
        server.env.create_user("eve"), roles=[role]
    )
    lift = blocking()
    await server.type("@alice roll 1d6")
    assert "no secrets until the channel" in said(await server.type("@eve encounter takeover"))
    # Enough to push the announcement past the cap on waiting posts.
    for number in range(MOST_WAITING + 10):
        server.bot.service.handle(server.request("alice", f"roll 1d6 number {number}"))
    assert len(server.bot.service.store.outbox.posts(str(server.channel.id))) <= MOST_WAITING + 1
    for line in ("status", "map", "log", "encounter export", "gm cogm bob"):
        assert "has yet to be told" in said(await server.type(f"@eve {line}"))
    assert await eve.autocomplete(server.channel, "gm remove", "piece", "") == []
    assert "Lurker" in said(await server.type("status"))

    lift()
    await server.sweep(60)
    told = "\n".join(post.content for post in server.posts)
    assert (told.count("eve has taken over"), told.count("reports were left out")) == (1, 1)
    assert f"number {MOST_WAITING + 9}" in server.last
    assert "Lurker" in said(await server.type("@eve status"))


async def test_a_gms_look_at_the_players_secrets_waits_for_its_announcement(server, blocking):
    await server.start("river-crossing")
    await server.type("encounter begin")
    lift = blocking()
    look = await server.type("encounter export")
    assert "no secrets until the channel" in said(look)
    assert not look.response.attachments
    lift()
    await server.sweep(60)
    assert "looked at every side's secrets" in server.last
    assert (await server.type("encounter export")).response.attachments


@pytest.mark.parametrize("noticed", ["at once", "by looking it up"])
async def test_a_deleted_channel_is_purged_after_the_stated_days(server, noticed, monkeypatch):
    await server.start("bridge")
    kept = server.guild.create_text_channel("kept")
    await server.type("encounter start", channel=kept)
    if noticed != "at once":
        monkeypatch.delattr(type(server.bot), "on_guild_channel_delete")
    await server.bot.get_channel(server.channel.id).delete()
    await server.env.settle()
    for _ in range(0 if noticed == "at once" else 24):
        await server.sweep(3601)
    await server.sweep(12 * DAY)
    store = server.bot.service.store
    assert server.view() is not None
    await server.sweep(2 * DAY)
    assert (server.view(), store.channels.deleted()) == (None, {})
    assert store.encounters.latest(str(kept.id))


async def test_files_fit_in_a_request_whatever_the_server_allows(server, monkeypatch):
    limits = []

    def transcript(_title, _moments, limit, _art):
        limits.append(limit)
        return b"x" * 1000

    def from_a_boosted_server(interaction, what, build=responder.request_from):
        interaction.filesize_limit = 500 * MEGABYTE
        return build(interaction, what)

    monkeypatch.setattr(export, "transcript", transcript)
    monkeypatch.setattr("bot.chat.client.request_from", from_a_boosted_server)
    await server.start("bridge")
    await server.type("encounter export")
    assert limits == [20 * MEGABYTE]

    monkeypatch.setattr(responder, "LARGEST_UPLOAD", 1000)
    answer = await server.type("encounter export")
    sent = [[file.filename for file in m.attachments] for m in (answer.response, *answer.followups)]
    assert sent == [["transcript.html"], ["encounter.json"]]
