"""The GM's damage and healing. An army is 36 soldiers of 6 hit points, on 9 squares."""

import pytest

from tests.rules.systems.skirmish.armies import FAIL, battle, blue, cells, end_round, red, soldiers


def strength(game):
    return soldiers(game, "Blue"), game["Blue"].stats["carried"]


def test_damage_is_hit_points_and_healing_undoes_it():
    game, seen = battle(blue(dr=5), red()), []
    for line in ("damage Blue 22", "heal Blue 3", "heal Blue 3", "heal Blue 99"):
        game.do(f"gm {line}")
        seen.append(strength(game))
    assert seen == [(33, 4), (33, 1), (34, 4), (36, 0)]


@pytest.mark.parametrize("facing", "nesw")
@pytest.mark.parametrize("formation", ["closed", "open", "hedgehog"])
def test_lost_squares_grow_back_where_they_were(facing, formation):
    game = battle(blue(facing=facing, formation=formation), red(at="A1"))
    before = cells(game)
    game.do("gm damage Blue 192")
    assert len(cells(game)) <= 2
    game.do("gm heal Blue 192")
    assert cells(game) == before


def test_an_army_regrows_round_another_and_never_forward():
    game = battle(blue(), red())
    game.do("gm damage Blue 144")
    game.do("gm place Red H11")
    game.do("gm heal Blue 144")
    assert len(cells(game)) == 9
    assert cells(game).isdisjoint(cells(game, "Red"))
    assert min(int(name[1:]) for name in cells(game)) == 10


def test_with_no_room_it_stays_smaller_or_stays_destroyed():
    game = battle(blue(at="A1", soldiers=8), red(at="C1", soldiers=4), map={"size": "3x1"})
    for line in ("damage Blue 24", "set Red soldiers 4", "place Red B1", "heal Blue 24"):
        game.do(f"gm {line}")
    assert (soldiers(game, "Blue"), cells(game)) == (8, {"A1"})
    game.do("gm damage Blue 48")
    assert "no room" in game.do("gm heal Blue 48")
    assert game["Blue"].defeated


def test_losses_bring_a_rout_check_unless_healed_or_from_before_the_battle():
    hurt, healed, early = (
        battle(blue(), red()),
        battle(blue(), red()),
        battle(blue(), red(), begin=False),
    )
    for game in (hurt, healed, early):
        game.do("gm damage Blue 108")
    healed.do("gm heal Blue 6")
    early.do("encounter begin")
    assert "is routing" in end_round(hurt, FAIL)
    assert "Rout phase" not in end_round(healed) + end_round(early)
