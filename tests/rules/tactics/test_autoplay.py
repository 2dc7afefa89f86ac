"""The autoplayer's behaviour, shown with d20 pieces."""

import pytest

from rules.systems import autoplayer_for
from tests.rules.autoplay import play_turn, turns_until
from tests.rules.table import Game, piece

BOW = {"ranged": 6, "melee": -2}
HIT_POINTS = {"harm": "hit_points"}


def fight(actor, *others, **tables):
    """The first piece acts first."""
    later = ({"initiative": 0, **other} for other in others)
    return Game("d20", actor | {"initiative": 20}, *later, **{"map": {"size": "16x9"}, **tables})


def orc(at="B5", **stats):
    return piece("Orc", "foes", at, **stats)


def hero(at, name="Aria", **stats):
    return piece(name, "heroes", at, owner="alice", **stats)


def apart(game, first="Orc", second="Aria"):
    pieces = game.state.pieces
    return game.state.board.tiles.steps(pieces[first].at, pieces[second].at)


def paths(calls):
    return [call.path for call in calls]


def test_it_closes_attacks_and_ends_its_turn():
    game = fight(orc(), hero("F5"))
    assert paths(play_turn(game)) == ["move", "attack", "end"]
    assert game.active == ["Aria"]


def test_it_describes_the_whole_turn_without_changing_anything():
    game = fight(orc(), hero("C5"))
    before = game.state.model_dump_json()
    assert autoplayer_for(game.system).describe(game.state, "Orc") == "Attack Aria twice"
    assert game.state.model_dump_json() == before
    game = fight(orc(), hero("E5"))
    assert autoplayer_for(game.system).describe(game.state, "Orc") == "Move to D5, attack Aria"


@pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
@pytest.mark.parametrize("size", ["medium", "large"])
def test_it_goes_the_long_way_round_a_wall(grid, size):
    board = {"grid": grid, "size": "16x14", "walls": ["F1-F11"]}
    game = fight(orc("D2", size=size), hero("H2"), map=board)
    assert turns_until(game, "Orc", "attack") <= 4


@pytest.mark.parametrize("grid", ["square", "gridless"])
def test_it_opens_a_door_and_leaves_a_locked_one(grid):
    board = {"grid": grid, "walls": ["F1-F9"], "doors": ["F7-F8"], "locked_doors": ["F2-F3"]}
    game = fight(orc("D2"), hero("H2"), map=board)
    assert turns_until(game, "Orc", "attack") <= 3
    assert sorted(door.kind for door in game.state.board.doors) == ["locked", "open"]


def test_it_crosses_a_long_board_at_full_speed():
    # 97 squares to go, at 12 a turn.
    game = fight(orc("A3"), hero("CU3"), map={"size": "100x5"})
    assert turns_until(game, "Orc", "attack") == 9


def test_it_ends_its_turn_when_no_way_leads_to_the_foe():
    game = fight(orc("E5"), hero("H5"), map={"walls": ["F1-F9"]})
    assert paths(play_turn(game)) == ["end"]


def test_it_flanks():
    game = fight(orc("E3"), hero("E5"), piece("Goblin", "foes", "D5"))
    play_turn(game)
    assert game["Orc"].at == "F5"


def test_it_finishes_the_wounded():
    heroes = hero("C5", hp=20), hero("C4", "Borin", hp=2, max_hp=20)
    assert play_turn(fight(orc(), *heroes, options=HIT_POINTS))[0].options["target"] == "Borin"


def test_an_archer_shoots_without_closing():
    assert paths(play_turn(fight(orc(**BOW), hero("J5")))) == ["attack", "attack", "end"]


def test_an_archer_steps_out_of_reach_before_it_shoots():
    game = fight(orc("H5", **BOW), hero("I5", melee=6, effect=4))
    assert paths(play_turn(game)) == ["move", "attack", "end"]
    assert apart(game) > 1


def test_it_walks_round_fire():
    fire = [{"name": "Fire", "cells": "C5:D6", "damage": "2d6"}]
    game = fight(orc(hp=10), hero("F5"), zones=fire, options=HIT_POINTS)
    assert "attack" in paths(play_turn(game))
    assert game.state.pieces["Orc"].hp == 10


def test_it_does_not_walk_to_its_death_when_there_is_no_way_round():
    fire = [{"name": "Fire", "cells": "D1:D9", "damage": "9d6"}]
    game = fight(orc(hp=10), hero("F5"), zones=fire, options=HIT_POINTS)
    play_turn(game)
    assert game.state.pieces["Orc"].hp == 10


def test_an_area_takes_in_several_foes_and_spares_an_ally():
    mage = orc(attacks="Fireball: +6 to hit, effect 6, range 60, burst 15")
    game = fight(mage, hero("J4"), hero("J6", "Borin"), piece("Goblin", "foes", "I5"))
    game.do(str(autoplayer_for(game.system).next_choice(game.state, ["Orc"]).call))
    assert "catching Aria and Borin." in game.told()


def test_it_heals_an_ally_who_is_nearly_down_but_not_a_scratch():
    for left, heals in ((2, True), (19, False)):
        ally = piece("Goblin", "foes", "B4", hp=left, max_hp=20)
        game = fight(orc(attacks="Cure: heals 2d8"), hero("C5", hp=30), ally, options=HIT_POINTS)
        assert any("with:Cure" in str(call) for call in play_turn(game)) == heals


def test_a_flyer_comes_down_to_strike():
    game = fight(orc(fly=40, altitude=20), hero("E5"))
    assert paths(play_turn(game)) == ["move", "attack", "end"]


def test_with_no_map_it_engages_and_attacks():
    game = fight(orc(None), hero(None), map={"grid": "none"})
    assert paths(play_turn(game)) == ["move", "attack", "end"]


def test_it_answers_only_its_own_questions():
    game = fight(hero("C5"), orc())
    game.do("orders ask Orc")
    game.do("@alice move H5 pace:full")
    player = autoplayer_for(game.system)
    assert player.next_choice(game.state, ["Aria"]) is None
    assert str(player.next_choice(game.state, ["Orc"]).call) == "react answer:yes piece:Orc"


def test_a_guard_holds_until_it_sees_a_foe():
    board = {"walls": ["D1-D8"]}
    assert paths(play_turn(fight(orc("B2"), hero("F2"), map=board), Orc="guard")) == ["end"]
    assert "attack" in paths(play_turn(fight(orc("B2"), hero("F2")), Orc="guard"))


def test_a_coward_fights_until_it_is_badly_hurt():
    game = fight(orc("H5", hp=9, max_hp=10), hero("I5"), options=HIT_POINTS)
    assert "attack" in paths(play_turn(game, Orc="coward"))
    game = fight(orc("H5", hp=4, max_hp=10), hero("I5"), options=HIT_POINTS)
    assert "attack" not in paths(play_turn(game, Orc="coward"))
    assert apart(game) > 6


def test_a_cautious_archer_gives_up_a_shot_to_keep_its_distance():
    def turn(style):
        game = fight(orc("J5", ranged=2), hero("L5", melee=12, effect=9, speed=20))
        return paths(play_turn(game, Orc=style))

    assert turn("aggressive") == ["attack", "attack", "end"]
    assert "move" in turn("cautious")


def test_with_no_foe_in_view_it_tries_the_doors():
    board = {"walls": ["F1-F9"], "doors": ["F7-F8"]}
    game = fight(hero("B2"), orc("K2"), map=board, options={"fog": "sight"})
    assert turns_until(game, "Aria", "door") <= 2


def test_several_pieces_that_can_act_all_get_their_turn():
    goblins = (piece(f"Goblin{n}", "foes", f"B{n}", hidden=n == 3) for n in (2, 3))
    game = fight(orc(), *goblins, hero("E4", toughness=30), options={"side_initiative": True})
    attackers = [call.options["piece"] for call in play_turn(game) if call.path == "attack"]
    assert attackers == ["Goblin3", "Orc", "Goblin2"]
    assert game.active == ["Aria"]
