import pytest

from tests.rules.systems.wuxia.arena import ally, arena, foe, hero


@pytest.mark.parametrize(
    ("faces", "sheet", "health"),
    [
        ((1, 4, 5), {}, 10),
        ((1, 5, 5), {}, 9),
        ((4, 4, 5), {}, 9),
        ((5, 5, 5), {}, 8),
        ((1, 0, 6), {"strike": 5}, 9),
        ((5, 5, 5), {"strike": 10, "weapon_damage": 2}, 5),
    ],
)
def test_a_hit_costs_one_and_one_for_each_ten_of_margin_plus_the_weapon(faces, sheet, health):
    game = arena(hero(melee=2, **sheet), foe("C2"))
    game.do("@alice attack Foe river:none", *faces)
    assert game["Foe"].stats["health"] == health
    assert "full action is spent" in game.refused("attack Foe")


def test_at_no_health_a_piece_is_out_and_the_fight_is_won():
    game = arena(hero(weapon_damage=5), foe("C2", health=2))
    assert "Victory: heroes" in game.do("attack Foe", 9, 1)
    assert (game["Foe"].defeated, game["Foe"].stats["health"]) == (True, 0)


def test_the_target_uses_its_best_defense_even_under_orders_never_to_react():
    game = arena(hero(), foe("C2", dodge=2, fight=3))
    game.do("orders never Foe")
    assert "Foe blocks" in game.do("attack Foe", 1, 2, 3, 4)


def test_a_target_that_asks_can_choose_to_block():
    game = arena(hero(), foe("C2", dodge=3, fight=2))
    game.do("orders ask Foe defend")
    game.do("attack Foe", 1)
    assert game.waiting == [("Foe", "defend")]
    assert "fight (2 3)" in game.do("react block", 2, 3)


def test_only_ranged_reaches_past_a_neighbour_and_only_the_trained_default_to_it():
    game = arena(hero(), foe("C5"))
    assert "with:ranged" in game.refused("attack Foe")
    assert "with ranged" in game.do("attack Foe ranged", 1, 2)
    assert "with ranged" in arena(hero(ranged=2), foe("C5")).do("attack Foe", 1, 2, 3)


def test_walls_allies_and_oneself_are_refused():
    game = arena(hero(), foe("C5"), ally("C2"), walls=["A3-I3"])
    assert "wall" in game.refused("attack Foe ranged")
    assert "ally" in game.refused("attack Ally")
    assert "itself" in game.refused("attack Hero")


@pytest.mark.parametrize("ruling", ["gm remove Hero", "gm set Hero health 0", "gm turn Foe"])
def test_the_defender_is_no_longer_asked_once_the_attack_is_void(ruling):
    game = arena(hero(), foe("C2", dodge=2))
    game.do("attack Foe", 9, 0, 0)
    assert game.waiting == [("Foe", "river")]
    game.do(ruling)
    assert (game.waiting, game["Foe"].stats["health"]) == ([], 10)
