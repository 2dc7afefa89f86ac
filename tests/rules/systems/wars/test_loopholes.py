"""Ways round a cost or a penalty that the rules close."""

import pytest

from tests.rules.systems.wars.armies import blue, hp, neutral, red, war

OFFICERS = {"officers": True}
CORNER = red("North", "D3", "wall"), red("South", "C4", "wall")


def test_a_second_move_of_one_square_provokes():
    game = war(red("A", "C3"), blue("B", "D3"))
    game.do("move C2")
    assert game.preview("move B2").provokes == ["B"]
    game.do("move B2", 15, 1)
    assert hp(game, "A") == 10 - (15 + 1 - 10)


def test_one_square_after_an_attack_is_still_safe():
    game = war(red("A", "C3"), blue("B", "D3"))
    game.do("attack B", 1, 1)
    assert game.preview("move B3").provokes == []
    game.do("move B3")
    assert game.state.pieces["B"].opportunities_taken == 0


@pytest.mark.parametrize("aim", ["D4", "Road"])
def test_a_blast_aimed_beside_a_foe_still_draws_its_counter(aim):
    game = war(red("Mage", "C3", "combat-mage"), blue("B", "D3"), neutral("Road", "E3", "road"))
    game.do(f"attack {aim}", 1, 20)
    assert "B counters Mage" in game.told()
    assert "Mage" not in game.state.pieces


def test_a_blast_draws_one_counter_and_none_from_a_hidden_foe():
    mage, hidden = red("Mage", "C3", "combat-mage"), blue("S", "D3", "stealth", hidden=True)
    game = war(mage, blue("A", "D3"), blue("B", "C4"))
    game.do("attack D4", 1, 15)
    assert hp(game, "Mage") == 10 - (15 + 1 - 5 - 6)
    game = war(mage, hidden)
    game.do("@alice attack D4", 1)
    assert hp(game, "Mage") == 10


def test_damage_to_neutral_pieces_and_to_friends_charges_no_officer():
    pieces = red("Mage", "C3", "combat-mage"), red("Ash", "E4", "city"), neutral("N", "E3", "city")
    game = war(*pieces, blue("B", "F3", "artillery"), options=OFFICERS)
    game.do("attack N", 10, 1)
    dealt = 10 + 1 - 8
    assert (hp(game, "B"), game.state.charge) == (10 - dealt, {"red": dealt, "blue": dealt})


def test_a_unit_with_no_attack_cannot_trade_it_for_defense():
    game = war(red("Truck", "C3", "troop-transport", feat="combat-expertise"))
    assert "has no attack" in game.refused("trade")


def test_nobody_boards_lands_or_is_created_between_two_walls():
    truck = red("Truck", "D4", "troop-transport")
    assert "slips between" in war(red("A", "C3"), truck, *CORNER).refused("load Truck")
    game = war(red("A", "E4"), truck, *CORNER)
    game.do("load Truck")
    assert "slips between" in game.refused("unload C3")
    game = war(red("HQ", "D4", "headquarters"), *CORNER)
    assert "slips between" in game.refused("create infantry C3")
    game.do("create flying-attacker C3")
