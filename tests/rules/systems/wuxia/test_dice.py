from collections import Counter
from itertools import product

import icepool
import pytest

from rules.systems.wuxia.sets import best_set, odds
from tests.rules.systems.wuxia.arena import ally, arena, foe, hard, hero, lane

D10 = icepool.Die(range(10))


def reading(dice, river=()):
    """The best set as an icepool die, worked out apart from the rules' own code."""

    def read(faces):
        return max(10 * count + face for face, count in Counter([*faces, *river]).items())

    return D10.pool(dice).expand().map(read, star=False)


@pytest.mark.parametrize(
    ("faces", "value"),
    [((3, 3, 6, 8, 0), 23), ((0,), 10), ((9, 0, 0), 20), ((1, 1, 1, 9, 9), 31), ((2, 7), 17)],
)
def test_a_set_is_worth_ten_a_die_plus_its_face(faces, value):
    assert best_set(faces) == value


@pytest.mark.parametrize(
    ("dice", "chance"), [(2, 1 / 10), (3, 7 / 25), (4, 62 / 125), (5, 436 / 625)]
)
def test_the_odds_of_twenty_or_more(dice, chance):
    assert sum(p for value, p in odds(dice).items() if value >= 20) == pytest.approx(chance)


@pytest.mark.parametrize(("dice", "river"), list(product((1, 3, 5), ((), (8,), (0, 0), (2, 9)))))
def test_the_odds_of_every_reading_agree_with_icepool(dice, river):
    die = reading(dice, river)
    assert odds(dice, river) == pytest.approx({v: float(die.probability(v)) for v in die})


def test_a_preview_gives_the_chance_of_a_stretch_full_and_free():
    game = lane(hero(athletics=4, river=[8]), foe(), terrain=[hard("C3", 23)])
    for line, die, least in [
        ("stretch C4", reading(4, [8]), 23),
        ("stretch C4 as:free", reading(4, [8]), 33),
        ("stretch C7 as:full river:none", reading(4), 30),
        ("move C3 river:none", reading(4), 33),
    ]:
        assert game.preview(line).chance() == pytest.approx(float(die.probability(">=", least)))


def test_a_preview_counts_each_foe_in_the_way():
    game = lane(hero(athletics=3), foe("C2", melee=2), foe("C3", "Other", fight=3))
    forecast = game.preview("stretch C4 as:full")
    through = icepool.map(lambda a, b, c: a >= max(15, b, c), reading(3), reading(2), reading(3))
    assert forecast.chance() == pytest.approx(float(through.probability(True)))
    assert (forecast.cost, forecast.provokes) == (15, ["Foe", "Other"])


def test_a_preview_gives_the_chance_to_hit():
    game = arena(hero(melee=4, strike=5), foe("C2", dodge=3, river=[6]))
    hit = reading(4) + 5 >= reading(3, [6])
    assert game.preview("attack Foe").chance() == pytest.approx(float(hit.probability(True)))


def test_a_preview_gives_the_chance_that_a_constraint_holds_at_all():
    chance = arena(hero(tactics=2), foe()).preview("constrain C2:C5").chance()
    assert chance == pytest.approx(float(reading(2).probability(">", 15)))


def test_only_the_best_bonus_and_the_worst_penalty_count():
    game = arena(hero(strike=5), foe("C2"))
    for condition in ("blessed, +10 melee", "dazed, -5 rolls", "sore, -3 attack"):
        game.do(f'gm condition Hero "{condition}"')
    assert "14 + 10 blessed − 5 dazed = 19" in game.do("attack Foe", 4, 1)


def test_a_free_action_loses_ten_on_top_of_the_worst_penalty():
    game = arena(hero(athletics=3), foe())
    game.do('gm condition Hero "lame, -5 athletics"')
    game.do("stretch C9 as:free river:none", 5, 5, 5)
    assert game["Hero"].at == "C5"


def test_initiative_is_a_speed_roll_each_round_without_the_river():
    game = arena(hero(initiative=None, speed=2, river=[9]), foe(initiative=None), dice=(3, 3, 9))
    assert (game.active, game.waiting) == (["Hero"], [])
    game.do("end")
    game.do("end", 1, 2, 3)
    assert (game.view().round, game.active) == (2, ["Foe"])


def test_fixed_initiatives_roll_nothing_and_tie_in_file_order():
    game = arena(foe(initiative=30), hero())
    assert game.active == ["Foe"]
    game.do("end")
    game.do("end")
    assert (game.active, game.counter) == (["Foe"], 0)


def test_a_latecomer_and_a_changed_initiative_take_their_places():
    game = arena(hero(), foe(), ally("E1"))
    game.do("gm add Late F6 speed:2", 5, 5)
    game.do("gm set Ally initiative 22")
    assert game.state.order == ["Hero", "Late", "Ally", "Foe"]
