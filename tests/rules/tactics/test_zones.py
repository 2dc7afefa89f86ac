"""Zones and traps, in the systems where they act and in those where they are only drawn."""

import pytest

from rules.state.seats import PUBLIC, Seat
from tests.rules.table import Game, piece

ALICE = Seat("alice", "alice")
HERO = piece("Hero", "heroes", "B4", owner="alice", initiative=20, hp=20)
ORC = piece("Orc", "foes", "L8", initiative=10, hp=20)
CORRIDOR = {"walls": ["A4-L4", "A5-L5", "A4-A5"]}


@pytest.fixture(params=["d20", "freeform"])
def start(request):
    def game(*pieces, options=(), **more):
        harm = {"harm": "hit_points"} if request.param == "d20" else {}
        return Game(request.param, *(pieces or (HERO, ORC)), options=harm | dict(options), **more)

    return game


def drawn(game, viewer=PUBLIC):
    return [zone for zone in game.view(viewer).overlay.zones if zone.style == "zone"]


@pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
def test_a_difficult_zone_doubles_the_cost_of_entering_it(start, grid):
    game = start(map={"grid": grid})
    before = game.preview("@alice move B7").cost
    game.do("gm zone Web A5:L8 difficult")
    # Without a grid, the first half cell is outside the zone.
    assert game.preview("@alice move B7").cost == 2 * before - (2.5 if grid == "gridless" else 0)


def test_a_zone_harms_once_on_entering_and_the_move_goes_on(start):
    game = start(map=CORRIDOR)
    game.do('gm zone Fire C4:E4 damage:"2d6 fire" condition:"burning, 2 rounds"')
    assert game.preview("@alice move F4").notes == [
        "Enters Fire: 2d6 fire damage and burning (2 rounds)."
    ]
    assert "takes 7 fire damage" in game.do("@alice move F4", 3, 4)
    assert (game["Hero"].at, game["Hero"].stats["hp"], game["Hero"].conditions) == (
        "F4",
        13,
        ("burning",),
    )


def test_a_piece_that_falls_in_a_zone_stops_there(start):
    game = start(map=CORRIDOR)
    game.do("gm zone Lava D4 damage:99")
    game.do("@alice move G4")
    assert (game["Hero"].at, game["Hero"].defeated) == ("D4", True)


@pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
def test_a_route_goes_round_harm_that_it_can_afford_to(start, grid):
    game = start(map={"grid": grid}, options={"diagonal": "equal"})
    game.do("gm zone Fire C3:C5 damage:5")
    game.do("@alice move D4")
    assert game["Hero"].stats["hp"] == 20


def test_a_flyer_passes_over(start):
    game = start(HERO | {"fly": 60, "altitude": 10}, ORC, map=CORRIDOR)
    game.do("gm zone Pit D4 damage:5 hidden")
    assert "to F4" in game.do("@alice move F4")


@pytest.mark.parametrize("grid", ["square", "gridless"])
def test_a_trap_stops_the_first_piece_on_its_cell_and_is_revealed(start, grid):
    game = start(map={"grid": grid})
    clear = game.view(PUBLIC), game.preview("@alice move G4")
    assert game.do("gm zone Pit D4:E4 difficult damage:1d6 condition:prone hidden") == ""
    assert (game.view(PUBLIC), game.preview("@alice move G4")) == clear
    assert "Hero springs a trap" in game.do("@alice move G4", 5)
    tile = game.state.board.tiles.at(game["Hero"].centre)
    assert (game.state.board.tiles.name(tile), game["Hero"].stats["hp"]) == ("D4", 15)
    assert "prone" in game["Hero"].conditions
    assert [zone.label for zone in drawn(game)] == ["Pit"]


def test_a_move_is_reported_before_the_zones_on_its_way(start):
    game = start()
    game.do("gm zone Fire C1:C8 damage:1")
    game.do("gm zone Pit D4 damage:3 hidden")
    first, *later = game.do("@alice move G4").splitlines()
    assert first == "Hero's move ends early, at D4."
    assert "Fire" in later[0]
    assert "Hero springs a trap at D4: Pit." in later


def test_the_gms_own_piece_does_not_step_round_a_trap(start):
    game = start(HERO, ORC | {"at": "G4", "initiative": 30})
    game.do("gm zone Pit F4 damage:3 hidden")
    assert "Orc springs a trap at F4" in game.do("move D4")


def test_a_trap_sprung_under_the_fog_stays_secret(start):
    game = start(HERO, ORC | {"at": "K8"}, options={"fog": "manual"})
    game.do("gm fog A1:D8")
    game.do("gm zone Pit J8 damage:3 hidden")
    assert game.do("gm turn Orc") + game.do("move I8 piece:Orc") == ""
    assert (game["Orc"].at, drawn(game)) == ("J8", [])


def test_players_know_only_the_explored_part_of_a_zone(start):
    game = start(options={"fog": "manual"})
    game.do("gm fog A1:D8")
    assert game.do("gm zone Web H1:H2") == ""
    assert game.do("gm zone Fire D1:F1") == "The map changes."
    assert [zone.cells for zone in game.known(ALICE).state.zones] == ["D1"]


def test_rounds_count_as_a_conditions_do(start):
    game = start()
    game.do("gm zone Web D4 rounds:2")
    game.do("gm condition Hero slow rounds:2")
    labels = []
    for line in ("@alice end", "end") * 2:
        game.do(line)
        labels.append([zone.label for zone in drawn(game)])
        assert bool(labels[-1]) == ("slow" in game["Hero"].conditions)
    assert labels == [["Web · 2 rounds"], ["Web · 1 round"], ["Web · 1 round"], []]


def test_a_zone_from_before_the_fight_lasts_whole_rounds_and_outlives_its_anchor(start):
    game = start(zones=[{"name": "Mist", "cells": "D4", "rounds": 1}])
    game.do("gm zone Web F4 rounds:1")
    game.do("gm remove Hero")
    assert len(drawn(game)) == 2
    game.do("end")
    assert drawn(game) == []


def test_a_name_used_again_moves_a_zone_but_adds_a_trap(start):
    game = start()
    for line in ("Web C1", "web C2", "Pit D1 hidden", "Pit D2 hidden"):
        game.do(f"gm zone {line}")
    assert [zone.cells for zone in game.state.zones] == ["C2", "D1", "D2"]
    assert "D1 or D2" in game.refused("gm zone Pit remove")
    assert game.do("gm zone Pit D1 remove") == ""
    assert game.do("gm zone web remove:true") == "web is gone."
    assert [zone.cells for zone in game.state.zones] == ["D2"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "where"),
        ("Z99", "off the board"),
        ("C3 damage:-1d6", "never above 0"),
        ("C3 damage:hot", "hot"),
    ],
)
def test_a_bad_zone_is_refused(start, options, cause):
    assert cause in start().refused(f"gm zone Web {options}")


@pytest.mark.parametrize(
    ("system", "sheet"), [("wuxia", {}), ("wars", {}), ("skirmish", {"soldiers": 1})]
)
def test_elsewhere_a_zone_is_only_drawn_and_the_gm_is_told_so(system, sheet):
    hero = piece("Hero", "heroes", "B4", owner="alice", initiative=20, **sheet)
    game = Game(system, hero, piece("Orc", "foes", "L8", initiative=10, **sheet))
    game.do("gm turn Hero")
    game.do("gm zone Fire A5:L6 damage:5 difficult")
    assert "only drawn" in game.events[-1].text
    health = game["Hero"].health
    game.do("@alice move B6")
    assert (game["Hero"].at, game["Hero"].health, len(drawn(game))) == ("B6", health, 1)
