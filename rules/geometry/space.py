"""Reach, range and opposite sides, in three dimensions, on each kind of board."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from rules.caching import MEGABYTE, Cache
from rules.geometry.board import Board
from rules.geometry.cells import CELL_FEET, Cell, Point, Stand
from rules.geometry.sight import stretches_near
from rules.geometry.terrain import Terrain, terrain_of
from rules.geometry.walls import TOUCHING

FLANKING_DEGREES = 135
# In cells. Against walls a base counts as a foot smaller, so that it fits a 5 ft door easily.
SQUEEZE = 0.2
# In cells. Bases may touch, so they must overlap by more than this to block each other.
HAIR = 0.014
# A diagonal step is one cell, two, or one and two alternately.
Diagonal = Literal["equal", "double", "alternating"]
REACHES = Cache(2 * MEGABYTE)
UNIT_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))


@dataclass(frozen=True, eq=False)
class Space(ABC):
    board: Board
    diagonal: Diagonal

    @cached_property
    def terrain(self) -> Terrain:
        return terrain_of(self.board)

    def walled_off(self, a: Cell, b: Cell) -> bool:
        """By a wall, a closed door or an obstacle."""
        solid, centre = self.terrain.solid, self.board.grid.centre
        return not solid.empty and solid.blocks(centre(a), centre(b))

    def centre(self, stand: Stand) -> Point:
        return self.board.grid.centre(stand.at, stand.span)

    @abstractmethod
    def tiles_under(self, stand: Stand) -> tuple[Cell, ...]: ...

    @abstractmethod
    def reaches(self, a: Stand, b: Stand, reach: int) -> bool: ...

    @abstractmethod
    def feet(self, a: Stand, b: Stand) -> float:
        """The range from one to the other."""

    @abstractmethod
    def overlap(self, a: Stand, b: Stand) -> bool: ...

    def bad_ground(self, stand: Stand) -> str | None:
        """What stops a piece from being there, other pieces aside."""
        if self.board.in_fog(stand.at, stand.span):
            return "it is under the fog"
        if not self.walls_leave_room(stand):
            return "a wall or the board's edge is in the way"
        return self.bad_terrain(stand)

    def bad_terrain(self, stand: Stand) -> str | None:
        if not self.board.terrain:
            return None
        kinds = {self.board.ground(tile).kind for tile in self.tiles_under(stand)}
        if "obstacle" in kinds:
            return "an obstacle fills it"
        return "the ground is impassable" if "impassable" in kinds and not stand.altitude else None

    def walls_leave_room(self, stand: Stand) -> bool:
        return self.board.has_room(stand.at, stand.span)

    def elevation(self, stand: Stand) -> int:
        if not self.board.terrain:
            return 0
        tiles, ground = self.tiles_under(stand), self.board.ground
        if len(tiles) == 1:
            return ground(tiles[0]).elevation
        return max(ground(tile).elevation for tile in tiles)

    def height(self, stand: Stand) -> int:
        return self.elevation(stand) + stand.altitude

    def opposite(self, a: Stand, b: Stand, foe: Stand) -> bool:
        """Whether two pieces are on opposite sides of a third."""
        (ax, ay), (bx, by), (x, y) = self.centre(a), self.centre(b), self.centre(foe)
        if (x, y) in ((ax, ay), (bx, by)):
            return False
        apart = math.degrees(math.atan2(ay - y, ax - x) - math.atan2(by - y, bx - x)) % 360
        return min(apart, 360 - apart) >= FLANKING_DEGREES - TOUCHING


class TiledSpace(Space):
    def tiles_under(self, stand: Stand) -> tuple[Cell, ...]:
        return self.board.tiles.footprint(stand.at, stand.span)

    def levels_apart(self, a: Stand, b: Stand) -> int:
        """Cells of height from one to the other. A piece is as tall as it is wide."""
        rise = math.trunc((self.height(b) - self.height(a)) / CELL_FEET)
        return max(0, rise - a.span + 1, -rise - b.span + 1)

    def reaches(self, a: Stand, b: Stand, reach: int) -> bool:
        cells, steps = reach // CELL_FEET, self.board.tiles.steps
        if steps(a.at, b.at) >= cells + a.span + b.span:
            return False
        on_the_plane = any(
            steps(near, far) <= cells and not self.walled_off(near, far)
            for near in self.tiles_under(a)
            for far in self.tiles_under(b)
        )
        return on_the_plane and self.levels_apart(a, b) <= cells

    def cells_in_reach(self, stand: Stand, reach: int) -> frozenset[Cell]:
        """The cells that it reaches on the plane, ignoring height."""
        tiles, solid = self.board.tiles, self.terrain.solid

        def find() -> frozenset[Cell]:
            under, cells = self.tiles_under(stand), reach // CELL_FEET
            pairs = [(near, far) for near in under for far in tiles.within(near, cells)]
            walled = solid.blocks_each([(tiles.centre(a), tiles.centre(b)) for a, b in pairs])
            return frozenset(
                b for (a, b), cut in zip(pairs, walled, strict=True) if a == b or not cut
            )

        return REACHES.get((tiles, solid.fingerprint, stand, reach), find)

    def feet(self, a: Stand, b: Stand) -> float:
        levels = self.levels_apart(a, b)
        pairs = ((near, far) for near in self.tiles_under(a) for far in self.tiles_under(b))
        return min(self.cells_between(near, far, levels) for near, far in pairs) * CELL_FEET

    def cells_between(self, a: Cell, b: Cell, levels: int = 0) -> int:
        """What the straightest move would cost, in cells."""
        if self.board.grid_kind == "hex":
            return self.board.tiles.steps(a, b) + levels
        least, middle, most = sorted((abs(a.x - b.x), abs(a.y - b.y), levels))
        if self.diagonal == "double":
            return least + middle + most
        return most + (middle // 2 if self.diagonal == "alternating" else 0)

    def overlap(self, a: Stand, b: Stand) -> bool:
        shared = not set(self.tiles_under(a)).isdisjoint(self.tiles_under(b))
        return shared and not (_either_flies(a, b) and self.levels_apart(a, b))

    def opposite(self, a: Stand, b: Stand, foe: Stand) -> bool:
        if self.board.grid_kind == "hex" and foe.span > 1:
            # A cluster of hexes has no opposite sides.
            return super().opposite(a, b, foe)
        x, y = foe.at
        corners = self.board.tiles.outline(foe.at)
        if foe.span > 1:
            corners = tuple(Point(x + dx * foe.span, y + dy * foe.span) for dx, dy in UNIT_SQUARE)
        line = self.centre(a), self.centre(b)
        crossed = [_meet(line, side) for side in pairwise((*corners, corners[0]))]
        half = len(corners) // 2
        return any(crossed[side] and crossed[side + half] for side in range(half))


def _meet(first: tuple[Point, Point], second: tuple[Point, Point]) -> bool:
    """Whether two lines cross or touch. Parallel ones never do."""
    (a, b), (c, d) = first, second
    slant = (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x)
    if abs(slant) < TOUCHING:
        return False
    along_first = ((c.x - a.x) * (d.y - c.y) - (c.y - a.y) * (d.x - c.x)) / slant
    along_second = ((c.x - a.x) * (b.y - a.y) - (c.y - a.y) * (b.x - a.x)) / slant
    return all(-TOUCHING <= share <= 1 + TOUCHING for share in (along_first, along_second))


class OpenSpace(Space):
    """Gridless: a piece is a disc `span` cells across, and as tall."""

    def tiles_under(self, stand: Stand) -> tuple[Cell, ...]:
        return (self.board.tiles.at(self.centre(stand)),)

    def walls_leave_room(self, stand: Stand) -> bool:
        """A medium piece can press itself against a wall. A bigger one needs room for its base."""
        needed = HAIR if stand.span == 1 else stand.span / 2 - SQUEEZE
        cramped = stretches_near(self.terrain.solid, self.centre(stand), needed)
        return not cramped and super().walls_leave_room(stand)

    def headroom(self, a: Stand, b: Stand) -> float:
        """Cells of air between the top of one and the foot of the other; below 0 if level."""
        rise = (self.height(b) - self.height(a)) / CELL_FEET
        return max(rise - a.span, -rise - b.span)

    def gap(self, a: Stand, b: Stand) -> float:
        return math.dist(self.centre(a), self.centre(b)) - (a.span + b.span) / 2

    def reaches(self, a: Stand, b: Stand, reach: int) -> bool:
        apart = math.hypot(max(0, self.gap(a, b)), max(0, self.headroom(a, b)))
        return apart < reach / CELL_FEET - TOUCHING and not self.walled_off(a.at, b.at)

    def feet(self, a: Stand, b: Stand) -> float:
        # As on a grid, two medium pieces side by side are one cell apart.
        across, up = max(0, self.gap(a, b) + 1), max(0, self.headroom(a, b) + 1)
        return round(math.hypot(across, up) * CELL_FEET, 2)

    def overlap(self, a: Stand, b: Stand) -> bool:
        return self.gap(a, b) < -TOUCHING and not self.clears(a, b)

    def clears(self, a: Stand, b: Stand) -> bool:
        """Whether one is high enough to pass over the other."""
        return _either_flies(a, b) and self.headroom(a, b) >= 0


def _either_flies(a: Stand, b: Stand) -> bool:
    """Only a flyer can be above another piece: a ledge does not overhang."""
    return bool(a.altitude or b.altitude)


def space_of(board: Board, diagonal: Diagonal) -> Space:
    return (OpenSpace if board.grid_kind == "gridless" else TiledSpace)(board, diagonal)
