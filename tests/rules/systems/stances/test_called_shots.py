import pytest

from tests.rules.systems.stances.company import (
    EYE,
    GANDALF,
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


def call(game, shot, *faces):
    """A great success, which costs 5 AP."""
    before = ap(game)
    told = game.do(f"attack Orc shot:{shot}", *faces or GREAT)
    assert ap(game) == before - 5
    return told


@pytest.mark.parametrize("faces", [HIT, (GANDALF, 5, 5)])
def test_without_a_tengwar_it_misses_and_the_round_goes_on(faces):
    game = duel(hope=3)
    call(game, "disarm", *faces)
    assert (lost(game), game.waiting) == (0, [])
    game.do("move C4")


def test_the_eye_ends_the_round():
    game = duel()
    game.do("attack Orc shot:disarm", EYE, 6, 1)
    assert "nothing more" in game.refused("move C4")


@pytest.mark.parametrize(
    ("shot", "weapon"),
    [
        *(("break-armour", "sword"), ("break-shield", "spear"), ("disarm", "axe")),
        *(("maiming-strike", "mattock"), ("pierce", "sword"), ("shatter-strike", "spear")),
        *(("rain-of-arrows", "great bow"), ("hold-back", "bow"), ("pummel", "bow")),
        *(("savage-blow", "bow"), ("swift-strokes", "bow")),
    ],
)
def test_each_shot_has_its_weapons(shot, weapon):
    assert f"not the {weapon}" in duel({"at": "H3"}, weapon=weapon).refused(
        f"attack Orc shot:{shot}"
    )


def test_break_armour_takes_a_die_once():
    game = duel(weapon="axe")
    call(game, "break-armour")
    assert (stat(game, "Orc", "armour"), lost(game)) == (1, 10)
    next_round(game)
    assert "broken once" in game.refused("attack Orc shot:break-armour")


def test_break_shield_smashes_it():
    game = duel(weapon="mattock")
    call(game, "break-shield")
    assert stat(game, "Orc", "shield") == 0


def test_disarm_leaves_the_weapon_on_the_ground():
    game = duel()
    call(game, "disarm")
    game.do("end")
    assert "no weapon in hand" in game.refused("attack Aria")
    game.do("ready sword")
    game.do("attack Aria", *MISS)
    assert ap(game, "Orc") == 1


def test_hold_back_never_pierces():
    game = duel()
    assert "Protection" not in call(game, "hold-back", 10, 6, 1)
    assert lost(game) == 10


def test_a_maiming_strike_takes_a_die_from_that_weapon_for_good_and_once():
    game = duel()
    call(game, "maiming-strike")
    next_round(game)
    assert "maimed already" in game.refused("attack Orc shot:maiming-strike")
    game.do("end")
    assert "1d6" in game.do("attack Aria", 1, 1)


def test_a_pummel_adds_four_to_target_numbers_for_the_round_and_frees_an_escape():
    game = duel()
    call(game, "pummel")
    assert lost(game) == 10
    game.do("end")
    assert "TN 16 " in game.do("attack Aria", *MISS)
    game.do("end")
    assert "pummelled" not in game["Orc"].conditions
    assert "Athletics" not in game.do("escape")


def test_only_a_rider_can_pummel_a_troll():
    troll = {"qualities": ["great size"]}
    assert "too big" in duel(troll).refused("attack Orc shot:pummel")
    call(duel(troll, mounted=True), "pummel")


def test_a_savage_blow_counts_a_second_tengwar():
    game = duel()
    call(game, "savage-blow")
    assert lost(game) == 15


def test_swift_strokes_hit_both_foes_or_neither():
    pieces = hero(), orc(), orc("Wolf", "C4", parry=9)
    assert "also:" in fight(*pieces).refused("attack Orc shot:swift-strokes")
    for faces, loss in ((GREAT, 10), ((7, 6, 5), 0)):
        game = fight(*pieces)
        assert "TN 19 " in call(game, "swift-strokes also:Wolf", *faces)
        assert (lost(game), lost(game, "Wolf")) == (loss, loss)


@pytest.mark.parametrize("weapon", ["bow", "spear"])
def test_pierce_pierces_whatever_the_feat_die(weapon):
    game = duel(weapon=weapon)
    assert "TN 14" in call(game, "pierce", *GREAT, *MISS)
    assert game["Orc"].defeated


def test_a_rain_of_arrows_hits_two_and_only_from_rearward():
    foes = orc(at="H3"), orc("Wolf", "H5")
    game = archery(*foes)
    call(game, "rain-of-arrows also:Wolf")
    assert (lost(game), lost(game, "Wolf")) == (10, 10)
    game = archery(*foes)
    game.do("stance open")
    assert "needs the Rearward" in game.refused("attack Orc shot:rain-of-arrows also:Wolf")


def test_a_shatter_strike_floors_for_a_round_and_hampers_for_the_next():
    game = archery(orc(at="H3", weapon="bow"))
    call(game, "shatter-strike")
    game.do("end")
    assert "floored" in game.refused("attack Aria")
    for number in (17, 15):
        next_round(game)
        game.do("end")
        assert f"TN {number} " in game.do("attack Aria", *MISS)


def test_a_second_maiming_strike_takes_the_other_attack():
    game = duel({"off_hand": "dagger"})
    call(game, "maiming-strike")
    next_round(game)
    assert "a die less with the dagger" in call(game, "maiming-strike")


def test_a_hammer_maims():
    maul = {"name": "maul", "group": "hammer"}
    assert "maimed" in call(fight(hero(weapon="maul"), orc(), weapons=[maul]), "maiming-strike")


def test_an_archers_called_shot_also_needs_a_tengwar_and_ends_on_the_eye():
    game = archery()
    call(game, "pierce", *HIT)
    assert lost(game) == 0
    game = archery()
    game.do("attack Orc shot:pierce", EYE, 1, 1)
    assert "nothing more" in game.refused("move C4")
