"""The GM's `/status`, and the turns of hidden pieces."""

import pytest

from renderers.narration import markdown
from rules.commands.command import Call
from tests.bot.panel.phone import Phone

AMBUSH = """
system = "d20"
options = { harm = "hit_points" }
map = { size = "30x30", secret_doors = ["G4-G5"] }
zones = [{ name = "Pit", cells = "J4", damage = "2d6", hidden = true }]
pieces = [
    { name = "Hero", at = "A1", owner = "alice", initiative = 15 },
    { name = "Lurker", at = "H8", initiative = 12, hidden = true, hp = 8 },
    { name = "Orc", at = "E5", initiative = 10, hp = 30, defense = 3 },
]
"""


def test_the_gm_gets_numbers_secrets_and_deadlines_and_a_player_does_not(desk):
    desk.start(AMBUSH)
    desk.do("gm damage Orc 17")
    desk.do("gm condition Orc slowed, 2 rounds")
    desk.wait("90m")
    heard = desk.do("status")
    assert heard.posts == []
    lines = heard.private.splitlines()
    assert "Waiting for alice: Hero to act. 22h 30m left." in lines
    assert "Orc (foes) at E5: 13 of 30 hp, Defense 13, badly hurt, slowed (2 rounds)" in lines
    assert lines[lines.index("Hidden") + 1].startswith("Lurker (foes) at H8: 8 of 8 hp")
    assert lines[lines.index("Traps") + 1] == "Pit at J4: 2d6 damage"
    assert lines[lines.index("Secret doors") + 1] == "At G4"
    seen = desk.do("@alice status").private
    assert "badly hurt" in seen
    assert not any(word in seen for word in ("13", "Lurker", "Pit", "G4"))


@pytest.mark.parametrize(
    ("system", "sheet", "numbers"),
    [
        ("d20", "toughness:4", "0 injuries, Toughness +4, Defense 10"),
        ("freeform", "hp:17 ac:14", "17 of 17 hp, AC 14"),
        ("wuxia", "health:17", "17 of 17 health"),
        ("stances", "endurance:17 attribute:3", "17 of 17 Endurance"),
        ("skirmish", "soldiers:17", "17"),
    ],
)
def test_every_system_gives_the_gm_numbers(desk, system, sheet, numbers):
    desk.do(f"encounter start system:{system}")
    desk.do(f"gm add Orc E5 {sheet}")
    assert numbers in desk.do("status").private
    assert numbers in desk.do("status Orc").private.splitlines()[0]


def test_a_long_overview_has_short_pages_that_leave_out_no_piece(desk):
    desk.start(AMBUSH, begin=False)
    desk.do("gm add Rat T20 count:50")
    desk.do("gm add Bat E20 count:50")
    heard = desk.do("status")
    assert "Pit at J4" in desk.do(heard.button("Traps")).private
    pages = [heard, desk.do(heard.button("Next")), desk.do("status page:3")]
    assert all(len(markdown(page.reply.lines, 2000)) <= 3 for page in pages)
    whole = "\n".join(page.private for page in pages)
    assert all(whole.count(f"\n{name} (") == 1 for name in desk.state.pieces)
    assert "3 pages" in desk.refused("status page:4")


def test_a_hidden_turn_is_not_skipped_unnoticed(desk):
    desk.start(AMBUSH)
    assert "Lurker" not in desk.do("@alice end").private
    assert "Hidden, and can act now: Lurker." in desk.do("status").private
    assert "Hidden, and can act now: Lurker." in desk.do("move E6").private
    heard = desk.do("end")
    assert "Hidden, and did not act in round 1: Lurker." in heard.private
    assert "Lurker" not in heard.channel
    assert "missed 1 turn" in desk.do("status").private
    desk.do("gm turn Lurker")
    desk.do("move H7 piece:Lurker")
    assert "missed" not in desk.do("status").private


def test_a_hidden_turn_that_a_player_ends_is_in_the_gms_log(desk):
    desk.start(AMBUSH)
    desk.do("gm remove Orc")
    assert "Lurker" not in desk.do("@alice end").private
    assert "did not act in round 1: Lurker" in desk.do("log").private
    assert "1 turn already went by unused" in desk.do("status").private
    assert "Lurker" not in desk.do("@alice log").private


def test_a_foe_in_an_unexplored_room_needs_no_attention(desk):
    desk.start(AMBUSH.replace(", hidden = true, hp", ", hp"), begin=False)
    desk.do("gm fog A1:F6")
    desk.do("encounter begin")
    desk.do("@alice end")
    lines = desk.do("status").private.splitlines()
    assert lines[lines.index("Not yet met") + 1].startswith("▶ Lurker")
    assert not any(line.startswith("Hidden") for line in lines)
    assert "Lurker" not in desk.do("end").private


def test_a_hidden_turn_is_on_the_panel_and_skipping_it_is_a_choice(desk):
    desk.start(AMBUSH)
    post = desk.do("@alice end")
    phone = Phone(desk, "gm").open()
    assert "Hidden, and can act now: Lurker." in phone.text
    assert "Play Lurker" in phone.labels
    for asked in (
        phone.tap("End turn").heard,
        desk.do(Call(path="end")),
        desk.do(post.button("End turn")),
    ):
        assert "Hidden, and yet to act: Lurker." in asked.private
        assert (asked.posts, len(asked.reply.rows), desk.state.round) == ([], 1, 1)
    assert desk.do(asked.button("Play Lurker")).private.startswith("Lurker")
    assert "Round 2" in desk.do(asked.button("Skip, and end turn")).channel
    assert "earlier moment" in desk.refused(asked.button("Skip, and end turn"))


def test_end_turn_asks_nothing_once_the_hidden_piece_has_acted(desk):
    desk.start(AMBUSH)
    post = desk.do("@alice end")
    desk.do("move H7 piece:Lurker")
    assert "Round 2" in desk.do(post.button("End turn")).channel


def test_the_gms_panel_has_a_hidden_piece_during_a_players_turn(desk):
    desk.start(AMBUSH.replace("initiative = 10,", "initiative = 10, hidden = true,"))
    assert {"Play Lurker", "Play Orc"} <= set(Phone(desk, "gm").open().labels)
    assert not any("Lurker" in label for label in Phone(desk, "alice").open().labels)
