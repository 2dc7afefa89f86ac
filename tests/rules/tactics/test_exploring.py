"""Exploring, and fights that begin again on the same map."""

import pytest

from rules.state.seats import PUBLIC
from tests.rules.table import Game, piece

# A hall (A to E), a corridor along row 3 (F to K) with a door at each end, and a crypt (L to P).
TOMB = {
    "size": "16x6",
    "walls": ["F1-F7", "L1-L7", "F3-L3", "F4-L4"],
    "doors": ["F3-F4", "L3-L4"],
}
SHEETS = {"d20": {"hp": 20}, "freeform": {"hp": 20}}
both_systems = pytest.mark.parametrize("system", SHEETS)


def tomb(system="d20", *more, fog="sight", board=TOMB, explore=True, **tables):
    sheet = SHEETS[system]
    options = {"fog": fog} | ({"harm": "hit_points"} if system == "d20" else {})
    game = Game(
        system,
        piece("Aria", "heroes", "E3", owner="alice", initiative=20, **sheet),
        piece("Bram", "heroes", "B2", owner="bob", initiative=15, **sheet),
        piece("Cora", "heroes", "A5", owner="carol", initiative=5, **sheet),
        *(more or [piece("Ghoul", "foes", "O3", initiative=10, **sheet)]),
        begin=False,
        map=board,
        options=options,
        **tables,
    )
    if explore:
        game.do("encounter explore")
    return game


def places(game, *names):
    return [game[name].at for name in names or ("Aria", "Bram", "Cora")]


def meet_the_ghoul(game):
    game.do("@alice door")
    game.do("@alice lead K3")
    return game.do("@alice door")


@both_systems
def test_anyone_moves_any_distance_at_any_time(system):
    game = tomb(system)
    assert (game.active, game.view().order) == ([], ())
    assert game.view().overlay.headline == "Exploring"
    game.do("@alice door")
    for _ in range(3):
        assert "past its speed" not in game.do("@carol move K3")
        game.do("@carol move A5")
    assert "no turns" in game.refused("@bob end")
    assert "no turns" in game.refused("gm turn Aria")
    assert "not yours" in game.refused("@bob move D4 piece:Aria")
    assert "under the fog" in game.refused("@bob move N2")
    assert "already exploring" in game.refused("encounter explore")


@both_systems
@pytest.mark.parametrize("fog", ["sight", "manual", "off"])
def test_a_door_that_opens_on_a_foe_stops_the_party_until_the_gm_answers(system, fog):
    game = tomb(system, fog=fog, explore=False)
    if fog == "manual":
        game.do("gm fog A1:P6")
    game.do("encounter explore")
    assert "The party sees Ghoul." in meet_the_ghoul(game)
    assert game.view().overlay.headline == "Exploring · waiting for the GM"
    assert "waiting for the GM" in game.refused("@bob move A1")
    assert "waiting for the GM" in game.refused("@alice door")
    assert "No fight" in game.do("encounter explore")
    told = game.do("@alice move Ghoul") + game.do("@alice move E3") + game.do("@alice move M3")
    assert "sees" not in told
    assert "opportunity" not in told
    assert "reach" not in told
    assert game.state.alert is None


def test_a_move_stops_on_the_step_where_a_foe_comes_into_sight():
    # From the corridor, the corner of the crypt is out of sight until the doorway is passed.
    board = {**TOMB, "doors": [], "open_doors": TOMB["doors"]}
    game = tomb("d20", piece("Ghoul", "foes", "L6"), board=board)
    told = game.do("@alice lead P3")
    assert "Aria stops at L3." in told
    assert "The party sees Ghoul." in told
    assert places(game) == ["L3", "K3", "J3"]


def test_fog_lifts_along_the_way():
    board = {**TOMB, "doors": [], "open_doors": TOMB["doors"]}
    game = tomb("d20", piece("Ghoul", "foes", "A1", hidden=True), board=board)
    corner = game.state.board.tiles.read("L6")
    assert corner in game.view(PUBLIC).fog
    game.do("@alice move D3 via:M3")
    assert corner not in game.view(PUBLIC).fog


@both_systems
def test_the_party_follows_in_single_file_and_stops_behind_a_trap(system):
    pit = {"name": "Pit", "cells": "I3", "damage": "3", "hidden": True}
    game = tomb(system, zones=[pit])
    game.do("@alice door")
    told = game.do("@alice lead K3")
    assert "Aria springs a trap at I3" in told
    assert "Following: Bram to H3 and Cora to G3." in told
    assert game.state.alert == "trap"
    assert told.startswith("Aria stops at I3.")
    assert "no safe way through: Bram at H3 and Cora at G3" in game.do("@alice lead K3")
    assert (game.state.alert, game["Bram"].stats["hp"]) == (None, 20)


def test_a_follower_springs_a_trap_on_its_own_way():
    pit = {"name": "Pit", "cells": "B1:B6", "damage": "3", "hidden": True}
    game = tomb(zones=[pit])
    game.do("@alice door")
    assert "Cora springs a trap" in game.do("@alice lead K3")
    assert game["Cora"].at[0] == "B"
    assert game["Cora"].stats["hp"] == 17
    assert game["Bram"].at == "J3"


def test_the_fallen_the_hidden_and_the_unwilling_stay():
    dain = piece("Dain", "heroes", "A1", owner="dan")
    game = tomb("d20", dain)
    game.do("gm damage Bram 20")
    game.do("@carol follow off")
    game.do("gm hide Dain")
    game.do("@alice door")
    assert "Follow" not in game.do("@alice lead K3")
    assert places(game, "Bram", "Cora", "Dain") == ["B2", "A5", "A1"]
    game.do("@carol follow")
    game.do("lead J3")
    assert places(game, "Aria", "Cora") == ["J3", "I3"]


def test_a_large_piece_follows_where_it_fits_and_is_left_where_it_does_not():
    bear = piece("Bear", "heroes", "A3", owner="dan", size="large")
    game = tomb("d20", bear)
    game.do("@alice door")
    assert "Left behind, with no safe way through: Bear at D" in game.do("@alice lead K3")
    wide = {"size": "16x6", "walls": ["F1-F3", "F5-F7"]}
    game = tomb("d20", bear, board=wide, fog="off")
    assert "Left behind" not in game.do("@alice lead P3")
    assert game["Bear"].at[0] in "LMNO"
    assert "Left behind" not in game.do("@dan lead A3")
    assert all(at[0] in "ABCDE" for at in places(game))


@both_systems
@pytest.mark.parametrize("grid", ["hex", "pointy-hex", "gridless"])
def test_a_party_is_led_on_every_kind_of_board(system, grid):
    lurker = piece("Lurker", "foes", "P6", hidden=True)
    game = tomb(system, lurker, board={"grid": grid, "size": "16x6"})
    assert "Left behind" not in game.do("@alice lead N2")
    field = game.system.battlefield(game.state)
    aria, *others = (game.state.pieces[name] for name in ("Aria", "Bram", "Cora"))
    # With no grid, each keeps within 5 ft of the edge of the one before, so 10 ft from its middle.
    assert all(field.distance(aria, other) <= 20 for other in others)
    assert len(set(places(game))) == 3


@both_systems
def test_with_no_map_a_revealed_foe_calls_the_gm(system):
    hero, orc = piece("Aria", "heroes", owner="alice"), piece("Orc", "foes", hidden=True)
    game = Game(system, hero, orc, begin=False, map={"grid": "none"})
    game.do("encounter explore")
    assert "no map" in game.refused("@alice lead Aria")
    assert "The party sees Orc." in game.do("gm reveal Orc")
    game.do("encounter explore")
    assert "wants to attack" in game.do("@alice move Orc")
    assert game.state.engagements == []


@both_systems
def test_an_attack_calls_the_gm_and_rolls_nothing(system):
    game = tomb(system, piece("Guard", "foes", "E4", hp=9))
    assert game.state.alert is None
    assert "starts a fight" in game.refused("attack Aria piece:Guard")
    assert "Aria wants to attack" in game.do("@alice attack Guard")
    assert (game.counter, game["Guard"].stats["hp"], game.state.alert) == (0, 9, "fight")
    assert "waiting for the GM" in game.refused("@alice attack Guard")
    assert "Aria attacks Guard" in game.do("@alice attack Guard", waived=True)


@both_systems
def test_a_timed_zone_does_not_outlast_a_rest(system):
    game = tomb(system)
    game.do("gm zone Smoke A1 difficult:true rounds:5")
    assert "Smoke is gone" in game.do("gm rest")


def test_healing_needs_no_fight_and_no_actions():
    game = tomb()
    game.do('gm set Aria attacks "Cure: heals 2"')
    game.do("gm damage Aria 9")
    for _ in range(3):
        game.do("@alice attack Aria with:Cure")
    assert (game["Aria"].stats["hp"], game.state.alert) == (17, None)


def test_timed_effects_count_down_as_the_party_walks_together():
    game = tomb(zones=[{"name": "Smoke", "cells": "A1", "rounds": 2}])
    game.do("gm condition Cora blessed, 3 rounds")
    game.do("@alice door")
    game.do("@alice lead K3")  # 30 ft for Aria. The others take up to two rounds to catch up.
    (blessed,) = game.state.pieces["Cora"].conditions
    assert blessed.rounds == 2
    assert "Smoke is gone" in game.do("@alice move E3")
    assert "Cora is no longer blessed" in game.do("@alice move K3")


@both_systems
def test_a_whole_dungeon_is_one_encounter(system):
    orc = piece("Orc", "foes", "C4", initiative=10, hp=5)
    ghoul = piece("Ghoul", "foes", "O3", initiative=18, hp=5)
    game = tomb(system, orc, ghoul)
    game.do("encounter begin")
    assert game.state.order == ["Aria", "Bram", "Orc", "Cora"]
    assert "not decided" in game.refused("encounter begin")
    game.do("gm damage Bram 4")
    assert "Victory: heroes. The GM can go on with `/encounter explore`" in game.do(
        "gm damage Orc 5"
    )
    game.do("encounter explore")
    meet_the_ghoul(game)
    assert "Victory" not in game.do("encounter begin")
    assert (game.state.round, game.state.order) == (1, ["Aria", "Ghoul", "Bram", "Cora"])
    assert game["Bram"].stats["hp"] == 16
    assert "Victory: heroes" in game.do("gm damage Ghoul 5")


def test_a_foe_joins_the_order_when_it_is_met():
    game = tomb("d20", piece("Orc", "foes", "A1", initiative=1), piece("Ghoul", "foes", "K3"))
    game.do("encounter begin")
    assert game.counter == 0
    assert "Ghoul: initiative 17" in game.do("@alice door", 17)
    assert game.state.order == ["Aria", "Ghoul", "Bram", "Cora", "Orc"]
    game.do("@alice end")
    assert game.active == ["Ghoul"]


def test_the_gm_can_bring_in_a_foe_from_the_fog():
    game = tomb()
    game.do("encounter begin")
    assert game.do("gm turn Ghoul") == ""
    assert game.do("move M3 piece:Ghoul") == ""
    assert game["Ghoul"].at == "M3"


def test_what_lasts_for_one_fight_is_forgotten():
    game = tomb("d20", piece("Orc", "foes", "E4", initiative=10))
    game.do("encounter begin")
    game.do("gm advantage Orc Aria")
    game.do("encounter explore")
    assert game.state.grants == []
    game.do("encounter begin")
    assert [game[name].stats["actions"] for name in ("Aria", "Bram")] == [2, 0]


@pytest.mark.parametrize("system", ["d20", "freeform", "wuxia", "stances", "skirmish"])
def test_a_decided_fight_begins_again_with_no_victory_over_old_corpses(system):
    sheet = {"soldiers": 1} if system == "skirmish" else {"hp": 5} if system == "freeform" else {}
    hero = piece("Aria", "heroes", "B2", owner="alice", initiative=20, **sheet)
    foe = {"attribute": 3} if system == "stances" else {}
    options = {"harm": "hit_points"} if system == "d20" else {}
    game = Game(system, hero, piece("Orc", "foes", "H6", **sheet, **foe), options=options)
    assert "Victory" in game.do("gm damage Orc 999")
    assert "Victory" not in game.do("encounter begin")
    assert (game.state.round, game.state.outcome, game.active) == (1, None, ["Aria"])


@pytest.mark.parametrize("system", ["wuxia", "stances", "skirmish"])
def test_other_systems_refuse_to_explore(system):
    game = Game(system, piece("Aria", "heroes", "B2"), begin=False)
    assert f"The {system} rules have no exploring" in game.refused("encounter explore")
