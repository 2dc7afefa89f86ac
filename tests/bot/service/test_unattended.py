"""Where automatic play meets undoing, silence, questions, a victory and the map."""

import pytest

from rules.systems import autoplayer_for, system_named
from tests.bot.service.test_autoplay import brawl, end_round, pinged


def test_the_map_shows_every_move_of_a_run_until_someone_plays(desk):
    brawl(desk, "gm add Wolf H4 initiative:3", "gm add Rat H6 initiative:2", "gm auto foes")
    end_round(desk)
    assert len(desk.view("alice").overlay.arrows) == 3
    desk.do("@alice move A1")
    assert [arrow.side for arrow in desk.view("alice").overlay.arrows] == ["heroes"]


@pytest.mark.parametrize("leaves", [True, False])
def test_an_allys_undo_does_not_cost_a_player_on_auto_their_turn(desk, leaves):
    brawl(desk, "gm option side_initiative on")
    for line in ("@bob away false auto:true", "@alice move C2", "@alice undo", "@alice end"):
        desk.do(line)
    heard = desk.do("@bob away") if leaves else desk.wait("25h")
    assert "Borin moves" in heard.channel
    assert desk.active == ["Ogre"]


@pytest.mark.parametrize("setting", ["encounter pace", "gm auto foes"])
def test_the_bot_gets_one_round_against_silent_players_who_can_then_go_on(desk, setting):
    brawl(desk, setting)
    desk.wait("30d")
    assert (desk.record.seating.paused, desk.state.round) == ("for silence", 2)
    assert "running again" in desk.do("@alice end").channel


def test_a_fight_of_hidden_pieces_alone_comes_to_rest(desk):
    brawl(desk, "gm add Lurker L8 hidden:true initiative:1", "gm auto foes")
    desk.do("gm hide Ogre,Borin,Aria")
    desk.do("gm auto heroes guard")
    desk.service.tick(desk.channel)
    assert desk.record.seating.autoplay.wake_at is None
    assert desk.state.round == 1


def test_the_pace_names_pieces_that_it_does_not_change(desk):
    brawl(desk, "gm auto Ogre off")
    assert "You still play Ogre" in desk.do("encounter pace").private
    desk.do("gm auto foes")
    assert "The bot still plays Ogre" in desk.do("encounter pace usual").private


@pytest.mark.parametrize("line", ["gm auto Borin", "@bob away"])
def test_a_victory_does_not_call_back_an_absent_player(desk, line):
    desk.do("encounter start system:5e")
    desk.do("gm add Aria B2 owner:alice side:heroes initiative:20")
    desk.do("gm add Borin B4 owner:bob side:heroes initiative:15")
    for each in ("gm add Orc H2 initiative:5 hp:1", line, "encounter begin", "gm damage Orc 9"):
        desk.do(each)
    assert desk.state.outcome
    assert not pinged(desk.do("@alice end"))


def test_an_ally_posts_their_turn_while_a_question_is_open(desk):
    brawl(desk, "gm option side_initiative on", "orders ask piece:Ogre", ogre="C1")
    desk.do("@alice move A7 pace:full")
    assert "/queue" in desk.refused("@bob move C5")
    assert "/queue" not in desk.refused("@alice move A6")
    assert "in this turn" in desk.do("@bob queue move C5").private
    assert "in this turn" not in desk.do("@alice queue move A6").private
    while desk.state.waiting:
        desk.do("react no")
    assert (desk["Borin"].at, desk["Aria"].at, desk.active) == ("C5", "A7", ["Aria"])


@pytest.mark.parametrize(("orders", "sides"), [("ask", "on"), ("always", "on"), ("always", "off")])
def test_the_rest_of_a_fallen_pieces_list_is_not_given_to_another(desk, orders, sides):
    desk.do("encounter start system:5e")
    for line in (
        "gm add Aria B2 owner:alice side:heroes initiative:1 hp:99",
        "gm add Orc C2 initiative:20 hp:1 ac:5",
        "gm add Imp C1 initiative:10 hp:9",
        f"gm option side_initiative {sides}",
        f"@alice orders {orders}",
        "encounter begin",
    ):
        desk.do(line)
    told = desk.do("do move H2 piece:Orc; attack Aria; end", 19).private
    if orders == "ask":
        desk.do("@alice react yes", 19)
        told = desk.do("queue").private
    assert "Orc can no longer act. Not done: `attack target:Aria; end`" in told
    assert desk.active == ["Imp"]


def test_the_bot_leaves_a_counted_attack_to_people(desk):
    desk.start("toll-house")
    desk.do("gm turn Odo")
    state = desk.state
    tactician = autoplayer_for(system_named("freeform")).tactician(state, state.pieces["Odo"])
    assert {deed.call.options["with"] for deed in tactician.deeds()} == {"Sling"}


def test_the_bot_waits_for_a_party_that_is_all_hidden(desk):
    brawl(desk, "gm auto foes", "gm hide Aria", "gm hide Borin")
    for number in range(1, 6):
        desk.do("@alice end")
        assert (desk.state.round, desk.record.seating.paused) == (number, None)
        desk.do("@bob end")
    assert desk.state.pieces["Aria"].missed_turns == 0
