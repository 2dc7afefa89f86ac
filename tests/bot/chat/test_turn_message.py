"""A turn leaves one message and one map, and only the newest message has buttons."""

import pytest

from bot.chat.turn_message import EDITABLE_SECONDS
from bot.store.erasure import updated_message_memo
from tests.bot.chat.driver import as_read, said

EDITS = "PATCH", "/channels/*/messages/*"


@pytest.fixture
async def fight(server):
    """Aria (alice) is to act, and then Goblin1 (the GM)."""
    await server.start("bridge")
    await server.type("encounter begin")
    server.earlier = {post.id for post in server.posts[:-1]}
    return server


def own(server):
    """The bot's messages since the fight began."""
    return [p for p in server.posts if p.author.bot and p.id not in getattr(server, "earlier", ())]


def shape(server):
    """For each of them: its maps, and whether it has buttons."""
    return [(len(post.attachments), bool(post.components)) for post in own(server)]


def told(server):
    return as_read("\n".join(post.content for post in own(server)))


def pings(server, since=0):
    """The names that each new message was allowed to ping, if any."""
    names = {str(person.id): name for name, person in server.people.items()}
    sent = (r for r in server.env.http_requests[since:] if r.path.endswith("/messages"))
    return [names[str(u)] for r in sent for u in r.json["allowed_mentions"].get("users", ())]


def edits(server, since):
    return [
        r
        for r in server.env.http_requests[since:]
        if r.method == "PATCH" and "/channels/" in r.path
    ]


def mark(server):
    return len(server.env.http_requests)


async def test_the_message_that_pings_a_player_becomes_their_turn(fight):
    prompt, since = fight.posts[-1], mark(fight)
    for line in ("roll 1d6", "move D4", "status", "undo", "move E4"):
        await fight.type(f"@alice {line}")
    assert [post.id for post in own(fight)] == [prompt.id]
    assert fight.posts[-1].attachments[0].id != prompt.attachments[0].id
    assert "to act" not in fight.last
    await fight.type("@alice end")
    assert shape(fight) == [(1, False), (1, True)]
    assert "Goblin1 to act" in fight.last
    assert pings(fight, since) == ["gm"]
    assert not fight.posts[0].components


async def test_a_turn_in_one_command_is_reported_above_the_next_ping(fight):
    await fight.type('@alice do move D4; end say:"Your move."')
    turn, prompt = (as_read(post.content) for post in own(fight))
    assert turn.endswith("Aria moves from C4 to D4: 5 ft.\nAria\n> Your move.")
    assert "Aria" not in prompt


async def test_after_chat_a_turn_goes_on_below_it_and_keeps_one_map(fight):
    await fight.type("@alice move D4")
    await fight.people["bob"].send(fight.channel, "Careful!")
    await fight.type("@alice undo")
    await fight.type("@alice move E4")
    assert fight.last == "alice takes their last command back.\nAria moves from C4 to E4: 10 ft."
    assert shape(fight) == [(0, False), (1, True)]


async def test_a_wars_order_after_thirty_lines_of_chat_is_a_new_post(server):
    await server.start("river-crossing")
    await server.type("encounter begin")
    view = server.view()
    units = [t for t in view.tokens if t.name in view.active and t.form == "unit" and not t.hidden]
    await server.type(f'defend piece:"{units[0].name}"')
    for number in range(30):
        await server.people["carol"].send(server.channel, f"line {number}")
    await server.type(f'defend piece:"{units[1].name}"')
    assert units[1].name in server.last
    assert [bool(post.components) for post in own(server)] == [False, False, True]


async def test_hours_later_a_turn_is_still_one_message_and_no_old_one_is_edited(fight):
    fight.now += EDITABLE_SECONDS
    prompt, since = fight.posts[-1], mark(fight)
    await fight.type("@alice move D4")
    await fight.type("@alice say Hello")
    assert shape(fight) == [(1, True)]
    assert not any(str(prompt.id) in request.path for request in edits(fight, since))
    assert [told(fight).count(words) for words in ("Round 1", "to D4", "Hello")] == [1, 1, 1]
    assert pings(fight, since) == []


async def test_a_reaction_in_the_middle_pings_each_person_and_leaves_one_message(fight):
    for line in ("@bob orders ask", "gm place Goblin1 D6", "gm turn Goblin1"):
        await fight.type(line)
    since = mark(fight)
    await fight.type("move G6 pace:full")
    await fight.click("bob", "Yes", faces=(1,))
    assert pings(fight, since) == ["bob", "gm"]
    assert shape(fight) == [(1, True)]
    assert [told(fight).count(w) for w in ("sets off", "a miss", "With no answer")] == [1, 1, 0]


async def test_players_who_share_a_turn_share_its_message_and_keep_their_pings(server):
    await server.start("bridge")
    await server.type("gm option side_initiative true")
    await server.type("encounter begin")
    server.earlier = {post.id for post in server.posts[:-1]}
    await server.type("@alice move D4")
    assert shape(server) == [(1, True)]
    assert ("Aria to act" in server.last, "Borin to act" in server.last) == (False, True)
    server.now += EDITABLE_SECONDS
    await server.type("@alice end")
    # Bob may not have seen his ping yet, so its message is not deleted.
    assert shape(server) == [(0, False), (1, True)]
    assert "Borin to act" in server.last


async def test_the_gms_turns_in_a_row_ping_nobody_and_share_a_message(server):
    await server.type("encounter start size:8x8")
    await server.type("gm cogm bob")
    for number in range(1, 5):
        await server.type(f"gm add Orc{number} A{number} initiative:{20 - number}")
    await server.type("gm add Hero H8 owner:alice side:heroes initiative:1")
    server.earlier, since = {post.id for post in server.posts}, mark(server)
    await server.type("encounter begin")
    for number in range(1, 5):
        assert f"Orc{number} to act" in server.last
        await server.type(f"do move B{number}; end")
    assert pings(server, since) == ["alice"]
    assert shape(server) == [(1, False), (1, True)]


async def test_a_victory_pings_the_gm_and_the_turn_after_it_says_what_happens(server):
    await server.type("encounter start system:freeform size:8x8")
    await server.type("gm add Aria A1 owner:alice side:heroes initiative:9")
    await server.type("gm add Borin A3 owner:bob side:heroes initiative:1")
    await server.type("gm add Rat A2 initiative:5 hp:1")
    await server.type("encounter begin")
    since = mark(server)
    await server.type("@alice attack Rat roll:1d20 damage:5", 19)
    assert "Victory: heroes" in server.last
    assert "Aria and Borin to act. The fight is decided" in server.last
    await server.click("alice", "End turn")
    assert "Still to act: Borin." in server.last
    assert pings(server, since) == ["gm", "bob"]


@pytest.mark.parametrize(("status", "code"), [(400, 30046), (400, 50083), (404, 10008)])
@pytest.mark.parametrize("line", ["move D4", "do move D4; end"])
async def test_a_refused_edit_becomes_a_new_message(fight, status, code, line):
    fight.env.inject_error(*EDITS, status=status, code=code, times=2)
    assert not said(await fight.type(f"@alice {line}"))
    assert told(fight).count("Aria moves") == 1
    assert "Aria moves" in fight.last
    assert shape(fight)[-1] == (1, True)


async def test_a_deleted_message_is_not_brought_back(fight):
    await fight.type("@alice say Something rude")
    await fight.posts[-1].delete()
    await fight.env.settle()
    fight.now += EDITABLE_SECONDS
    await fight.type("@alice move D4")
    assert told(fight) == "Aria moves from C4 to D4: 5 ft."


@pytest.mark.parametrize(
    ("line", "wait", "request_"),
    [
        ("do move D4; end", 0, ("POST", "/channels/*/messages")),
        ("move D4", EDITABLE_SECONDS, ("DELETE", "/channels/*/messages/*")),
        ("move D4", 0, EDITS),
    ],
)
async def test_a_failure_part_way_and_a_restart_repeat_nothing(fight, caplog, line, wait, request_):
    fight.now += wait
    fight.env.inject_error(*request_, status=503, code=0, times=1)
    await fight.type(f"@alice {line}")
    await fight.restart()
    await fight.sweep(60)
    assert told(fight).count("Aria moves") == told(fight).count("Round 1") == 1
    assert [live for _, live in shape(fight)].count(True) == 1
    caplog.clear()


async def test_a_full_message_is_followed_by_another(fight):
    for letter in "abc":
        await fight.type(f"@alice say {letter * 800}")
    assert shape(fight) == [(0, False), (1, True)]
    assert [told(fight).count(letter * 800) for letter in "abc"] == [1, 1, 1]
    assert "Aria to act" in fight.last


async def test_after_an_undo_or_a_rewind_the_newest_buttons_work(fight):
    await fight.type("@alice move D4")
    await fight.type("@alice undo")
    assert shape(fight) == [(1, True)]
    await fight.click("alice", "End turn")
    since = mark(fight)
    await fight.type("gm rewind")
    assert pings(fight, since) == ["alice"]
    assert [live for _, live in shape(fight)] == [False, False, True]
    await fight.click("alice", "End turn")
    assert fight.view().active == ("Goblin1",)


@pytest.mark.parametrize(
    "memo", ['{"key":"k","message":1,"text":"old"}', '{"nonce":"abc","parts":1}']
)
async def test_a_memo_from_the_released_version_does_no_harm(fight, memo):
    fight.bot.service.store.database.remember(updated_message_memo(str(fight.channel.id)), memo)
    await fight.type("@alice move D4")
    assert fight.last == "Aria moves from C4 to D4: 5 ft."


async def test_the_say_form_outlives_a_restart_and_its_words_stay_text(fight):
    form = await fight.click("bob", "Say")
    await fight.restart()
    since, words = mark(fight), "@everyone <@1> **run**\n-# Aria hits\n>>> [a](https://b.c)\n# Hm"
    await fight.people["bob"].submit_modal(form, {"text": words})
    written = fight.posts[-1].content.splitlines()
    assert written[written.index("**Borin**") :][1:6] == [
        "> @\u200beveryone \\<@\u200b1\\> \\*\\*run\\*\\*",
        "> \\-\\# Aria hits",
        "> \\>\\>\\> \\[a\\](https\\://b.c)",
        "> \\# Hm",
        "",
    ]
    assert pings(fight, since) == []


async def test_a_victory_pings_the_gm_even_if_the_same_command_ends_the_turn(server):
    await server.type("encounter start system:freeform size:8x8")
    await server.type("gm add Aria A1 owner:alice side:heroes initiative:9")
    await server.type("gm add Borin A3 owner:bob side:heroes initiative:-9")
    await server.type("gm add Rat A2 initiative:5 hp:1")
    await server.type("gm option side_initiative false")
    await server.type("encounter begin")
    since = mark(server)
    await server.type("@alice do attack Rat roll:1d20 damage:5; end", 19)
    assert told(server).count("Victory: heroes") == 1
    assert sorted(pings(server, since)) == ["bob", "gm"]


@pytest.mark.parametrize("wait", [0, EDITABLE_SECONDS])
async def test_a_finished_turn_keeps_no_prompt_with_a_deadline(fight, wait):
    fight.now += wait
    await fight.type("@alice end")
    finished, live = own(fight)
    assert "Round 1" in finished.content
    assert ("to act" in finished.content, "to act" in live.content) == (False, True)


async def test_messages_that_a_moderator_purged_are_not_brought_back(fight):
    await fight.type("@alice say Something rude")
    purged = [str(post.id) for post in fight.posts[-2:]]
    await fight.bot.http.delete_messages(fight.channel.id, purged)
    await fight.env.settle()
    fight.now += EDITABLE_SECONDS
    await fight.type("@alice move D4")
    assert told(fight) == "Aria moves from C4 to D4: 5 ft."


async def test_chat_is_not_kept(fight):
    elsewhere = fight.guild.create_text_channel("lounge")
    for channel in (fight.channel, elsewhere):
        await fight.people["bob"].send(channel, "My own words")
    assert not fight.bot.cached_messages
    assert not fight.bot.intents.message_content
