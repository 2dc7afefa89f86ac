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


def faces(game, line):
    """How many faces of a d20 succeed. With melee 2 against AC 15, it is 8."""
    return round(game.preview(line).chance() * 20)


@pytest.mark.parametrize(
    ("name", "traits", "hitting", "being_hit", "own_spell", "foes_spell"),
    [
        ("standard", [], 8, 8, 12, 12),
        ("cautious-combat", [], 6, 8, 11, 12),
        ("defensive-wall", [], 6, 6, 11, 11),
        ("full-defense", [], 4, 6, 12, 12),
        ("full-defense", ["combat-expertise"], 3, 5, 12, 12),
        ("shield-wall", ["shields"], 6, 4, 12, 10),
    ],
)
def test_standing_modifiers(name, traits, hitting, being_hit, own_spell, foes_spell):
    game = battle(blue(tactics=[name], traits=[*traits, "caster"]), red(traits=["caster"]))
    game.do(f"order {name}", *[PASS] * (name != "standard"))
    assert (faces(game, "attack Red melee"), faces(game, "attack Red")) == (hitting, own_spell)
    game.do("end")
    assert (faces(game, "attack Blue melee"), faces(game, "attack Blue")) == (being_hit, foes_spell)


def test_cautious_combat_steadies_morale():
    game = battle(blue(tactic="cautious-combat"), red())
    game.do("order full-defense", 13)
    assert tactic(game) == "full-defense"


@pytest.mark.parametrize(("held", "melee", "lobbed"), [("front", 4, 8), ("above", 8, 4)])
def test_a_shield_wall_faces_forward_or_upward(held, melee, lobbed):
    archers = red("Archers", "H4", ranged=2)
    game = battle(blue(tactics=["shield-wall"], traits=["shields"]), red(), archers)
    game.do(f"order shield-wall {held}", PASS)
    assert "no tower shields" in game.refused("cover")
    game.do("end")
    assert faces(game, "attack Blue") == melee
    game.do("end")
    assert faces(game, "attack Blue") == lobbed


def test_tower_shields_give_total_cover_for_the_standard_action():
    game = battle(blue(tactics=["shield-wall"], traits=["tower-shields"]), red(melee=30))
    game.do("order shield-wall", PASS)
    game.do("cover")
    assert "no standard action" in game.refused("attack Red")
    game.do("end")
    game.do("attack Blue")
    game.do("end")
    assert soldiers(game, "Blue") == 36
    game.do("end")
    assert faces(game, "attack Blue") == 20


def pikes_against(charger, **fields):
    game = battle(blue(tactics=["pike-square"], traits=["brace"], **fields), charger)
    game.do("order pike-square", PASS)
    game.do("end")
    game.do("charge Blue")
    return game


def test_a_pike_square_deals_double_to_a_charge_for_one_round():
    game = pikes_against(red(at="H4"))
    game.do("end", *rolls(2), *rolls(0))
    assert soldiers(game, "Red") == 33
    assert tactic(game) == "standard"


def test_a_pike_square_does_nothing_for_its_flank():
    game = pikes_against(red(at="C10", facing="e"))
    assert "Blue strikes" not in game.do("end", *rolls(0))


def test_a_hedgehog_of_pikes_is_set_on_every_side():
    game = battle(blue(formation="hedgehog", traits=["brace"]), red(at="C10", facing="e"))
    game.do("end")
    game.do("charge Blue")
    assert "1 hit of 16, braced for double, 9 damage" in game.do("end", *rolls(1, 16), *rolls(0, 8))


def screening(**foe):
    game = battle(blue(at="G10", tactics=["screening-defense"]), blue("Ward", "J10"), red(**foe))
    game.do("order screening-defense Ward", 20)
    game.do("end")
    game.do("end")
    return game


def test_a_screen_takes_the_melee_meant_for_its_ward():
    game = screening()
    game.do("attack Ward")
    game.do("end", *rolls(4, 4))
    assert (soldiers(game, "Blue"), soldiers(game, "Ward")) == (33, 36)


def test_a_screen_takes_the_lesser_half_of_shots():
    game = screening(ranged=2, density=7)
    # Shooting in contact provokes both: 2 squares of Blue and 1 of Ward, at density 4.
    game.do("attack Ward ranged", *rolls(0, 12))
    # One square of Red touches Ward.
    told = game.do("end", *rolls(0, 7))
    assert told.index("Blue screens Ward, and draws 3 of Red's 7") < told.index("Red shoots")
    assert "Ward: 0 hits of 4" in told
    assert "Blue: 0 hits of 3" in told


def test_a_screen_needs_a_neighbour_a_common_foe_and_dc_twenty():
    guard = blue(tactics=["screening-defense"])
    line = "order screening-defense Ward"
    assert "next to" in battle(guard, blue("Ward", "L10"), red()).refused(line)
    assert "threatens both" in battle(guard, blue("Ward", "K10"), red()).refused(line)
    assert faces(battle(guard, blue("Ward", "K10"), red(at="I7")), line) == 1


def test_false_retreat_spends_a_round_for_six_each_way_in_the_next():
    game = battle(blue(tactics=["false-retreat"]), red())
    game.do("order false-retreat Red", PASS)
    assert "no standard action" in game.refused("attack Red")
    game.do("end")
    assert faces(game, "attack Blue") == 8
    game.do("end")
    assert (game["Blue"].at, faces(game, "attack Red")) == ("H10", 14)
    game.do("end")
    assert faces(game, "attack Blue") == 2
    game.do("end")
    assert faces(game, "attack Red") == 8


def test_false_retreat_needs_a_threat():
    game = battle(blue(tactics=["false-retreat"]), red(facing="n"))
    assert "threatens" in game.refused("order false-retreat Red")


def two_threats():
    return battle(blue(), red(), red("Other", "K10", facing="w"))


def test_withdrawal_from_two_threats_with_one_check_lost():
    game = two_threats()
    told = game.do("order withdrawal", 10, 10, 9, 10, *rolls(4))
    assert "Other takes an attack of opportunity" in told
    assert "Red takes" not in told
    assert (game["Blue"].at, soldiers(game, "Blue"), tactic(game)) == ("H10", 33, "standard")
    assert "failed to withdraw" in game.refused("move 10s")


def test_withdrawing_backwards_keeps_the_facing_and_the_standard_action():
    game = battle(blue(ranged=2), red())
    game.do("order withdrawal", PASS, FAIL)
    assert "10 ft straight back" in game.refused("move 20s pace:back")
    assert "opportunity" not in game.do("move 10s")
    assert game["Blue"].facing == "n"
    game.do("attack Red")


def test_withdrawing_at_full_speed_turns_about_and_takes_both_actions():
    game = battle(blue(ranged=2), red())
    assert "30 ft" in game.refused("order withdrawal at:H14")
    assert "opportunity" not in game.do("order withdrawal at:H13", PASS, FAIL)
    assert (game["Blue"].at, game["Blue"].facing) == ("H13", "s")
    assert "no standard action" in game.refused("attack Red")


def test_retreat_moves_its_speed_then_doubles_and_never_attacks():
    game = battle(blue(ranged=2, range=500), red())
    assert "opportunity" not in game.do("order retreat", PASS, FAIL)
    assert (game["Blue"].at, game["Blue"].facing) == ("H13", "s")
    end_round(game)
    assert "retreating" in game.refused("attack Red")
    end_round(game)
    assert game["Blue"].at == "H19"
    end_round(game)
    end_round(game)
    assert (game["Blue"].at, game["Blue"].defeated) == ("H22", False)


def test_a_retreat_that_fails_provokes():
    game = battle(blue(), red())
    game.do("order retreat", FAIL, PASS, *rolls(4))
    assert (game["Blue"].at, soldiers(game, "Blue")) == ("H10", 33)


@pytest.mark.parametrize(("check", "attacked"), [((PASS, FAIL), False), ((FAIL, PASS), True)])
def test_a_retreat_is_opposed_by_foes_along_its_way(check, attacked):
    game = battle(blue(), red(at="K14", facing="w"))
    told = game.do("order retreat", *check)
    assert "against Red" in told
    assert ("attack of opportunity" in told) == attacked


def test_covering_fire_shoots_and_helps_the_ally_away_in_the_next_round():
    archers = blue("Archers", "L10", ranged=0, soldiers=4, initiative=0, tactics=["covering-fire"])
    game = battle(blue(), archers, red())
    game.do("order covering-fire Red", PASS)
    game.do("end")
    assert "covering" not in game.do("order withdrawal", PASS, FAIL)
    assert "Archers shoots at Red" in end_round(game, *rolls(0, 4))
    game.do("order standard")
    game.do("end")
    assert "heeds Withdrawal" in game.do("order withdrawal", 8, 10)
    end_round(game)
    game.do("end")
    assert "covering" not in game.do("order retreat", PASS, FAIL)


def test_a_withdrawal_is_no_cover_for_a_charge():
    game = battle(blue(), red(at="K10", facing="w"), red("Far", "H4"))
    game.do("order withdrawal", PASS, FAIL)
    assert "is withdrawing" in game.refused("charge Far")
