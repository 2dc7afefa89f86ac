"""Whole fights through the real bot."""

import io

import pytest
from PIL import Image

from bot.table.messages import Click
from tests.bot.chat.driver import said
from tests.plays import SCRIPTS


@pytest.mark.parametrize("scenario", SCRIPTS)
async def test_a_scripted_fight_plays_through_with_a_restart_at_its_first_question(
    server, scenario
):
    restarts = []

    async def restart_once(line):
        if server.view().waiting and not restarts:
            restarts.append(line)
            await server.restart()

    await server.start(scenario)
    await server.play(scenario, restart_once)
    if scenario == "bridge":
        assert restarts
        assert "Victory: heroes" in server.view().overlay.headline
    await server.type("do encounter end")
    assert "Dice seed:" in server.last


async def test_a_move_posts_an_account_and_a_map_with_alt_text(server):
    await server.start("bridge")
    await server.type("encounter begin")
    assert server.posts[-1].mentions[0].name == "alice"
    result = await server.type("@alice move E4")
    post = server.posts[-1]
    assert server.last.endswith("\nAria moves from C4 to E4: 10 ft.")
    assert not post.mentions
    assert result.response is None
    assert Image.open(io.BytesIO(await post.attachments[0].read())).width >= 800
    sent = [r.json for r in server.env.http_requests if r.path.endswith(f"/{post.id}")][-1]
    assert "E4" in sent["attachments"][0]["description"]


async def ask_borin(server):
    await server.start("bridge")
    for line in ("encounter begin", "@bob orders ask", "gm place Goblin1 D6", "gm turn Goblin1"):
        await server.type(line)
    await server.type("move G6 pace:full")
    return server.posts[-1]


async def test_a_question_is_answered_by_its_button_after_a_restart_and_a_long_wait(server):
    question = await ask_borin(server)
    assert [user.name for user in question.mentions] == ["bob"]
    await server.restart()
    await server.env.advance_time(16 * 60)
    assert "whoever plays Borin" in said(await server.click("alice", "Yes", question))
    yes = Click(question.components[0].children[0].custom_id)
    await server.click("bob", "Yes", question, faces=(1,))
    assert "Borin takes an attack of opportunity on Goblin1: a miss" in server.last
    assert server["Goblin1"].at == "G6"
    # The button is gone, but a client may still be showing it.
    late = server.bot.service.handle(server.request("bob", yes))
    assert ("no longer open" in late.error, late.posted) == (True, False)


async def test_a_question_takes_its_default_when_the_timer_loop_finds_it_due(server):
    await ask_borin(server)
    await server.sweep(9.5 * 3600)
    assert "A reminder" in server.last
    await server.sweep(3 * 3600)
    assert "Borin is out of time: yes" in server.last


async def test_a_preview_is_private_and_its_button_confirms_it(server):
    await server.start("bridge")
    await server.type("encounter begin")
    posted = len(server.posts)
    preview = await server.type("@alice preview move E4")
    assert "C4 → D4 → E4" in said(preview)
    assert (len(server.posts), server["Aria"].at) == (posted, "C4")
    await server.click("alice", "Confirm", preview.response)
    assert server["Aria"].at == "E4"


async def test_a_sides_orders_update_one_message_and_a_deleted_one_is_replaced(server):
    await server.start("river-crossing")
    await server.type("encounter begin")
    view = server.view()
    units = [t for t in view.tokens if t.name in view.active and t.form == "unit" and not t.hidden]
    posted = len(server.posts)
    for unit in units[:2]:
        await server.type(f'defend piece:"{unit.name}"')
    assert len(server.posts) == posted
    assert all(unit.name in server.last for unit in units[:2])
    assert len(server.posts[-1].attachments) == 1
    await server.posts[-1].delete()
    await server.type(f'defend piece:"{units[2].name}"')
    assert units[2].name in server.last


async def test_a_question_with_many_answers_is_a_menu(server):
    await server.type("encounter start system:wuxia")
    await server.type("gm add Ting A1 athletics:6 river_size:4 river:1,2 owner:alice initiative:9")
    await server.type("encounter begin")
    await server.type("@alice stretch A6 as:full", 5, 5, 7, 7, 1, 1)
    menu = server.posts[-1].components[0].children[0]
    assert len(menu.options) > 5
    await server.people["alice"].select(server.posts[-1], [menu.options[-1].value])
    assert not server.view().waiting
    assert server["Ting"].at == "A6"
