import pytest

from tests.rules.systems.skirmish.armies import (
    FAIL,
    PASS,
    battle,
    blue,
    end_round,
    red,
    rolls,
    soldiers,
)


def test_twelve_actions_each_and_five_hits_carry_over():
    game = battle(blue(), red())
    game.do("attack Red")
    game.do("end")
    game.do("attack Blue")
    told = game.do("end", *rolls(5, face=13), *[12] * 12)
    assert "5 hits of 12, 22.5 damage" in told
    assert (soldiers(game, "Red"), game["Red"].stats["carried"]) == (33, 4.5)
    assert soldiers(game, "Blue") == 36
    game.do("attack Red")
    end_round(game, *rolls(1))
    assert (soldiers(game, "Red"), game["Red"].stats["carried"]) == (32, 3)


@pytest.mark.parametrize(("facing", "faces"), [("s", 8), ("e", 10), ("w", 10), ("n", 12)])
def test_a_flank_is_two_easier_and_a_back_four(facing, faces):
    assert battle(blue(), red(facing=facing)).preview("attack Red").chance() == faces / 20


@pytest.mark.parametrize(
    ("fields", "actions"),
    [
        ({"at": "J10"}, 4),
        ({"traits": ["reach"]}, 24),
        ({"traits": ["reach"], "soldiers": 7}, 7),
        ({"at": "H14", "ranged": 2, "range": 60}, 24),
    ],
)
def test_army_actions_count_those_who_can_strike(fields, actions):
    assert f"{actions} army actions" in battle(blue(**fields), red()).do("attack Red")


def test_an_army_strikes_only_along_its_front_and_shoots_only_what_it_sees():
    assert "front" in battle(blue(facing="e"), red()).refused("attack Red")
    assert "range is 60" in battle(blue(at="H16", ranged=0), red()).refused("attack Red")
    walled = battle(blue(at="H12", ranged=0), red(), map={"walls": ["A11-Y11"]})
    assert "wall" in walled.refused("attack Red")


def test_attacks_in_a_phase_land_together():
    game = battle(blue(soldiers=4, damage="9"), red(at="H9", soldiers=4, damage="9"))
    game.do("attack Red")
    game.do("end")
    game.do("attack Blue")
    assert "Nobody is left standing" in game.do("end", *rolls(8, 8))


def test_shots_land_before_melee():
    archers = red("Archers", "L10", facing="w", soldiers=4, ranged=0, damage="30")
    game = battle(blue(soldiers=4), red(at="H7"), archers)
    game.do("attack Red")
    game.do("end")
    game.do("end")
    game.do("attack Blue")
    told = game.do("end", *rolls(1, 4))
    assert "Blue is destroyed" in told
    assert "Victory: red" in told
    assert soldiers(game, "Red") == 36


def test_the_lowest_initiative_goes_first_each_round():
    ranked = blue(initiative=None, commander={"soldier_ranks": 5})
    game = battle(ranked, red(initiative=None), dice=(10, 14))
    assert game.active == ["Red"]
    end_round(game, 10, 16)
    assert game.active == ["Blue"]


def test_an_army_with_no_commander_follows_its_side_and_rolls_nothing():
    levy = blue("Levy", "A20", initiative=None, commander=False)
    assert battle(levy, red(), blue()).state.order == ["Blue", "Levy", "Red"]


def test_with_strike_back_an_idle_army_fights_what_is_before_it():
    game = battle(blue(), red(), options={"strike_back": True})
    end_round(game, *rolls(4), *rolls(0))
    assert soldiers(game, "Red") == 33


def test_spells_are_saved_against_for_half():
    game = battle(blue(at="H12", soldiers=4, spell={"dc": 14, "damage": "2d6"}), red(reflex=3))
    assert game.preview("attack Red").chance() == 10 / 20
    game.do("attack Red")
    assert "1 of 4 save for half, 24.5 damage" in end_round(game, 11, 10, 10, 10)


def bloodied(hits, *check):
    game = battle(blue(damage="18"), red())
    game.do("attack Red")
    return game, end_round(game, *rolls(hits), *check)


def test_only_an_army_at_half_checks_morale_and_only_when_it_has_lost_soldiers():
    assert "Rout phase" not in bloodied(5)[1]
    game, told = bloodied(6, 15)
    assert "stands firm" in told
    assert "Rout phase" not in end_round(game)


def test_a_routing_army_runs_for_camp_and_then_leaves():
    game, _ = bloodied(6, 14)
    assert "routing" in game["Red"].conditions
    game.do("end")
    assert "routing" in game.refused("attack Blue")
    assert "routing" in game.refused("order full-defense")
    assert "attack of opportunity" in game.do("end", *rolls(0))
    assert (game["Red"].at, game["Red"].facing) == ("H2", "n")
    end_round(game)
    assert "Victory: blue" in end_round(game)


def test_rally_is_a_new_check_at_the_original_dc():
    game = battle(blue(tactics=["rally"], rout_dc=18, at="H12"), red())
    assert "not routing" in game.refused("order rally")
    game.do("gm condition Blue routing")
    game.do("order rally", 17)
    end_round(game)
    assert game["Blue"].at == "H18"
    game.do("order rally", 18)
    end_round(game)
    assert (game["Blue"].at, game["Blue"].conditions) == ("H18", ())


def test_a_routing_hedgehog_breaks_up_to_run():
    game = battle(blue(formation="hedgehog", at="H12", tactics=["rally"]), red())
    game.do("gm condition Blue routing")
    game.do("order rally", FAIL)
    game.do("end")
    assert (game["Blue"].at, game["Blue"].stats["squares"]) == ("H18", 9)


def test_the_gms_conditions_add_to_rolls():
    game = battle(blue(), red())
    game.do('gm condition Blue "blessed, +1 attack, +2 morale"')
    assert game.preview("attack Red").chance() == 9 / 20
    assert "+ 2 blessed" in game.do("order full-defense", PASS)
