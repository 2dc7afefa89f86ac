"""Exploring through the real bot, by buttons alone."""

from tests.bot.chat.driver import as_read, said
from tests.bot.chat.test_turn_message import mark, pings
from tests.bot.service.test_exploring import TOMB

PIT = 'zones = [{ name = "Pit", cells = "H3", condition = "muddy", hidden = true }]\n'


async def test_a_dungeon_is_played_by_buttons_and_pings_only_who_is_needed(server):
    server.files["tomb.toml"] = (TOMB + PIT).encode()
    await server.type("encounter start file:tomb.toml")
    await server.type("@alice join Aria")
    await server.type("@bob join Bram")
    since = mark(server)
    await server.click("gm", "Explore (GM)")
    assert pings(server, since) == ["alice", "bob"]

    since, posts = mark(server), len(server.posts)
    await server.click("alice", "Act")
    await server.tap("alice", "Lead to the door at F3")
    await server.tap("alice", "Open the door at F3")
    assert (len(server.posts), pings(server, since)) == (posts, [])
    await server.tap("alice", "Lead to the door at L3")
    assert "A trap was sprung" in as_read(server.last)
    assert pings(server, since) == ["gm"]

    await server.tap("alice", "Lead to the door at L3")
    await server.restart()
    await server.tap("alice", "Open the door at L3")
    assert pings(server, since) == ["gm", "gm"]
    assert "GM" in said(await server.click("bob", "Begin (GM)"))
    await server.click("gm", "No fight (GM)")
    assert pings(server, since)[2:] == ["alice", "bob"]

    await server.click("alice", "Act")
    await server.tap("alice", "Attack Ghoul")
    assert "Aria wants to attack" in as_read(server.last)
    await server.click("gm", "Begin (GM)")
    assert "Aria to act" in server.last
    await server.type("gm damage Ghoul 5")
    await server.click("gm", "Explore (GM)")
    assert server.view().exploring
    assert sum(bool(post.components) for post in server.posts) == 1
