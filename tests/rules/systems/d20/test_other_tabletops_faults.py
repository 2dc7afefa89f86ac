"""Mistakes that virtual tabletops are known to have shipped."""

import pytest

from tests.rules.systems.d20.fights import cost, fight, foe, hero, patch, zone


@pytest.mark.parametrize(("size", "ring"), [("medium", 3), ("large", 4), ("huge", 5)])
def test_size_gives_no_reach(size, ring):
    game = fight(foe("Ogre", "E5", size=size), hero("Aria", "C5"))
    assert len(zone(game, "foes threaten").cells) == ring * ring
    assert "out of Ogre's 5 ft reach" in game.refused("attack Aria")


def test_a_big_piece_does_not_pay_for_its_own_space():
    assert cost(fight(foe("Ogre", "C3", size="large")), "D3") == 5
    in_rubble = fight(foe("Ogre", "C3", size="large"), terrain=[patch("C3:D4", "difficult")])
    assert cost(in_rubble, "D3") == 5


@pytest.mark.parametrize("way", ["n", "e", "s", "w"])
def test_a_big_piece_pays_the_same_whichever_way_it_crosses_rubble(way):
    ring = patch("D4:G4,D7:G7,D5:D6,G5:G6", "difficult")
    assert cost(fight(foe("Ogre", "E5", size="large"), terrain=[ring]), f"15{way}") == 20


def test_a_big_piece_pays_the_same_there_and_back():
    game = fight(foe("Ogre", "A3", size="large"), terrain=[patch("C1:C12", "difficult")])
    assert "20 ft" in game.do("move D3")
    assert "20 ft" in game.do("move A3")


def test_alternating_diagonals_save_the_cheap_one_for_where_it_helps():
    # B2 is 5 ft away by a diagonal, but then the diagonal into the rubble is a dear one, doubled:
    # 25 ft. Two straight steps to B2 keep the cheap diagonal for the rubble: 5 + 5 + 10.
    rubble = patch("C1:C3,A3:B3", "difficult")
    game = fight(hero("Aria", "A1"), terrain=[rubble], options={"diagonal": "alternating"})
    assert cost(game, "C3") == 20


@pytest.mark.parametrize("gone", ["Aria", "Orc"])
def test_removing_an_earlier_piece_skips_no_turn(gone):
    game = fight(hero("Aria", "A1"), foe("Orc", "C1"), hero("Borin", "E1"), foe("Imp", "G1"))
    game.do("end")
    game.do("end")
    game.do(f"gm remove {gone}")
    assert game.active == ["Borin"]
    game.do("end")
    assert (game.active, game.state.round) == (["Imp"], 1)


def test_a_one_round_effect_lasts_one_round_when_its_owner_is_alone():
    game = fight(hero("Aria", "A1"))
    game.do("gm condition Aria blessed rounds:1")
    assert "Aria is no longer blessed." in game.do("end")
    assert (game.state.round, game["Aria"].conditions) == (2, ())
