"""The shapes of the common kinds of terrain, worked out once for each board."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from rules.caching import MEGABYTE, Cache
from rules.geometry.board import CLEAR, Board
from rules.geometry.cells import Cell, Point
from rules.geometry.open_ground import Shapes
from rules.geometry.walls import STRETCH_BYTES, Barrier, barrier, sight_barrier

SLOW_GROUND = frozenset({"difficult", "cover", "water"})
# A step up or down of up to this many feet costs nothing extra.
EASY_RISE = 5
TERRAIN_HELP = {
    "difficult": "entering it costs double",
    "water": "entering it costs double",
    "cover": "crates or a low wall: difficult, and cover against shots across it",
    "obstacle": "a pillar or a boulder: stops movement, reach, sight and blasts",
    "impassable": "a chasm: only flyers cross it",
    "smoke": "hard to see through; more than 10 ft of it blocks sight",
    "darkness": "those in it are unseen",
}
TERRAINS = Cache(12 * MEGABYTE, least=2)


@dataclass(frozen=True, eq=False)
class Terrain:
    board: Board

    @property
    def weight(self) -> int:
        """The bytes of its two barriers. The cache weighs the board separately."""
        return 2 * STRETCH_BYTES * (len(self.board.walls) + len(self._obstacle_edges))

    @cached_property
    def solid(self) -> Barrier:
        """What stops threat and blasts: walls, closed doors and obstacles."""
        walls = ((w.start, w.end) for w in self.board.walls if w.stops_movement)
        return barrier((*walls, *self._obstacle_edges))

    @cached_property
    def opaque(self) -> Barrier:
        return sight_barrier(self.board.walls, self._obstacle_edges)

    @cached_property
    def murky(self) -> bool:
        return any(ground.air != CLEAR for ground in self.board.terrain.values())

    @cached_property
    def has_low_cover(self) -> bool:
        return any(ground.kind == "cover" for ground in self.board.terrain.values())

    @cached_property
    def smoke(self) -> shapely.Geometry:
        return self._shape({"smoke"})

    @cached_property
    def slow(self) -> Shapes:
        return tuple(shapely.get_parts(self._shape(SLOW_GROUND)))

    @cached_property
    def chasms(self) -> Shapes:
        return tuple(shapely.get_parts(self._shape({"impassable"})))

    @cached_property
    def unexplored(self) -> Shapes:
        return self.shapes_of(self.board.fog)

    def shapes_of(self, tiles: Iterable[Cell]) -> Shapes:
        return tuple(shapely.get_parts(self._outline(tiles)))

    @cached_property
    def _obstacle_edges(self) -> list[tuple[Point, Point]]:
        cells = (cell for cell, ground in self.board.terrain.items() if ground.kind == "obstacle")
        outlines = map(self.board.tiles.outline, cells)
        return [edge for corners in outlines for edge in pairwise((*corners, corners[0]))]

    def _shape(self, kinds: Collection[str]) -> shapely.Geometry:
        cells = (c for c, g in self.board.terrain.items() if g.kind in kinds or g.air in kinds)
        return self._outline(cells)

    def _outline(self, cells: Iterable[Cell]) -> shapely.Geometry:
        outlines = [self.board.tiles.outline(cell) for cell in cells]
        if not outlines:
            return shapely.GeometryCollection()
        # Rounded, so that neighbouring hexes share their corners exactly.
        tiles = shapely.polygons(np.round(outlines, 7))
        shape = shapely.simplify(shapely.coverage_union_all(tiles), 0)
        shapely.prepare(shape)
        return shape


@TERRAINS.keep
def terrain_of(board: Board) -> Terrain:
    return Terrain(board)
