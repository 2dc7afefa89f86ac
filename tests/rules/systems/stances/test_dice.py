from fractions import Fraction
from itertools import product

import pytest

from rules.dice.modifiers import Modifiers
from rules.systems.stances.dice import Trial
from tests.rules.systems.stances.company import (
    EXTRAORDINARY,
    EYE,
    GANDALF,
    HIT,
    MISS,
    duel,
    fight,
    hero,
    lost,
    orc,
    stat,
)


def test_the_sheets_attack_costs_ten_endurance():
    game = duel(stance="forward")
    told = game.do("attack Orc", 4, 6, 2)
    assert "= 12 TN 10 (6 forward + 3 parry + 1 shield)" in told
    assert (lost(game), stat(game, "Aria", "ap")) == (10, 2)


@pytest.mark.parametrize(
    ("dice", "weary", "odds"),
    [
        (1, False, "1/6"),
        (2, False, "181/432"),
        (3, False, "1801/2592"),
        (1, True, "1/6"),
        (2, True, "5/16"),
        (3, True, "1237/2592"),
    ],
)
def test_the_sheets_odds_against_fourteen(dice, weary, odds):
    assert Trial(
        "", Modifiers().plus(dice), Modifiers().plus(14), weary=weary
    ).chance() == Fraction(odds)
    game = duel({"parry": 4}, weapon_skill=dice, endurance=19 if weary else 20)
    assert game.preview("attack Orc").chance() == float(Fraction(odds))


def successes(dice, target, feats=1, keep=max):
    """By enumeration: the chance of succeeding with each number of tengwars."""
    odds = dict.fromkeys(range(dice + 1), 0.0)
    for feat in map(keep, product([0, *range(1, 11), 99], repeat=feats)):
        for faces in product(range(1, 7), repeat=dice):
            odds[faces.count(6)] += (feat + sum(faces) >= target) / 12**feats / 6**dice
    return odds


def test_a_called_shots_chance_counts_only_successes_with_a_tengwar():
    odds = successes(2, 13)
    assert duel().preview("attack Orc shot:disarm").chance() == pytest.approx(odds[1] + odds[2])


def test_the_chance_follows_hi_feat_and_low_feat():
    game = duel(fixed_ap=7)
    game.do("challenge Orc")
    assert game.preview("attack Orc").chance() == pytest.approx(sum(successes(2, 13, 2).values()))
    game = duel(weapon="mattock", hope=1)
    game.do("stand-ground")
    game.do("end")
    low = sum(successes(2, 15, 2, min).values())
    assert game.preview("attack Aria").chance() == pytest.approx(low)


def test_a_blindsides_chance_covers_both_of_its_rolls():
    creep = successes(2, 13)
    extra = {0: 1 - sum(creep.values())} | {1 + t: odds for t, odds in creep.items()}
    expected = sum(odds * sum(successes(1 + n, 13).values()) for n, odds in extra.items())
    chance = duel(weapon_skill=1).preview("attack Orc style:blindside").chance()
    assert chance == pytest.approx(expected)


def test_no_more_than_two_tengwars_add_damage():
    game = duel(weapon_skill=3)
    assert "extraordinary" in game.do("attack Orc", *EXTRAORDINARY, 6)
    assert lost(game) == 15


def test_gandalf_always_hits_and_the_eye_counts_nothing():
    game = duel({"parry": 40}, weapon="axe")
    assert "piercing blow" in game.do("attack Orc", GANDALF, 1, 1, 8, 5, 5)
    assert "= 10 " in duel().do("attack Orc", EYE, 5, 5)


def test_for_an_adversary_the_two_faces_change_places():
    assert "= 10 " in fight(orc(), hero()).do("attack Aria", GANDALF, 5, 5)
    game = fight(orc(), hero(parry=40))
    game.do("attack Aria", EYE, 1, 6, GANDALF)
    assert lost(game, "Aria") == 5 + 4


def test_the_weary_count_low_faces_as_nothing():
    assert "= 12;" in duel(endurance=19).do("attack Orc", 8, 3, 4)
    assert "= 12;" in fight(orc(hate=0), hero(parry=9)).do("attack Aria", 8, 3, 4)


def test_hope_is_offered_only_when_it_would_turn_a_failure():
    game = duel(hope=2, fixed_ap=12)
    game.do("attack Orc", 5, 1, 1)
    assert not game.waiting
    game.do("attack Orc", 6, 1, 1)
    assert game.waiting == [("Aria", "hope")]
    game.do("@alice react yes")
    assert (lost(game), stat(game, "Aria", "hope")) == (5, 1)
    game.do("@alice orders reaction:never")
    game.do("attack Orc", 6, 1, 1)
    assert (game.waiting, lost(game)) == ([], 5)


def test_hope_adds_the_attribute_of_the_skill():
    game = duel(hope=1, heart=7)
    game.do("rally inspire", 5, 1, 1)
    assert "7 + 7 heart = 14" in game.do("react yes")


@pytest.mark.parametrize(("protection", "felled"), [((8, 4, 4), False), ((7, 4, 4), True)])
def test_an_edge_pierces_and_one_wound_fells_an_ordinary_adversary(protection, felled):
    game = duel()
    game.do("attack Orc", 10, 2, 2, *protection)
    assert game["Orc"].defeated == felled


def test_a_hero_and_a_great_adversary_fall_to_a_second_wound():
    game = fight(hero(), orc(qualities=["Great Size"]))
    for felled in (False, True):
        game.do("attack Orc", 10, 2, 2, *MISS)
        assert ("wounded" in game["Orc"].conditions, game["Orc"].defeated) == (True, felled)
        game.do("gm turn Aria")
    game = fight(orc(), hero(helm=4))
    assert "+ 4 helm = 14" in game.do("attack Aria", 10, 2, 2, 10)
    assert not game["Aria"].defeated
    game.do("gm turn Orc")
    game.do("attack Aria", 10, 2, 2, 10)
    assert game["Aria"].defeated


def test_hope_can_turn_a_wound():
    game = fight(orc(), hero(armour=1, hope=1))
    game.do("attack Aria", 10, 2, 2, 8, 3)
    game.do("react yes")
    assert "wounded" not in game["Aria"].conditions


def test_no_endurance_fells_and_ends_the_fight():
    assert "Victory: heroes" in duel({"endurance": 5}).do("attack Orc", *HIT)


def test_a_scenario_can_define_weapons_and_an_unknown_one_is_refused():
    game = fight(hero(weapon="Maul"), orc(), weapons=[{"name": "maul", "damage": 11}])
    game.do("attack Orc", *HIT)
    assert lost(game) == 11
    assert "no weapon" in game.refused("gm set Aria weapon flail")
