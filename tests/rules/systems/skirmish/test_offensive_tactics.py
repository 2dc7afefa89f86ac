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
    tactic,
)


@pytest.mark.parametrize("name", ["furious-charge", "furious-combat"])
def test_a_furious_charge_hinders_the_foes_escape_in_the_next_round(name):
    game = battle(blue(at="H14", intimidate=1), red())
    assert game.preview(f"order {name} Red").cost == 40
    game.do(f"order {name} Red", PASS)
    assert game["Blue"].at == "H10"
    assert "2 hits" in end_round(game, *rolls(2, face=11))
    game.do("end")
    assert "fails to heed" in game.do("order withdrawal", 11, 10, *rolls(0))
    game.do("end")
    game.do("end")
    assert "heeds Withdrawal" in game.do("order withdrawal", 11, 10)


def onslaught(*check):
    attacker = blue(at="H14", intimidate=1, tactics=["overwhelming-onslaught"])
    game = battle(attacker, red(tactic="full-defense"))
    game.do("order overwhelming-onslaught Red", *check)
    assert (game["Blue"].at, tactic(game, "Red")) == ("H10", "full-defense")
    end_round(game, *rolls(0))
    return game


def test_an_onslaught_breaks_a_defense_and_forbids_it_while_it_threatens():
    game = onslaught(10, 10)
    assert tactic(game, "Red") == "standard"
    game.do("end")
    assert "Under the onslaught" in game.do("order full-defense")
    game.do("end", *rolls(0))
    game.do("turn south")
    game.do("end")
    game.do("order full-defense", PASS)
    assert tactic(game, "Red") == "full-defense"


def test_an_onslaught_that_loses_its_check_is_a_plain_charge():
    game = onslaught(9, 10)
    assert (tactic(game), tactic(game, "Red")) == ("standard", "full-defense")


def test_an_onslaught_needs_a_defending_foe():
    game = battle(blue(at="H14", intimidate=1, tactics=["overwhelming-onslaught"]), red())
    assert "Full Defense" in game.refused("order overwhelming-onslaught Red")


def riders(*foes):
    traits = ["mounted", "ride-by-attack"]
    return battle(
        blue(at="H16", soldiers=9, speed=60, traits=traits, tactics=["calvary-charge"]), *foes
    )


def test_a_cavalry_charge_strikes_two_foes_at_half_strength():
    game = riders(red("Side", "K12", facing="n"), red(at="H5"))
    game.do("order cavalry-charge Side,Red", PASS)
    assert game["Blue"].at == "H8"
    game.do("end")
    game.do("end")
    assert game.preview("attack Blue").chance() == 10 / 20
    # Half of two ranks of three.
    told = game.do("end", 9, 1, 1, 11, 1, 1)
    assert "Side: 1 hit of 3" in told
    assert "Red: 1 hit of 3" in told


def test_a_cavalry_charge_provokes_and_must_go_straight():
    game = riders(red("Side", "K12", facing="w"), red(at="H5"), red("Wide", "M8"))
    assert "would not touch Wide" in game.refused("order cavalry-charge Side,Wide")
    assert "two foes" in game.refused("order cavalry-charge Side")
    assert "opportunity" in game.do("order cavalry-charge Side,Red", PASS, *rolls(0, 4))


@pytest.mark.parametrize(("bluff", "hits"), [(10, 6), (9, 0)])
def test_a_feint_halves_the_attack_and_denies_dexterity(bluff, hits):
    game = battle(blue(tactics=["feint"], bluff=2), red(dex=3))
    game.do("order feint Red", PASS)
    assert f"{hits} hits of 6" in end_round(game, bluff, *[10] * 6)


def test_a_feint_rounds_toward_the_attackers():
    game = battle(blue(tactic="feint", soldiers=3), red())
    game.do("attack Red")
    assert "of 2" in end_round(game, FAIL, 1, 1)


def maneuvered(name, successes=6):
    game = battle(blue(tactics=[name], cmb=3), red(cmd=14))
    game.do(f"order combat-maneuver {name} Red", PASS)
    end_round(game, *[11] * successes, *[10] * (12 - successes))
    assert soldiers(game, "Red") == 36
    game.do("order standard")
    return game


def test_a_maneuver_needs_half_to_succeed_and_is_learned_apart():
    assert maneuvered("trip", 5)["Red"].conditions == ()
    game = battle(blue(tactics=["trip"]), red())
    assert "has not learned disarm" in game.refused("order combat-maneuver disarm Red")


def test_a_bull_rush_pushes_the_foe_back():
    assert maneuvered("bull-rush")["Red"].at == "H6"


def test_a_trip_leaves_the_foe_prone_for_the_next_round():
    game = maneuvered("trip")
    assert game.preview("attack Red").chance() == 12 / 20
    game.do("end")
    assert game.preview("attack Blue").chance() == 4 / 20
    assert "prone" in game.refused("move 10n")
    assert "no longer prone" in game.do("end")


def test_a_disarmed_army_neither_attacks_nor_threatens():
    game = maneuvered("disarm")
    assert game.preview("move 10s").provokes == []
    game.do("end")
    assert "disarmed" in game.refused("attack Blue")


def test_sundered_weapons_stay_sundered():
    game = maneuvered("sunder")
    end_round(game)
    game.do("end")
    assert game.preview("attack Blue").chance() == 6 / 20


def test_a_grapple_holds_both_armies():
    game = maneuvered("grapple")
    assert "grappled" in game.refused("move 10s")
    game.do("end")
    assert "grappled" in game.refused("move 10n")


def test_an_overrun_goes_through_the_foe():
    game = maneuvered("overrun")
    assert (game["Blue"].at, game["Red"].conditions) == ("H4", ("prone",))


def spellbreaking(spell, **fields):
    casters = red(at="H9", soldiers=4, spell={"level": 2, **spell}, concentration=3)
    game = battle(blue(soldiers=4, tactics=["spellbreaker"], **fields), casters)
    for name in ("Blue", "Red"):
        game.do(f"orders never piece:{name}")
    game.do("order spellbreaker Red", PASS)
    game.do("end")
    return game


@pytest.mark.parametrize(("kind", "fields"), [("ranged", {"ranged": 2}), ("melee", {})])
@pytest.mark.parametrize(("face", "casts"), [(13, True), (12, False)])
def test_spellbreaker_forces_concentration_at_ten_plus_level_plus_adv(kind, fields, face, casts):
    game = spellbreaking({"kind": kind}, **fields)
    game.do("attack Blue")
    told = game.do("end", *rolls(0, 4), face, *[PASS] * 4 * casts)
    assert "DC 16" in told
    assert ("casts" in told) == casts


def test_spellbreaker_holds_its_attack_for_spells_of_its_own_phase():
    assert "Blue shoots" not in spellbreaking({}, ranged=2).do("end")
    game = spellbreaking({"kind": "ranged"})
    game.do("attack Blue")
    assert "concentration" not in game.do("end", *[PASS] * 4)


def test_damage_reduction_eases_the_concentration():
    game = spellbreaking({}, ranged=2)
    game.do("gm set Red dr 2")
    game.do("attack Blue")
    assert "DC 14" in game.do("end", *rolls(0, 4), FAIL)


def test_a_cavalry_charge_needs_a_commander_who_rides_too():
    horse = {"soldiers": 9, "traits": ["mounted", "ride-by-attack"], "tactics": ["cavalry-charge"]}
    armies = blue("Horse", "H16", commander=False, **horse), red("Side", "K12"), red(at="H9")
    line = "order cavalry-charge Side,Red armies:Horse"
    assert "commander who rides" in battle(blue(at="D16"), *armies).refused(line)
    assert "Horse heeds" in battle(blue(at="D16", **horse), *armies).do(line, PASS)


def test_a_retreating_army_that_fails_to_heed_an_onslaught_does_not_charge():
    army = blue(at="H14", intimidate=1, tactic="retreat", tactics=["overwhelming-onslaught"])
    game = battle(army, red(tactic="full-defense"))
    game.do("order overwhelming-onslaught Red", FAIL, PASS)
    assert (game["Blue"].at, tactic(game)) == ("H14", "retreat")
