import pytest

from tests.rules.systems.stances.company import (
    EXTRAORDINARY,
    GREAT,
    HIT,
    MISS,
    ap,
    archery,
    duel,
    fight,
    hero,
    lost,
    next_round,
    orc,
    stat,
)


def test_a_maneuver_takes_hate_and_tengwars_buy_a_hit():
    for faces, loss in ((HIT, 0), (GREAT, 5), (EXTRAORDINARY, 10)):
        game = duel()
        assert "TN 16 " in game.do("maneuver Orc", *faces)
        assert (ap(game), stat(game, "Orc", "hate"), lost(game)) == (2, 4, loss)
        game.do("move C4")


def test_a_maneuver_can_take_dice_instead():
    game = duel({"weapon_skill": 3})
    game.do("maneuver Orc take:die tengwars:dice", *GREAT)
    game.do("end")
    assert "1d6" in game.do("attack Aria", 1, 1)
    assert stat(game, "Orc", "hate") == 5


def test_a_failed_maneuver_ends_the_round():
    game = duel()
    game.do("maneuver Orc", *MISS)
    assert "nothing more" in game.refused("move C4")


@pytest.mark.parametrize(("stealth", "dice"), [(MISS, 2), (HIT, 3), (GREAT, 4)])
def test_a_blindside_takes_all_points_and_adds_dice_to_its_attack(stealth, dice):
    game = duel()
    told = game.do("attack Orc style:blindside", *stealth, 5, *[4] * dice)
    assert "TN 13 (9 + 4 attribute)" in told
    assert (ap(game), lost(game)) == (0, 5)


def test_a_blindside_can_take_in_several_foes_but_not_from_forward():
    game = fight(hero(), orc(), orc("Wolf", "C4", attribute=6))
    assert "TN 15 " in game.do("attack Orc style:blindside also:Wolf", *MISS, *HIT)
    assert (lost(game), lost(game, "Wolf")) == (5, 5)
    game = duel()
    game.do("stance forward")
    assert "needs the Open or Defensive" in game.refused("attack Orc style:blindside")


def test_a_challenge_gives_both_hi_feat_until_one_falls():
    game = fight(hero(fixed_ap=7), orc(), orc("Wolf", "C4"))
    game.do("challenge Orc")
    assert ap(game) == 4
    assert "fights no other" in game.refused("attack Wolf")
    assert "= 18 " in game.do("attack Orc", 1, *HIT)
    game.do("end")
    assert "Hi-Feat" in game.do("attack Aria", 1, *MISS)
    game.do("end")
    assert "Hi-Feat" not in game.do("attack Aria", *MISS)
    game.do("gm set Orc endurance 0")
    game.do("end")
    game.do("attack Wolf", *MISS)


def test_a_charge_costs_six_adds_a_die_for_a_shield_and_knocks_down():
    game = duel({"at": "G3"}, shield=1, culture="dwarf")
    told = game.do("attack Orc style:charge", *HIT, 1, *MISS, *HIT)
    assert all(number in told for number in ("TN 10 ", "TN 14", "TN 12"))
    assert (game["Aria"].at, ap(game), stat(game, "Aria", "stance")) == ("F3", 0, "forward")
    assert (lost(game), game["Orc"].conditions, game["Aria"].conditions) == (5, ("prone",), ())
    game.do("end")
    assert "can rise in the next" in game.refused("rise")
    game.do("end")
    assert "TN 8 " in game.do("attack Orc", *MISS)
    game.do("end")
    assert "must `rise`" in game.refused("move H3")
    game.do("rise")
    assert (ap(game, "Orc"), game["Orc"].conditions) == (3, ())


def test_a_charger_who_fails_athletics_falls_even_after_a_miss():
    game = duel({"at": "F3"})
    game.do("attack Orc style:charge", *MISS, *MISS)
    assert game["Aria"].conditions == ("prone",)


@pytest.mark.parametrize("at", ["D3", "D4", "I3", "G5"])
def test_a_charge_needs_a_straight_run_from_two_squares_to_ones_limit(at):
    assert "no such line" in duel({"at": at}).refused("attack Orc style:charge")


@pytest.mark.parametrize(("at", "end"), [("E3", "D3"), ("E4", "D3"), ("E5", "D4")])
def test_ten_feet_is_enough_for_a_charge_and_it_still_costs_six(at, end):
    game = duel({"at": at})
    game.do("attack Orc charge", *MISS, *HIT)
    assert (game["Aria"].at, ap(game)) == (end, 0)


def test_hobbits_do_not_charge():
    assert "Hobbits" in duel({"at": "F3"}, culture="hobbit").refused("attack Orc style:charge")


def test_dual_wielding_adds_a_die_and_both_damages_and_lowers_parry_for_the_round():
    assert "each hand" in duel().refused("attack Orc style:dual")
    game = duel(off_hand="dagger")
    game.do("attack Orc style:dual", *GREAT, 1)
    assert (ap(game), lost(game)) == (0, 10 + 8)
    assert "attack of its own" in game.refused("attack Orc style:dual shot:disarm")
    game.do("end")
    assert "TN 7 " in game.do("attack Aria", *MISS)
    game.do("end")
    game.do("end")
    assert "TN 9 " in game.do("attack Aria", *MISS)


def test_a_feint_ignores_the_shield_and_wearies_for_a_round_and_one_a_tengwar():
    game = duel()
    assert "TN 14 (9 open + 3 parry + 2 feint)" in game.do("attack Orc style:feint", *GREAT)
    assert (ap(game), lost(game)) == (1, 0)
    next_round(game)
    assert "weary" in game["Orc"].conditions
    next_round(game)
    assert "weary" not in game["Orc"].conditions


def test_a_feint_costs_a_hobbit_three_and_tires_the_weary_by_dice():
    game = duel({"hate": 0}, culture="hobbit")
    game.do("attack Orc style:feint", *GREAT, 4, 3)
    assert (ap(game), lost(game)) == (3, 7)


def test_a_feint_can_be_made_out_of_turn_by_command_or_when_asked():
    game = fight(orc(), hero())
    game.do("@alice attack Orc style:feint", *HIT)
    assert (ap(game), game.active) == (1, ["Orc"])
    game = fight(orc(), hero())
    game.do("@alice orders ask kind:feint")
    game.do("attack Aria")
    assert game.waiting == [("Aria", "feint")]
    assert "Weary: 1-3" in game.do("@alice react yes", *HIT, 8, 3, 3)
    assert (ap(game), lost(game, "Aria")) == (1, 0)


def test_an_escape_needs_a_tengwar_for_each_adjacent_foe_after_the_first():
    pieces = hero(), orc(), orc("Wolf", "C4", attribute=6), orc("Far", "E5")
    game = fight(*pieces)
    assert "TN 16 " in game.do("escape", *HIT)
    assert (game["Aria"].at, ap(game)) == ("C3", 0)
    game = fight(*pieces)
    game.do("escape", *GREAT)
    assert game["Aria"].at is None


def test_a_hero_who_escaped_returns_to_shoot_in_half_the_rounds():
    game = fight(hero(battle=7), hero("Bram", "A1", owner="bob"), hero("Cora", "A2"), orc())
    game.do("escape", 8, 5, 5)
    for _ in range(3):
        assert "in round 4" in game.refused("rejoin piece:Aria")
        next_round(game)
    assert "would do" in game.refused("rejoin C3 Aria")
    game.do("rejoin A3 Aria")
    assert "only fight from Rearward" in game.refused("stance open Aria")
    game.do("end")
    assert game.active == ["Aria"]
    next_round(game)
    game.do("stance open Aria")


@pytest.mark.parametrize(("battle", "back"), [(2, 5), (6, 3)])
def test_an_escape_from_rearward_needs_no_roll(battle, back):
    game = archery(battle=battle)
    assert f"rejoin in round {back}." in game.do("escape")
    assert ap(game) == 0


def test_a_hero_who_escaped_from_rearward_is_gone_until_they_rejoin():
    game = fight(hero(stance="rearward", battle=4), hero("Bram", "A1"), orc(at="M9"))
    game.do("end")
    game.do("escape")
    next_round(game)
    assert "in round 3" in game.refused("rejoin piece:Aria")
    assert game["Aria"].at is None
    next_round(game)
    game.do("rejoin piece:Aria")
    assert game["Aria"].at == "C3"


def test_a_blindside_gives_the_hero_away_so_valour_pays_for_the_next_round():
    game = duel(wisdom=1)
    game.do("attack Orc style:blindside", *MISS, *MISS)
    next_round(game)
    assert ap(game) == 6


@pytest.mark.parametrize(
    ("words", "told"),
    [
        *(("defensive", "guarded attack"), ("style:trick", "feints"), ("pummel", "Pummel")),
        *(("style:dual-wielding", "both hands"), ('shot:"Break Armor"', "Break Armour")),
    ],
)
def test_a_style_or_shot_can_be_bare_or_spelt_as_the_rules_do(words, told):
    assert told in duel(weapon="axe", off_hand="dagger").do(f"attack Orc {words}")


def test_no_ranks_in_a_weapon_are_not_written_as_a_penalty():
    game = duel(weapon_skill=0, fixed_ap=8)
    game.do("attack Orc style:defensive", 1)
    assert "dice: 0 skill − 1 lost" in game.do("attack Orc", 1)
