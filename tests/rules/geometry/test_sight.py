import math
from random import Random

import pytest
import shapely

from rules.geometry.cells import Cell, Point
from rules.geometry.grids import Squares
from rules.geometry.sight import disc, rings, screened, stretches_in, tiles_along, vantage_points
from rules.geometry.walls import barrier


def walls(*stretches):
    return barrier(tuple((Point(*a), Point(*b)) for a, b in stretches))


def hidden_share(screen, eye, target):
    return screened(screen, *(vantage_points(screen, Point(*p)) for p in (eye, target)))


def test_a_line_that_runs_along_a_wall_is_clear():
    assert hidden_share(walls(((0, 1), (9, 1))), (0.5, 0.5), (8.5, 0.5)) == 0


def test_a_wall_hides_some_or_all_of_a_target():
    screen = walls(((4, 0), (4, 5)))
    assert hidden_share(screen, (0.5, 2.5), (6.5, 2.5)) == 1
    assert 0 < hidden_share(screen, (0.5, 5), (4.5, 5)) < 1


def test_nobody_leans_through_a_wall():
    assert len(vantage_points(walls(((0.7, 0), (0.7, 1))), Point(0.5, 0.5))) == 3


def test_whoever_is_wholly_hidden_cannot_see_back():
    random = Random(1)
    for _ in range(200):
        a, b, *ends = (Point(random.uniform(0, 8), random.uniform(0, 8)) for _ in range(6))
        screen = walls(ends[:2], ends[2:])
        assert (hidden_share(screen, a, b) == 1) == (hidden_share(screen, b, a) == 1)


def test_a_disc_loses_what_a_wall_hides():
    lit = disc(Point(0, 0), 2, walls(((1, -9), (1, 9))))
    segment = 4 * math.pi / 3 - math.sqrt(3)
    assert lit.area == pytest.approx(4 * math.pi - segment, rel=0.01)
    assert len(rings(lit)) == 1


def test_a_disc_holds_just_the_points_with_a_clear_line_to_its_centre():
    random, centre = Random(2), Point(0, 0)
    for _ in range(20):
        points = [Point(random.uniform(-3, 3), random.uniform(-3, 3)) for _ in range(30)]
        screen = walls(points[:2], points[2:4], points[4:6])
        lit = disc(centre, 4.5, screen)
        for point in points[6:]:
            assert shapely.intersects_xy(lit, *point) != screen.blocks(centre, point)


def test_stretches_are_measured_from_the_lines_start():
    boxes = shapely.union(shapely.box(1, -1, 2, 1), shapely.box(4, -1, 9, 1))
    assert stretches_in(boxes, Point(6, 0), Point(0, 0)) == [(0, 2), (4, 5)]


def test_a_line_is_shared_among_the_tiles_that_it_crosses():
    crossed = tiles_along(Squares(5, 5), Point(0.5, 0.5), Point(2.5, 0.5))
    assert crossed == {Cell(0, 0): 0.5, Cell(1, 0): 1, Cell(2, 0): 0.5}
