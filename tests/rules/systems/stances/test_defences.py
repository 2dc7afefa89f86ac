from tests.rules.systems.stances.company import (
    EYE,
    GREAT,
    HIT,
    MISS,
    ap,
    duel,
    fight,
    hero,
    lost,
    next_round,
    orc,
    stat,
)


def test_a_defensive_attack_adds_two_parry_and_takes_a_die_from_the_next_roll():
    game = duel()
    game.do("attack Orc style:defensive", *HIT)
    assert (ap(game), lost(game)) == (2, 5)
    game.do("end")
    assert "TN 14 " in game.do("attack Aria", *MISS)
    game.do("end")
    assert "1d6" in game.do("attack Orc", 1, 1)
    game.do("end")
    assert "TN 12 " in game.do("attack Aria", *MISS)
    game.do("end")
    assert "2d6" in game.do("attack Orc", *MISS)


def test_full_defence_takes_all_points_and_adds_the_weight_of_weapon_and_shield():
    game = duel(shield=2)
    game.do("defend")
    assert ap(game) == 0
    assert "nothing more" in game.refused("strain 1")
    game.do("end")
    assert f"TN {12 + 3 + 2 + 2 + 3} " in game.do("attack Aria", *MISS)


def test_what_takes_all_points_needs_four():
    assert "at least 4 AP" in duel(fixed_ap=3).refused("defend")


def test_knockback_halves_a_blow_for_two_points_and_forces_a_defensive_action():
    game = fight(orc(), hero(fixed_ap=8), quiet=False)
    game.do("attack Aria", *GREAT)
    assert game.waiting == [("Aria", "knockback")]
    game.do("@alice react yes")
    assert (lost(game, "Aria"), ap(game)) == (5, 6)
    game.do("end")
    assert "must be defensive" in game.refused("attack Orc")
    game.do("attack Orc style:defensive", *MISS)
    game.do("move C4")


def test_knockback_borrows_from_the_next_round():
    game = fight(hero(), orc(), quiet=False)
    game.do("attack Orc shot:disarm", *MISS)
    game.do("end")
    game.do("attack Aria", *HIT)
    game.do("react yes")
    game.do("end")
    assert ap(game) == 5


def test_there_is_no_knockback_in_rearward():
    game = fight(orc(), hero(stance="rearward"), quiet=False)
    game.do("attack Aria", *HIT)
    assert lost(game, "Aria") == 5


def guarded():
    game = fight(hero(hope=2), hero("Bram", "C4", owner="bob"), orc())
    game.do("protect Bram")
    assert (ap(game), stat(game, "Aria", "stance")) == (2, "defensive")
    assert "nothing more" in game.refused("move B3")
    game.do("end")
    game.do("end")
    return game


def test_a_protector_spends_hope_to_take_a_wards_loss():
    game = guarded()
    game.do("attack Bram", *HIT)
    assert game.waiting == [("Aria", "protect")]
    game.do("@alice react yes")
    assert (lost(game, "Aria"), lost(game, "Bram"), stat(game, "Aria", "hope")) == (5, 0, 1)


def test_the_blow_lands_when_the_protector_is_removed_while_asked():
    game = guarded()
    game.do("attack Bram", *HIT)
    game.do("gm remove Aria")
    assert lost(game, "Bram") == 5


def test_a_protector_can_only_defend_until_the_danger_is_gone():
    game = guarded()
    game.do("end")
    game.do("end")
    assert "in danger" in game.refused("move B3")
    game.do("attack Orc style:defensive", *MISS)
    game.do("end")
    game.do("move H3")
    game.do("end")
    assert "no longer protects" in game.do("end")
    game.do("move B3")


def test_full_defence_can_name_a_ward():
    game = fight(hero(hope=2), hero("Bram", "C4"), orc())
    assert "stands over Bram" in game.do("defend Bram")


def test_standing_ones_ground_spends_hope_and_makes_attackers_roll_low_feat():
    assert "two-handed" in duel(hope=1).refused("stand-ground")
    game = duel(weapon="great axe", hope=1)
    game.do("stand-ground")
    assert (ap(game), stat(game, "Aria", "hope")) == (2, 0)
    assert "while Orc is there" in game.refused("move B3")
    game.do("end")
    assert "failure" in game.do("attack Aria", EYE, 2, 1, 1)
    next_round(game)
    game.do("end")
    assert "Low-Feat" not in game.do("attack Aria", *MISS)


def test_a_hero_who_stands_their_ground_acts_on_once_the_foe_is_dealt_with():
    game = duel(weapon="great axe", hope=1)
    game.do("stand-ground")
    game.do("gm set Orc endurance 0")
    game.do("move B3")


def test_a_defensive_attacks_lost_die_spares_protection_and_waits_for_an_action():
    game = duel(armour=2)
    game.do("attack Orc style:defensive", *MISS)
    game.do("end")
    assert "2d6 (4, 3)" in game.do("attack Aria", 10, 5, 5, 10, 4, 3)
    game.do("end")
    assert "1d6" in game.do("maneuver Orc", 1, 1)


def test_passing_a_turn_does_not_shed_the_duty_to_defend():
    game = fight(orc(), hero(), quiet=False)
    game.do("attack Aria", *HIT)
    game.do("react yes")
    next_round(game)
    game.do("end")
    assert "must be defensive" in game.refused("attack Orc")


def test_a_companion_can_be_protected_out_of_turn_which_takes_the_protectors_round():
    game = fight(orc(at="J4"), hero(hope=2), hero("Bram", "C4", owner="bob"))
    game.do("@alice protect Bram")
    game.do("end")
    assert (ap(game), game.active) == (2, ["Bram"])
    assert [effect["kind"] for effect in game.facts["effects"]] == ["protecting"]
