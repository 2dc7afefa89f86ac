import gc
import weakref

from rules.caching import Cache, weight
from rules.geometry.board import Board, Patch
from rules.geometry.cells import Point
from rules.geometry.regions import tiles_in_sight
from rules.geometry.sight import disc, vantage_points
from rules.geometry.walls import Barrier


def makes(cache, *wanted):
    """Which of the names, each with its bytes, had to be made."""
    made = []

    @cache.keep
    def value(name, size):
        made.append(name)
        return bytes(size)

    for name, size in wanted:
        value(name, size)
    return "".join(made)


def test_a_cache_drops_the_least_recently_used_to_stay_within_its_bytes():
    cache = Cache(100_000)
    small = [(name, 40_000) for name in "abacab"]
    assert makes(cache, *small, ("X", 200_000), ("X", 200_000), ("b", 40_000)) == "abcbXX"
    assert cache.used <= cache.capacity


def test_the_newest_few_can_be_kept_whatever_they_weigh():
    assert makes(Cache(100, least=2), *((name, 1000) for name in "ababca")) == "abca"


def test_a_board_weighs_at_least_the_cells_of_its_terrain():
    marsh = Board(columns=200, rows=200, patches=[Patch(cells="A1:GR200", kind="water")])
    assert weight(marsh) > 40_000 * 56 > 100 * weight(Board(columns=200, rows=200))


def test_what_is_remembered_about_walls_does_not_keep_them_alive():
    walls, eye = Barrier([(Point(2, 0), Point(2, 8))]), Point(1.5, 1.5)
    assert walls.blocks(eye, Point(2.5, 1.5))
    tiles_in_sight(Board().tiles, walls, (eye,), 3)
    vantage_points(walls, eye)
    disc(eye, 2, walls)
    held = weakref.ref(walls)
    del walls
    gc.collect()
    assert held() is None
