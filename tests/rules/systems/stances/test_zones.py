"""Zones, traps and the GM's damage. Aria has 6 AP, of which 4 can go on moving."""

import pytest

from rules.state.seats import PUBLIC, Seat
from tests.rules.systems.stances.company import ap, fight, hero, lost, next_round, orc


def road(*more, quiet=True, terrain=(), **fields):
    pieces = hero(**fields), *more, orc(at="G3")
    return fight(*pieces, quiet=quiet, map={"size": "14x10", "terrain": list(terrain)})


def progress(game):
    """Where Aria is, her AP, and the movement that she has used."""
    return game["Aria"].at, ap(game), game.state.pieces["Aria"].spent.movement


def test_a_difficult_zone_costs_as_difficult_ground_does_and_not_on_top():
    game = road(terrain=[{"kind": "difficult", "cells": "E1:E10"}])
    game.do("gm zone Web D1:E10 difficult")
    assert game.preview("move E3").cost == 4
    game.do("move E3")
    assert progress(game) == ("E3", 2, 4)


def test_a_harmful_zone_is_previewed_and_walked_round_if_that_is_affordable():
    game = road()
    game.do("gm zone Fire D3 damage:4")
    assert game.preview("move D3").notes == ["Enters Fire: 4 damage."]
    game.do("move E3")
    assert (progress(game), lost(game, "Aria")) == (("E3", 2, 4), 0)


def test_damage_asks_about_knockback_and_then_the_move_goes_on():
    game = road(quiet=False)
    game.do('gm zone Fire D1:D10 damage:"2d6 fire"')
    game.do("move F3", 4, 4)
    assert (game["Aria"].at, game.waiting) == ("D3", [("Aria", "knockback")])
    assert "loses 4 Endurance to fire" in game.do("react yes")
    assert progress(game) == ("F3", 1, 3)


def test_a_piece_that_falls_in_a_zone_stops_there():
    game = road()
    game.do("gm zone Lava D1:D10 damage:99")
    game.do("move F3")
    assert (game["Aria"].at, game["Aria"].defeated) == ("D3", True)


def test_a_trap_changes_nothing_beforehand_and_costs_only_the_steps_as_previewed():
    game = road()

    def seen():
        known = game.known(Seat("alice", "alice"))
        plans = [game.preview(f"@alice {line}") for line in ("move F3", "attack Orc style:charge")]
        reach = game.system.movement(known, known.pieces["Aria"])
        return game.view(PUBLIC), known.state, reach, [(p.cost, p.path, p.notes) for p in plans]

    before = seen()
    assert game.do("gm zone Pit D3 difficult damage:3 hidden") == ""
    assert seen() == before
    assert "springs a trap at D3" in game.do("@alice move F3")
    assert (progress(game), lost(game, "Aria")) == (("D3", 5, 1), 3)


def test_the_ap_of_steps_not_taken_can_pay_for_knockback():
    game = road(quiet=False)
    game.do("gm set Aria ap 3")
    game.do("gm zone Pit D3 damage:6 hidden")
    game.do("move F3")
    game.do("react yes")
    assert (progress(game), game.state.pieces["Aria"].borrowed) == (("D3", 0, 1), 0)


def test_a_trap_under_an_ally_leaves_the_mover_on_the_last_free_square():
    game = road(hero("Bran", "E3"))
    game.do("gm zone Pit E3 damage:3 hidden")
    game.do("move F3")
    assert (progress(game), lost(game, "Aria")) == (("D3", 5, 1), 3)


@pytest.mark.parametrize("cell", ["D3", "F3"])
def test_a_trap_stops_a_charge_even_on_its_last_square(cell):
    game = road()
    game.do(f"gm zone Pit {cell} damage:3 hidden")
    assert f"charge stops at {cell}" in game.do("attack Orc style:charge")
    assert (progress(game), lost(game)) == ((cell, 2, 4), 0)


def test_a_climb_springs_a_trap_only_if_it_succeeds():
    for faces, end, harm in (((1, 1, 1), "C3", 0), ((8, 5, 5), "D3", 3)):
        game = road(terrain=[{"cells": "D3", "elevation": 10}])
        game.do("gm zone Spikes D3 damage:3 hidden")
        game.do("move D3 pace:climb", *faces)
        assert (progress(game), lost(game, "Aria")) == ((end, 2, 4), harm)


def test_a_move_by_stealth_springs_a_trap():
    game = road()
    game.do("gm zone Snare B3 damage:3 hidden")
    assert "springs a trap at B3" in game.do("move B3 pace:stealth")


def test_rejoining_springs_a_trap():
    game = road(hero("Bran", "A9"), battle=12)
    game.do("stances escape")
    game.do("gm zone Pit B3 damage:3 hidden")
    next_round(game)
    next_round(game)
    assert "springs a trap at B3" in game.do("stances rejoin B3 piece:Aria")


def test_a_zone_that_knocks_down_ends_the_move_until_the_next_round():
    game = road()
    game.do("gm zone Ice D1:D10 condition:Prone")
    game.do("move F3")
    assert progress(game) == ("D3", 5, 1)
    assert "can rise in the next" in game.refused("stances rise")
    next_round(game)
    assert "rises" in game.do("stances rise")


def test_the_gms_damage_asks_every_hero_at_once():
    game = road(hero("Bran", "A9"), quiet=False)
    game.do("gm damage Aria,Bran,Orc 8")
    assert (sorted(game.waiting), lost(game)) == ([("Aria", "knockback"), ("Bran", "knockback")], 8)
    game.do("react yes piece:Aria")
    game.do("react no piece:Bran")
    assert (lost(game, "Aria"), lost(game, "Bran")) == (4, 8)


def test_weariness_comes_and_goes_with_endurance_but_a_wound_stays():
    game = road()
    assert "is Weary" in game.do("gm damage Aria 21")
    assert "no longer Weary" in game.do("gm heal Aria 1")
    game.do("gm condition Orc wounded")
    assert "still down" in game.do("gm heal Orc 9")
