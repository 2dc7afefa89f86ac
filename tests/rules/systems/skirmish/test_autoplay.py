"""Armies that play themselves. Red is the GM's, and plays against Blue."""

import pytest

from rules.geometry.cells import Stand
from rules.state.seats import ALL_SEEING
from rules.systems import autoplayer_for
from rules.systems.skirmish.autoplay.marches import Marches
from rules.systems.skirmish.battlefield import contact, squares_in_range
from rules.systems.skirmish.routes import SkirmishPlanner
from rules.tactics.autoplay.simulation import simulate
from rules.visibility.redaction import known_to
from tests.rules.autoplay import play_turn, turns_until
from tests.rules.systems.skirmish.armies import FAIL, battle, blue, red

RIDERS = {"soldiers": 9, "soldier_hp": 20, "melee": 7, "damage": "2d8+4", "speed": 50}
RIDERS |= {"traits": ["mounted"]}
ARCHERS = {"soldiers": 24, "ac": 13, "melee": 0, "ranged": 4, "range": 100}
PIKES = {"traits": ["brace", "reach"], "tactics": ["pike-square"], "melee": 4}
STRIKE_BACK = {"strike_back": True}


def first(**fields):
    """Red, with the first turn, and sure to heed its orders."""
    return red(**{"initiative": 0, "morale": 20} | fields)


def turn(game, **styles):
    """Each command as its verb, or as the tactic that it orders."""
    calls = play_turn(game, **styles)
    return [call.options.get("tactic", call.path.split()[-1]) for call in calls][:-1]


def met(game, name="Red", foe="Blue"):
    return contact(game.state.board, game.state.pieces[name], game.state.pieces[foe])


def test_it_charges_a_foe_ahead_with_its_whole_front():
    game = battle(first(at="G3"), blue())
    assert turn(game) == ["charge"]
    assert met(game).squares == 3


def test_it_makes_the_charge_furious_if_it_can():
    assert turn(battle(first(at="H3", intimidate=1), blue())) == ["furious-charge"]


def test_it_turns_on_a_foe_at_its_flank_and_strikes():
    game = battle(first(), blue(at="K7", facing="w"))
    assert turn(game)[-2:] == ["turn", "attack"]
    assert game.state.pieces["Red"].facing == "e"


def test_it_goes_round_to_the_flank_of_a_foe_that_its_ally_holds():
    game = battle(first(at="K3"), red("Holder"), blue())
    assert turns_until(game, "Red", "attack") <= 3
    assert met(game).face == "flank"


def test_it_finds_the_gap_in_a_wall_that_is_wide_enough():
    game = battle(first(at="H2"), blue(at="H14"), map={"walls": ["A9-H9", "I9-P9"]})
    assert turns_until(game, "Red", "attack") <= 8


def test_archers_shoot_from_afar_and_do_not_close():
    game = battle(first(at="H1", **ARCHERS), blue(), options=STRIKE_BACK)
    assert turn(game)[-1] == "attack"
    assert game.facts["targets"]["Red"] == ["Blue"]
    assert game.state.pieces["Red"].at.y == 0


def test_archers_that_are_caught_withdraw_and_shoot():
    game = battle(red(at="H8", morale=20, **ARCHERS), blue(melee=6))
    game.do("@alice attack Red")
    game.do("@alice end")
    assert turn(game) == ["withdrawal", "move", "attack"]


def test_casters_cast():
    game = battle(first(at="H3", soldiers=12, traits=["caster"]), blue())
    assert play_turn(game)[-2].options["with"] == "spell"


def test_pikes_are_set_against_riders_that_could_charge():
    game = battle(first(at="H1", **PIKES), blue(at="H13", **RIDERS), options=STRIKE_BACK)
    assert turn(game)[0] == "pike-square"


def test_riders_do_not_charge_set_pikes_from_the_front():
    game = battle(red(at="H1", **RIDERS), blue(morale=20, **PIKES))
    game.do("@alice order pike-square")
    game.do("@alice end")
    assert "charge" not in turn(game)


def test_shields_form_a_wall_in_a_melee():
    game = battle(first(traits=["shields"], tactics=["shield-wall"]), blue())
    assert turn(game) == ["shield-wall", "attack"]


def test_a_hedgehog_is_formed_for_a_fight_and_left_when_there_is_none():
    game = battle(first(tactics=["hedgehog"]), blue())
    assert turn(game) == ["change-formation", "attack"]
    assert game["Red"].stats["formation"] == "hedgehog"
    game = battle(first(formation="hedgehog", tactics=["hedgehog"]), blue(at="H20"))
    assert turn(game)[:2] == ["change-formation", "move"]
    assert game["Red"].stats["formation"] == "closed"


def test_a_commander_rallies_a_routing_ally():
    leader = first(commander={"bonus_tactics": ["rally"]})
    game = battle(leader, red("Levy", "L7", commander=False, morale=20), blue(at="H20"))
    game.do("gm condition Levy routing")
    assert turn(game)[0] == "rally"
    assert not game.state.pieces["Levy"].has("routing")


def test_a_commander_orders_an_ally_that_has_none():
    levy = red("Levy", commander=False, morale=20, traits=["shields"], tactics=["shield-wall"])
    game = battle(first(at="L5"), levy, blue())
    play_turn(game)
    assert game["Levy"].stats["tactic"] == "shield-wall"


def test_it_still_fights_after_a_failed_order():
    game = battle(red(initiative=0, traits=["shields"], tactics=["shield-wall"]), blue())
    game.do("order shield-wall", FAIL)
    assert turn(game) == ["attack"]


def test_a_guard_waits_behind_its_wall_and_a_hurt_coward_retreats():
    game = battle(first(at="H2"), blue(at="H14"), map={"walls": ["A9-P9"]})
    assert turn(game, Red="guard") == []
    game = battle(first(soldiers=12, full_strength=36), blue(at="H14"))
    assert turn(game, Red="coward") == ["retreat"]


@pytest.mark.parametrize("fog", ["off", "sight"])
def test_a_hidden_army_is_found_and_fought(fog):
    lurker = red(at="B2", hidden=True, soldiers=16)
    game = battle(blue(at="H8"), lurker, map={"size": "12x12"}, options={"fog": fog})
    assert next(simulate(game.system, game.state, "seed", autoplayer_for(game.system))).winner


@pytest.mark.parametrize("shape", [{}, {"soldiers": 20}, {"formation": "open", "facing": "e"}])
def test_its_own_geometry_agrees_with_the_rules(shape):
    terrain = [{"kind": "forest", "cells": "C4:E6"}, {"kind": "obstacle", "cells": "L3:M4"}]
    board = {"terrain": terrain, "walls": ["A14-F14-F18"]}
    game = battle(first(at="G8", **ARCHERS | shape), blue(at="N10", soldiers=16), map=board)
    state, army = game.state, game.state.pieces["Red"]
    exchange = autoplayer_for(game.system).tactician(state, army).plans.exchange
    marches, foe = Marches(exchange, exchange.here, 2), exchange.foes["Blue"].pose
    planner = SkirmishPlanner(known_to(game.system, state, ALL_SEEING), army)
    reached = (node.at for node, _, _ in planner.within(60))
    legal = {at for at in reached if planner.battlefield.can_stop(army, Stand(at))}
    assert set(exchange.masks.cells(marches.within[2])) == legal
    for pose in marches.poses(marches.within[2]):
        there = army.stand_in(pose.corner)
        assert pose.touch(exchange.masks, foe)[0] == contact(state.board, there, foe.army).squares
        if pose.top < 9:
            in_range = squares_in_range(state.board, there, foe.army, 60, there.fronts)
            assert pose.squares_in_range(foe, 13) == in_range
