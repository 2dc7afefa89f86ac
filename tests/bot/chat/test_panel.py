"""The panel as a message: one to a person, below the newest post, and gone when the turn is."""

import pytest

from tests.bot.chat.driver import as_read, said


@pytest.fixture
async def taproom(server):
    await server.start("taproom")
    await server.type("encounter begin")
    return server


@pytest.fixture
async def bridge(server):
    await server.start("bridge")
    await server.type("encounter begin")
    return server


def is_last(server, who):
    return server.private(who)[-1].id > server.posts[-1].id


async def test_closing_in_striking_and_ending_is_three_taps_and_leaves_no_panel(taproom):
    assert "not your turn" in said(await taproom.click("bob", "Act"))
    await taproom.click("alice", "Act")
    await taproom.tap("alice", "Attack Hexer", faces=(2,))
    await taproom.tap("alice", "End turn")
    assert "Dagna" not in taproom.view().active
    assert not taproom.private("alice")


async def test_the_panel_is_changed_in_place_and_stays_below_the_newest_post(bridge):
    await bridge.click("alice", "Act")
    await bridge.click("alice", "Act")
    (first,) = bridge.private("alice")
    for label in ("Move…", "Column E", "E4"):
        await bridge.tap("alice", label)
    (panel,) = bridge.private("alice")
    assert (panel.id, len(panel.attachments), bridge["Aria"].at) == (first.id, 1, "C4")
    await bridge.tap("alice", "Confirm")
    (panel,) = bridge.private("alice")
    assert (bridge["Aria"].at, panel.attachments) == ("E4", [])
    assert "1 action left" in as_read(panel.content)
    assert is_last(bridge, "alice")
    await bridge.tap("alice", "End turn")
    assert (bridge.view().active, bridge.private("alice")) == (("Goblin1",), [])


async def test_the_panel_moves_below_chat_and_otherwise_stays_where_it_is(bridge):
    await bridge.click("alice", "Act")
    (first,) = bridge.private("alice")
    await bridge.tap("alice", "Move next to Goblin1")
    assert [panel.id for panel in bridge.private("alice")] == [first.id]
    await bridge.people["bob"].send(bridge.channel, "Go on, hit it!")
    await bridge.tap("alice", "Attack…")
    assert len(bridge.private("alice")) == 1
    assert is_last(bridge, "alice")


async def test_narrating_from_the_panel_keeps_it_open(bridge):
    await bridge.click("alice", "Act")
    form = await bridge.tap("alice", "Say")
    await bridge.people["alice"].submit_modal(form, {"text": "Hold the bridge!"})
    assert "Hold the bridge!" in bridge.last
    assert "2 actions left" in bridge.private("alice")[-1].content


async def test_a_panel_goes_when_someone_else_ends_its_turn(bridge):
    await bridge.click("alice", "Act")
    await bridge.type("end")
    assert not bridge.private("alice")


async def test_a_panel_outlives_its_token_and_a_restart(bridge):
    await bridge.click("alice", "Act")
    await bridge.env.advance_time(16 * 60)
    await bridge.restart()
    await bridge.tap("alice", "Move next to Goblin1")
    assert bridge["Aria"].stats["actions"] == 1
    assert len(bridge.private("alice")) == 1


async def test_a_long_deed_is_written_in_a_form(bridge):
    deed = "swings from the rope bridge, " * 5 + "and lands on the ogre's head"
    await bridge.click("alice", "Act")
    form = await bridge.tap("alice", "Act…")
    await bridge.restart()
    await bridge.people["alice"].submit_modal(form, {"text": deed})
    assert len(bridge.private("alice")) == 1
    await bridge.tap("alice", "Confirm")
    assert deed in bridge.last
