import pytest

from tests.rules.systems.stances.company import (
    GREAT,
    HIT,
    MISS,
    ap,
    archery,
    lost,
    next_round,
    orc,
)

BAND = [orc(name, f"H{row}") for row, name in enumerate(("Orc", "Wolf", "Imp", "Ogre"), 2)]


@pytest.mark.parametrize(("faces", "count"), [(MISS, 0), (HIT, 2), (GREAT, 3)])
def test_harrying_costs_six_and_catches_two_foes_and_one_a_tengwar(faces, count):
    game = archery(*BAND)
    assert "TN 15 " in game.do("harry Orc,Wolf,Imp,Ogre", *faces)
    harried = ["harried" in game[foe["name"]].conditions for foe in BAND]
    assert (ap(game), harried) == (0, [True] * count + [False] * (4 - count))


def test_the_harried_lose_their_shields_and_the_archer_is_open_to_nearer_foes():
    game = archery(orc(at="G3"), fixed_ap=10)
    game.do("harry Orc", *HIT)
    assert "TN 15 " in game.do("attack Orc", *MISS)
    game.do("end")
    game.do("move D3")
    assert "TN 13 " in game.do("attack Aria", *MISS)
    game.do("end")
    assert game.facts["effects"] == []


def test_harrying_needs_twenty_feet():
    game = archery(orc(at="F3"))
    game.do("stance rearward", waived=True)
    assert "too near" in game.refused("harry Orc")


def test_a_prepared_shot_needs_no_tengwar_and_hurts_as_if_it_had_one():
    game = archery()
    game.do("prepare Orc")
    assert ap(game) == 0
    next_round(game)
    game.do("attack Orc shot:shatter-strike", *HIT)
    assert (ap(game), lost(game), "floored" in game["Orc"].conditions) == (1, 10, True)


def test_a_prepared_shot_keeps_for_one_round_only():
    game = archery()
    game.do("prepare Orc")
    next_round(game)
    next_round(game)
    game.do("attack Orc shot:shatter-strike", *HIT)
    assert lost(game) == 0


def test_a_mark_that_is_hit_next_round_is_hindered_for_a_round_more_each_tengwar():
    game = archery(fixed_ap=8)
    assert "TN 12" in game.do("seek Orc", *HIT)
    assert ap(game) == 3
    assert "nothing more" in game.refused("move B3")
    next_round(game)
    assert "TN 16 " in game.do("attack Orc", *GREAT)
    for number in (12, 12, 16):
        assert f"TN {number} " in game.do("attack Orc", *MISS)
        next_round(game)


def test_seeking_a_mark_exposes_the_archer_for_two_rounds():
    game = archery()
    game.do("seek Orc battle", *MISS)
    game.do("end")
    game.do("move D3")
    for number in (13, 13, 15):
        assert f"TN {number} " in game.do("attack Aria", *MISS)
        game.do("end")
        game.do("end")


@pytest.mark.parametrize("words", ["", "shot:pierce"])
@pytest.mark.parametrize(("stance", "base"), [("rearward", 12), ("defensive", 14), ("open", 14)])
def test_a_shot_from_a_close_stance_is_two_harder_than_from_rearward(stance, base, words):
    parry_and_shield = 4
    told = archery(stance=stance).do(f"attack Orc {words}", *MISS)
    assert f"TN {base + parry_and_shield} " in told
