"""Pointy-topped hexes, in the grid and in each system that plays on hexes."""

import math
from itertools import product

import pytest
import shapely

from rules.geometry.board import Board
from rules.geometry.cells import Point, cell_name, read_cell
from rules.geometry.hexes import PointyHexes
from rules.state.seats import Seat
from rules.systems import SYSTEM_IDS, system_named
from tests.rules.table import Game, piece

GRID = PointyHexes(9, 7)
HEX_SYSTEMS = [name for name in SYSTEM_IDS if "hex" in system_named(name).grids]


def names(cells):
    return set(map(cell_name, cells))


def game(system, at="D4", *others, **walls):
    hero = piece("Aria", "heroes", at, owner="alice", initiative=20)
    foe = piece("Orc", "foes", "I8", initiative=1)
    return Game(system, hero, foe, *others, map={"grid": "pointy-hex", "size": "9x8", **walls})


@pytest.mark.parametrize(
    ("cell", "sides"), [("C3", "C2 D3 C4 B4 B3 B2"), ("C2", "D1 D2 D3 C3 B2 C1")]
)
def test_even_rows_sit_half_a_hex_to_the_right(cell, sides):
    ways = ("ne", "e", "se", "sw", "w", "nw")
    assert [cell_name(GRID.toward(read_cell(cell), way)) for way in ways] == sides.split()
    assert names(GRID.around(read_cell(cell))) == set(sides.split())


def test_steps_are_the_shortest_walk():
    for start in GRID.cells():
        reached = {start}
        for steps in range(1, 5):
            reached |= {near for cell in reached for near in GRID.neighbours(cell)}
            assert reached == set(GRID.within(start, steps))


def test_outlines_run_clockwise_from_the_top_left_and_hold_their_own_points():
    for cell in GRID.cells():
        (x, y), corners = GRID.centre(cell), GRID.outline(cell)
        assert corners[0] == pytest.approx((x - 0.5, y - 0.5 / math.sqrt(3)))
        assert corners[1] == pytest.approx((x, y - 1 / math.sqrt(3)))
        inside = shapely.Polygon(corners).buffer(-0.01).exterior.coords
        assert {GRID.at(Point(*point)) for point in inside} == {cell}
    everything = shapely.multipoints([p for cell in GRID.cells() for p in GRID.outline(cell)])
    assert everything.bounds == pytest.approx((0, 0, *GRID.extent))


@pytest.mark.parametrize(("span", "cells"), [(2, "C3 D3 C4"), (3, "C3 D3 B4 C4 D4 C5 D5")])
def test_a_big_piece_is_named_by_the_first_hex_of_its_top_row(span, cells):
    assert names(GRID.footprint(read_cell("C3"), span)) == set(cells.split())


def test_a_board_stored_before_there_were_pointy_hexes_is_flat_topped():
    assert Board.model_validate_json('{"grid_kind": "hex"}').grid_name == "hex"


@pytest.mark.parametrize("system", HEX_SYSTEMS)
def test_legs_follow_the_sides(system):
    table = game(system)
    assert "no side to the n. Use ne, e, se, sw, w or nw" in table.refused("@alice move 5n")
    table.do("@alice move 5e5ne")
    assert table["Aria"].at == "F3"


@pytest.mark.parametrize("system", HEX_SYSTEMS)
def test_a_wall_along_a_row_stops_steps_and_sight_until_its_door_opens(system):
    table = game(system, "D3", walls=["A4-J4"], doors=["D4-E4"])
    table.do("gm option fog sight")
    fog = table.known(Seat("alice", "alice")).board.fog
    assert all((cell in fog) == (cell.y >= 3) for cell in table.state.board.tiles.cells() if cell.x)
    table.refused("@alice move D4")
    table.do("@alice door open")
    table.do("@alice move D4")


@pytest.mark.parametrize("system", HEX_SYSTEMS)
def test_a_route_along_a_row_is_straight(system):
    assert names(game(system).preview("@alice move F4").path) == {"D4", "E4", "F4"}


def test_a_burst_catches_the_six_hexes_around():
    nova = {"name": "Nova", "range": "ranged", "area": "burst 10"}
    foes = [piece(f"{c}{r}", "foes", f"{c}{r}") for c, r in product("EFG", "345")]
    hero = piece("Aria", "heroes", "A4", initiative=30, attacks=[nova])
    table = Game(
        "d20", hero, *({**f, "name": f"On{f['at']}"} for f in foes), map={"grid": "pointy-hex"}
    )
    told = table.do("attack F4 with:Nova")
    assert {f["at"] for f in foes if f"On{f['at']}" in told} == {
        "F4",
        "E4",
        "G4",
        "F3",
        "G3",
        "F5",
        "G5",
    }
