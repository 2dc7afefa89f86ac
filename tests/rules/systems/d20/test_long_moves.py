"""Long moves are planned by quicker means, which must agree with the rules for single steps."""

import math
import random

import pytest

from rules.geometry import open_ground
from rules.geometry.board import Patch
from rules.geometry.cells import Cell, cell_name
from rules.systems.d20.routes import D20Planner
from rules.tactics import long_moves
from rules.tactics.routes import Goal
from tests.rules.geometry.test_shadows import strewn_walls
from tests.rules.table import Game, piece

SIDE = 22
KINDS = ("difficult", "water", "obstacle", "impassable", None)
BOARDS = [("square", rule) for rule in ("double", "equal", "alternating")]
BOARDS += [("hex", "double"), ("pointy-hex", "double")]


class StepByStep(D20Planner):
    """With a `can_step` of its own, it gets no table."""

    def can_step(self, here, there):
        return super().can_step(here, there)


def rough_ground(seed, grid, diagonal="double", size="medium", speed=70):
    chance = random.Random(seed)
    game = Game(
        "d20",
        piece("Runner", "heroes", "K11", size=size, speed=speed, fly=speed, initiative=20),
        piece("Ally", "heroes", "H11"),
        piece("Orc", "foes", "P13"),
        piece("Giant", "foes", "E4", size="huge", reach=15),
        piece("Spy", "foes", "K18", hidden=True),
        map={"size": f"{SIDE}x{SIDE}", "grid": grid},
        options={"diagonal": diagonal},
    )
    game.do("gm zone name:Web cells:M8:O12 difficult:true")
    cells = game.state.board.tiles.cells()
    patches = [
        Patch(cells=cell_name(cell), kind=chance.choice(KINDS), elevation=chance.choice((0, 0, 12)))
        for cell in chance.sample(cells, 30)
    ]
    fog = frozenset(chance.sample(cells, 10 * (seed % 2)))
    walls = strewn_walls(chance, SIDE, 12)
    game.state.board = game.state.board.rearranged(walls=walls, patches=tuple(patches), fog=fog)
    game.state.pieces["Runner"].altitude = 5 * (seed % 3 == 2)
    return game


def planner(kind, game, pace="careful"):
    made = kind(game.known(), game.state.pieces["Runner"])
    made.pace = pace
    return made


@pytest.mark.parametrize(("grid", "diagonal"), BOARDS)
@pytest.mark.parametrize("size", ["medium", "large", "gargantuan"])
def test_reach_from_a_table_is_reach_step_by_step(grid, diagonal, size):
    for seed in range(3):
        game = rough_ground(seed, grid, diagonal, size, speed=(45, 70, 90)[seed])
        pace = "full" if seed == 1 else "careful"
        expected = planner(StepByStep, game, pace).reachable()
        assert planner(D20Planner, game, pace).reachable() == expected


@pytest.mark.parametrize(("grid", "diagonal"), BOARDS)
@pytest.mark.parametrize("size", ["medium", "large"])
def test_a_route_from_a_table_is_the_route_step_by_step(monkeypatch, grid, diagonal, size):
    monkeypatch.setattr(long_moves, "PRICED_SINGLY", 0)
    found = 0
    for seed in range(3):
        game = rough_ground(seed, grid, diagonal, size)
        for cell in (Cell(5, 14), Cell(15, 7)):
            goal = Goal(cell, altitude=game.state.pieces["Runner"].altitude)
            expected = planner(StepByStep, game).route(goal, 90)
            assert planner(D20Planner, game).route(goal, 90) == expected
            found += expected is not None
    assert found


def test_long_gridless_reach_in_the_open_is_a_circle():
    runner = piece("Runner", "heroes", "CW101", speed=300)
    game = Game("d20", runner, map={"size": "200x200", "grid": "gridless"})
    circle = {c for c in game.state.board.tiles.cells() if math.dist(c, (100, 100)) <= 60}
    assert planner(D20Planner, game).reachable() == circle


@pytest.mark.parametrize("seed", range(3))
def test_long_gridless_reach_has_nine_tenths_of_the_exact_cells_and_no_others(monkeypatch, seed):
    game = rough_ground(seed, "gridless", speed=65)
    monkeypatch.setattr(open_ground, "MOST_LINES_LONG", 0)
    estimate = planner(D20Planner, game, "full").reachable()
    monkeypatch.setattr(open_ground, "MOST_LINES_LONG", math.inf)
    monkeypatch.setattr(open_ground, "MOST_LINES_SHORT", math.inf)
    exact = planner(D20Planner, game, "full").reachable()
    assert estimate <= exact
    assert len(estimate) >= 0.9 * len(exact)


def test_long_gridless_reach_passes_a_door_that_lies_between_two_rows():
    runner = piece("Runner", "heroes", "C5", speed=300)
    game = Game("d20", runner, map={"size": "120x120", "grid": "gridless"})
    walls = [[(9, 0), (9, 19.55), "wall"], [(9, 20.45), (9, 120), "wall"]]
    for kind, passes in (("open", True), ("door", False)):
        game.state.board = game.state.board.changed(walls=[*walls, [(9, 19.55), (9, 20.45), kind]])
        assert (Cell(30, 5) in planner(D20Planner, game).reachable()) is passes
