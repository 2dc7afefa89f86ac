"""Sight passes one limited wall and stops at the second."""

from itertools import pairwise
from random import Random

import pytest
import shapely

from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point, Stand
from rules.geometry.cover import Cover, wall_cover
from rules.geometry.space import space_of
from rules.geometry.walls import Wall, sight_barrier
from rules.state.seats import Seat
from rules.systems import SYSTEM_IDS
from tests.rules.table import Game, piece

CORNERS = [Point(2, 2), Point(4, 2), Point(4, 4), Point(2, 4), Point(2, 2)]
ROCK = [Wall(a, b, "limited") for a, b in pairwise(CORNERS)]


@pytest.mark.parametrize(
    ("a", "b", "blocked"),
    [
        pytest.param((1, 3), (3, 3), False, id="into it"),
        pytest.param((1, 3), (5, 3), True, id="through it"),
        pytest.param((1, 1), (3, 3), False, id="in by a joint"),
        pytest.param((1, 1), (5, 5), True, id="through two joints"),
        pytest.param((1, 3), (3, 1), False, id="grazing a corner"),
        pytest.param((1, 3), (4, 3), False, id="to its far wall, which counts as west"),
    ],
)
def test_a_rock(a, b, blocked):
    walls = sight_barrier(ROCK)
    assert walls.blocks_each([(a, b), (b, a)]) == [blocked] * 2


def test_any_line_is_blocked_by_one_full_wall_or_two_limited_ones():
    random = Random(1)

    def line():
        return tuple(Point(random.uniform(0, 9), random.uniform(0, 9)) for _ in "ab")

    walls = [Wall(*line(), kind) for kind in ["wall", *["limited", "foliage"] * 4]]
    lines, expected = [line() for _ in range(300)], []
    for ends in lines:
        met = [w.kind for w in walls if shapely.LineString(ends).crosses(shapely.LineString(w[:2]))]
        expected.append("wall" in met or len(met) > 1)
    assert sight_barrier(walls).blocks_each(lines) == expected
    assert 50 < sum(expected) < 250


def test_a_piece_cannot_lean_through_the_first_wall_to_see_past_the_second():
    walls = [Wall(Point(x, 0), Point(x, 8), "limited") for x in (1.7, 3)]
    space = space_of(Board(walls=walls), "equal")
    assert wall_cover(space, Stand(Cell(1, 3)), Stand(Cell(2, 3))) == Cover.NONE
    assert wall_cover(space, Stand(Cell(1, 3)), Stand(Cell(4, 3))) == Cover.TOTAL


def test_foliage_can_be_walked_through_and_a_limited_wall_cannot():
    table = Game("d20", piece("Aria", "heroes", "A1"), map={"foliage": ["B1-B9"]})
    table.do("gm wall C1-C9 limited-wall")
    table.do("move B1")
    table.refused("move C1")


SHOOTERS = {
    "d20": ({"ranged": 5}, {}, "attack Orc with:ranged"),
    "wuxia": ({"ranged": 3}, {}, "attack Orc with:ranged"),
    "stances": ({"weapon": "bow"}, {}, "attack Orc"),
    "skirmish": (
        {"ranged": 5, "soldiers": 4, "facing": "e"},
        {"soldiers": 4},
        "attack Orc with:ranged",
    ),
    "wars": ({"kind": "artillery"}, {}, "attack Orc"),
}


def duel(system, walls, options=None):
    own, other, _ = SHOOTERS.get(system, ({}, {}, ""))
    first = {"initiative": -50 if system == "skirmish" else 50}
    pieces = (
        piece("Aria", "heroes", "B3", owner="alice", **first, **own),
        piece("Orc", "foes", "E3", **other),
    )
    return Game(system, *pieces, map={"limited_walls": walls}, options=options or {})


@pytest.mark.parametrize("system", SHOOTERS)
def test_a_shot_passes_one_and_not_two(system):
    shot = SHOOTERS[system][2]
    duel(system, ["D1-D9", "E1-E9"]).refused(shot)
    duel(system, ["D1-D9"]).do(shot)


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_fog_lifts_past_one_and_not_two(system):
    table = duel(system, ["D1-D9", "G1-G9"], {"fog": "sight"})
    fog = table.known(Seat("alice", "alice")).board.fog
    assert [x for x in range(12) if Cell(x, 2) not in fog] == list(range(6))
