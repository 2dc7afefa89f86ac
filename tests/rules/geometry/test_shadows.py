"""Sight over a whole field agrees with testing each line on its own."""

import random

import pytest
import shapely

from rules.geometry.board import Board
from rules.geometry.cells import Point
from rules.geometry.regions import BESIDE, explored_part, pack_tiles, tiles_in_sight
from rules.geometry.walls import Barrier, Wall


def strewn_walls(chance, side, count, kinds=("wall",)):
    """Some follow the cells' edges, some pass through centres, and the rest lie anyhow."""
    walls = []
    while len(walls) < count:
        grain = chance.choice((1, 1, 0.5, 0.013))
        x, y, dx, dy = (
            round(chance.uniform(*span) / grain) * grain for span in [(0, side)] * 2 + [(-3, 3)] * 2
        )
        if dx or dy:
            walls.append(Wall(Point(x, y), Point(x + dx, y + dy), chance.choice(kinds)))
    return tuple(walls)


@pytest.mark.parametrize("grid", ["square", "hex", "pointy-hex"])
@pytest.mark.parametrize("count", [3, 30, 300])
def test_the_tiles_in_sight_are_those_with_a_clear_line(grid, count):
    chance = random.Random(count)
    for kinds in [("wall",), ("wall", "limited"), ("limited",)] * 5:
        board = Board.blank(grid, 30, 30).changed(walls=strewn_walls(chance, 30, count, kinds))
        tiles, walls = board.tiles, board.opaque
        eye = tiles.centre(chance.choice(tiles.cells()), chance.choice((1, 2)))
        near = tiles.within(tiles.at(eye), 12)
        blocked = walls.blocks_each([(eye, tiles.centre(cell)) for cell in near])
        clear = {cell for cell, hidden in zip(near, blocked, strict=True) if not hidden}
        assert tiles_in_sight(tiles, walls, (eye,), 12) == clear


def test_among_dense_walls_few_lines_are_tested_one_by_one(monkeypatch):
    board = Board(columns=60, rows=60, walls=strewn_walls(random.Random(0), 60, 1700))
    tested, blocks_each = [], Barrier.blocks_each
    monkeypatch.setattr(
        Barrier,
        "blocks_each",
        lambda walls, lines: tested.extend(lines) or blocks_each(walls, lines),
    )
    assert tiles_in_sight(board.tiles, board.opaque, (Point(30.37, 30.21),), 24)
    assert len(tested) < 49 * 49 / 20


@pytest.mark.parametrize("grid", ["square", "hex", "pointy-hex"])
def test_players_know_the_walls_beside_the_tiles_that_they_have_explored(grid):
    chance = random.Random(0)
    long_wall = Wall(Point(-20, 3.3), Point(50, 21))
    board = Board.blank(grid, 30, 30).changed(walls=(*strewn_walls(chance, 30, 300), long_wall))
    for count in (1, 10, 200):
        explored = chance.sample(board.tiles.cells(), count)
        centres = shapely.MultiPoint(list(map(board.tiles.centre, explored)))
        beside = [w for w in board.walls if shapely.LineString(w[:2]).distance(centres) <= BESIDE]
        assert list(explored_part(board, pack_tiles(board.tiles, explored)).walls) == beside
