import pytest

from tests.rules.systems.stances.company import (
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

EXAMPLE = {"valour": 2, "athletics": 3, "battle": 3}
FAR = {"at": "N10"}


@pytest.mark.parametrize(("body", "load", "points"), [(5, 19, 6), (2, 26, 4)])
def test_the_sheets_heroes_have_their_action_points(body, load, points):
    assert ap(duel(**EXAMPLE, body=body, encumbrance=load)) == points


@pytest.mark.parametrize(
    ("bodies", "penalties"),
    [
        ((1, 4), (3, 5, 7, 10, 12)),
        ((5, 7), (1, 3, 4, 5, 6)),
        ((8, 10), (0, 2, 2, 3, 4)),
        ((11, 12), (0, 1, 2, 2, 3)),
    ],
)
def test_encumbrance_costs_what_the_chart_says(bodies, penalties):
    columns = [(0, 4), (5, 11), (12, 18), (19, 25), (26, 32), (33, 41)]
    for loads, penalty in zip(columns, (0, *penalties), strict=True):
        for body, load in zip(bodies, loads, strict=True):
            assert ap(duel(valour=8, body=body, encumbrance=load)) == 20 - penalty


def test_a_running_fight_counts_baggage():
    pieces = hero(baggage=8), orc()
    assert ap(fight(*pieces)) == 6
    assert ap(fight(*pieces, options={"running_fight": True})) == 5


def test_only_the_gm_can_give_fewer_than_four():
    assert ap(duel(fixed_ap=2)) == 2


def test_a_diagonal_and_an_attack_use_up_six_points_which_renew():
    game = duel({"at": "E4"}, **EXAMPLE)
    game.do("@alice move D4")
    game.do("@alice attack Orc", *MISS)
    assert ap(game) == 0
    assert "costs 1 AP, and Aria has 0" in game.refused("move D5")
    next_round(game)
    assert ap(game) == 6


@pytest.mark.parametrize(
    ("culture", "last", "beyond"),
    [("dwarf", "F3", "G3"), ("hobbit", "F3", "G3"), ("man", "G3", "H3"), ("elf", "H3", "I3")],
)
def test_each_folk_has_its_limit_of_movement_for_a_round(culture, last, beyond):
    game = duel(FAR, culture=culture)
    assert f"{last} is within reach" in game.refused(f"move {beyond}")
    game.do(f"move {last}")
    assert "of movement left" in game.refused(f"move {beyond}")


def test_a_hobbit_cannot_go_two_diagonals():
    assert "costs 4 AP" in duel(FAR, culture="hobbit").refused("move E5")


def test_each_two_feet_climbed_cost_two_points_and_a_ledge_takes_a_test():
    terrain = [{"elevation": 2, "cells": "D1:D10"}, {"elevation": 10, "cells": "E1:E10"}]
    game = fight(hero(), orc(**FAR), map={"size": "14x10", "terrain": terrain})
    game.do("move D3")
    assert ap(game) == 3
    next_round(game)
    assert "pace:climb" in game.refused("move E3")
    assert "TN 14" in game.do("move E3 pace:climb", *MISS)
    assert (game["Aria"].at, ap(game)) == ("D3", 2)
    next_round(game)
    game.do("move E3 pace:climb", *HIT)
    assert game["Aria"].at == "E3"


def test_a_move_goes_through_allies_and_around_foes_and_walls():
    game = fight(hero(), hero("Bram", "C4"), orc(), map={"walls": ["C1-C5"]})
    assert game.preview("move C5").cost == 2
    assert game.preview("move E3").cost == 4
    assert "costs 5 AP" in game.refused("move B3")
    assert "Bram is in the way at C4" in game.refused("move C4")


def test_a_move_by_stealth_is_one_square_for_four_points_of_wisdom_and_stealth():
    game = duel(FAR, wisdom=4, stealth=3)
    assert "one square" in game.refused("move E3 pace:stealth")
    game.do("move D4 pace:stealth")
    assert ap(game) == 8 + 2 + 3 - 4 - 4
    assert "nothing more" in game.refused("move D5")
    next_round(game)
    assert ap(game) == 9


def test_in_a_melee_only_the_rearward_move_by_stealth():
    assert "Rearward needs" in duel().refused("move B3 pace:stealth")


def test_an_open_attack_ends_stealth():
    game = duel(stealthy=True, wisdom=4)
    assert ap(game) == 8
    game.do("attack Orc", *MISS)
    assert ap(game) == 6 - 4
    next_round(game)
    assert ap(game) == 6


def test_the_points_of_stealth_do_not_pay_for_open_attacks():
    game = duel(stealthy=True, wisdom=6)
    assert ap(game) == 12
    game.do("move C4")
    game.do("move C3")
    game.do("move D4")
    # Of the 6 AP that Valour and Battle give, moving has spent 4.
    assert "ends stealth" in game.refused("attack Orc")


@pytest.mark.parametrize(("points", "price"), [(1, 1), (2, 3), (3, 6)])
def test_strain_buys_points_with_endurance(points, price):
    game = duel()
    game.do(f"strain {points}")
    assert (ap(game), lost(game, "Aria"), stat(game, "Aria", "fatigue")) == (6 + points, price, 19)


def test_strain_adds_up_over_a_round():
    game = duel()
    for _ in range(3):
        game.do("strain 1")
    assert lost(game, "Aria") == 6
    assert "at most" in game.refused("strain 1")


def test_a_split_action_resolves_as_the_next_turn_starts():
    game = duel()
    game.do("attack Orc", *MISS)
    assert "split:true" in game.refused("attack Orc")
    game.do("attack Orc split:true")
    assert "cannot strain" in game.refused("strain 1")
    game.do("end")
    game.do("end", *HIT)
    assert (ap(game), lost(game)) == (4, 5)
    assert "cannot strain" in game.refused("strain 1")


@pytest.mark.parametrize(("points", "carried"), [(4, 2), (5, 2), (7, 3), (10, 3)])
def test_a_split_carries_half_ones_points_and_three_at_most(points, carried):
    game = duel(fixed_ap=points)
    game.do("gm set Aria ap 4")
    game.do("attack Orc shot:disarm split:true")
    game.do("end")
    game.do("end", *MISS)
    assert ap(game) == points - (5 - carried)


def test_a_hero_who_has_strained_cannot_split():
    game = duel()
    game.do("strain 1")
    game.do("attack Orc", *MISS)
    assert "has strained" in game.refused("attack Orc split:true")


def test_a_split_action_lapses_for_free_when_its_target_has_gone():
    game = duel()
    game.do("attack Orc", *MISS)
    game.do("attack Orc split:true")
    game.do("end")
    game.do("move H3")
    assert "comes to nothing" in game.do("end")
    assert ap(game) == 6


def test_an_adversary_has_four_points_of_movement_and_one_attack():
    game = fight(orc(at="I3"), hero())
    game.do("move E3")
    game.do("attack Aria", *MISS)
    assert "one attack" in game.refused("attack Aria")
    assert "0 of 4" in game.refused("move D3")
    assert "for heroes" in game.refused("attack Aria shot:disarm")


@pytest.mark.parametrize(("to", "left"), [("C4", 5), ("D4", 4)])
def test_a_square_costs_one_and_a_diagonal_two(to, left):
    game = duel(FAR)
    game.do(f"move {to}")
    assert (game["Aria"].at, ap(game)) == (to, left)
