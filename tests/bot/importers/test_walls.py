"""Imported walls and doors, proved by walking them."""

import math
import random

import pytest

from rules.geometry.cells import Cell, read_cell
from rules.geometry.walls import DOOR_KINDS
from tests.bot.importers.samples import flood, imported, shared_map, universal, with_doors


def doors_of(board):
    return [wall for wall in board.walls if wall.kind in DOOR_KINDS]


def across(middle, degrees, width):
    """A wall right across the board, with a door in it."""
    dx, dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    a, b, c, d = (
        (middle[0] + dx * t, middle[1] + dy * t) for t in (-30, -width / 2, width / 2, 30)
    )
    return universal([[a, b], [c, d]], [[b, c]], size=(8, 8))


def check_parts_and_joins(board, *, diagonals):
    everywhere = set(board.tiles.cells())
    one_side = flood(board, Cell(0, 0))
    other_side = everywhere - one_side
    assert other_side
    assert flood(board, min(other_side)) == other_side
    assert flood(with_doors(board, *doors_of(board)), Cell(0, 0), diagonals=diagonals) == everywhere


@pytest.mark.parametrize(
    ("middle", "degrees", "width"),
    [
        pytest.param((4, 3.5), 90, 0.4, id="narrow"),
        pytest.param((4, 3.8), 90, 0.3, id="off centre"),
        pytest.param((4, 4), 90, 0.6, id="astride a grid line"),
        pytest.param((4.5, 3.5), 90, 1, id="in a wall through centres"),
        pytest.param((4.5, 4), 90, 0.5, id="between two centres"),
        pytest.param((4, 4), 135, 0.5, id="diagonal"),
        pytest.param((4.5, 4), 135, 0.3, id="diagonal between centres"),
    ],
)
def test_a_door_joins_its_sides_when_open_and_parts_them_when_closed(middle, degrees, width):
    check_parts_and_joins(imported(across(middle, degrees, width)).board, diagonals=False)


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_so_does_any_door_at_any_angle(grid):
    dice = random.Random(1)
    for _ in range(40):
        middle = dice.uniform(3, 5), dice.uniform(3, 5)
        data = across(middle, dice.uniform(0, 180), dice.uniform(0.2, 1.5))
        check_parts_and_joins(imported(data, present=grid).board, diagonals=grid == "hex")


def test_a_door_that_a_step_already_fits_through_stays_as_drawn():
    (door,) = doors_of(imported(across((4, 3.5), 90, 0.4)).board)
    assert (door.start, door.end) == ((4, 3.3), (4, 3.7))


def test_the_narrow_leaves_of_a_double_door_open_together():
    walls = [[(4, 0), (4, 3)], [(4, 4), (4, 8)]]
    board = imported(universal(walls, [[(4, 3), (4, 3.5)], [(4, 3.5), (4, 4)]])).board
    assert len(doors_of(board)) == 1
    check_parts_and_joins(board, diagonals=False)


def test_a_corridor_whose_walls_both_run_through_centres_is_one_cell_wide():
    board = imported(universal([[(0, 2.5), (12, 2.5)], [(0, 3.5), (12, 3.5)]])).board
    assert flood(board, "A4") == {Cell(x, 3) for x in range(12)}


@pytest.mark.parametrize("half_width", [0.4, 0.7, 1])
def test_a_diagonal_corridor_stays_open_and_does_not_leak(half_width):
    walls = [[(-2 + side, -2), (10 + side, 10)] for side in (-half_width, half_width)]
    inside = flood(imported(universal(walls, size=(8, 8))).board, "A1")
    assert read_cell("H8") in inside
    assert all(abs(x - y) <= 1 for x, y in inside)


def test_furniture_stops_sight_and_not_movement():
    outline = [[{"x": 4, "y": 0}, {"x": 4, "y": 8}]]
    board = imported(universal(objects_line_of_sight=outline)).board
    assert board.can_step(Cell(3, 3), Cell(4, 3))
    assert board.opaque.blocks((3.5, 3.5), (4.5, 3.5))


def test_a_door_into_a_cupboard_with_no_cell_in_it_is_reported():
    cupboard = [
        [(4, 3.8), (3.7, 3.8), (3.7, 4.2), (4, 4.2)],
        [(4, 0), (4, 3.8)],
        [(4, 4.2), (4, 8)],
    ]
    result = imported(universal(cupboard, [[(4, 3.8), (4, 4.2)]]))
    assert "No step fits through 1 door, at E5" in result.report[-1]


@pytest.mark.parametrize(
    ("name", "count"),
    [("litch-tomb.dd2vtt", 5), ("red-tower-base.dd2vtt", 4), ("foundry-v12-tavern-4.json", 8)],
)
def test_every_door_of_a_real_map_joins_two_regions_that_it_otherwise_parts(name, count):
    board = imported(shared_map(name)).board
    shut = with_doors(board)
    assert len(doors_of(board)) == count
    for door in doors_of(board):
        ajar = with_doors(board, door)
        steps = [
            (a, b)
            for a in board.tiles.within(board.tiles.at(door.middle), 1)
            for b in board.tiles.neighbours(a)
            if ajar.can_step(a, b) and not shut.can_step(a, b) and (a.x == b.x or a.y == b.y)
        ]
        assert steps, door
        here, there = (flood(shut, cell) for cell in steps[0])
        assert here.isdisjoint(there), door
        assert flood(ajar, steps[0][0]) == here | there, door
