import math
from itertools import product
from random import Random

import pytest
import shapely

from rules.geometry.cells import Point
from rules.geometry.open_ground import OpenGround
from rules.geometry.sight import disc

EXTENT = Point(10, 10)
START, GOAL = Point(1, 5), Point(9, 5)
BAND = shapely.box(4, -1, 7, 11)


def least(ground, goal=GOAL):
    return ground.prices(ground.route(START, [goal], math.inf))[-1]


def test_an_open_way_is_straight_and_leads_to_the_nearest_goal():
    assert OpenGround(EXTENT).route(START, [GOAL, Point(1, 9)], 99) == [START, Point(1, 9)]


def test_a_path_is_pulled_taut_around_corners():
    ground = OpenGround(EXTENT, blocked=(shapely.box(4, 1, 6, 11),))
    assert least(ground) == pytest.approx(5 + 2 + 5, abs=0.1)


def test_there_is_no_route_off_the_board_or_past_the_limit():
    assert OpenGround(EXTENT, blocked=(BAND,)).route(START, [GOAL], math.inf) is None
    assert OpenGround(EXTENT, slow=(BAND,)).route(START, [GOAL], 10.9) is None


@pytest.mark.parametrize(
    ("layers", "price"),
    [(["slow"], 11), (["watched"], 10), (["slow", "watched"], 11), (["shunned"], 8)],
)
def test_length_is_doubled_once_at_most_and_the_allowance_spares_only_threat(layers, price):
    ground = OpenGround(EXTENT, allowance=1, **dict.fromkeys(layers, (BAND,)))
    assert least(ground) == pytest.approx(price)


def test_slow_ground_is_skirted_when_that_is_cheaper():
    ground = OpenGround(EXTENT, slow=(shapely.box(2, 4.25, 8, 5.75),))
    assert least(ground) == pytest.approx(1.25 + 6 + 1.25, abs=0.05)


def test_a_budget_reaches_the_goals_that_cost_no_more():
    goals = [Point(x, 5) for x in range(2, 10)]
    assert OpenGround(EXTENT, slow=(BAND,)).within(START, goals, 7) == set(goals[:5])


@pytest.mark.parametrize("seed", range(6))
def test_no_bent_path_through_threat_and_rubble_is_much_cheaper(seed):
    random = Random(seed)
    foes = [Point(random.uniform(3, 7), random.uniform(3, 7)) for _ in range(2)]
    x, y = random.randrange(2, 6), random.randrange(2, 6)
    bodies = tuple(disc(foe, 1) for foe in foes)
    threats = tuple(disc(foe, 2) for foe in foes)
    ground = OpenGround(EXTENT, bodies, (shapely.box(x, y, x + 2, y + 3),), threats, allowance=1)
    bends = product(range(2, 9), range(11))
    paths = [[START, Point(*bend), GOAL] for bend in bends]
    paths += [[START, Point(3, a), Point(7, b), GOAL] for a, b in product(range(11), repeat=2)]
    clear = (path for path in paths if not any(shapely.LineString(path).intersects(bodies)))
    assert least(ground) <= min(ground.prices(path)[-1] for path in clear) * 1.02
