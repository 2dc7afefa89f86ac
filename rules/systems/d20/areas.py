"""Bursts, cones and lines: the ground that they cover, and who is caught."""

import math
from dataclasses import dataclass
from functools import cached_property

import shapely

from rules.geometry.cells import Cell, Point
from rules.geometry.sight import disc
from rules.geometry.walls import TOUCHING
from rules.systems.d20.sheet import CELL_FEET
from rules.systems.d20.space import Open, Space, Stand
from rules.systems.d20.state import Blast

CONE_HALF_ANGLE = math.pi / 4


@dataclass
class Area:
    """A burst spreads from where it is aimed; a cone or a line from the attacker, toward there."""

    space: Space
    blast: Blast

    @cached_property
    def shape(self) -> str:
        return self.blast.area.split()[0]

    @cached_property
    def radius(self) -> float:
        beyond_own_space = 0 if self.shape == "burst" else (self.blast.span - 1) / 2
        return int(self.blast.area.split()[1]) / CELL_FEET + beyond_own_space

    @cached_property
    def aim(self) -> Point:
        board = self.space.board
        centre = board.grid.centre(self.blast.aim)
        return board.tiles.outline(board.tiles.at(centre))[0] if self.blast.corner else centre

    @cached_property
    def source(self) -> Point:
        if self.shape == "burst":
            return self.aim
        return self.space.centre(Stand(self.blast.origin, self.blast.span))

    @cached_property
    def _eye(self) -> Point:
        """A corner may lie on a wall: the burst is then on the side of the cell that it names."""
        if self.shape != "burst" or not self.blast.corner:
            return self.source
        return Point(self.source.x + 0.01, self.source.y + 0.01)

    @cached_property
    def _fan(self) -> shapely.Geometry:
        """The directions that it covers, out to well past its radius."""
        (x, y), far = self.source, 2 * self.radius
        heading = math.atan2(self.aim.y - y, self.aim.x - x)
        turns = (-CONE_HALF_ANGLE, CONE_HALF_ANGLE) if self.shape == "cone" else (0,)
        ends = [(x + far * math.cos(heading + t), y + far * math.sin(heading + t)) for t in turns]
        if self.shape == "cone":
            return shapely.Polygon([self.source, *ends]).buffer(TOUCHING)
        if self.shape == "line":
            return shapely.LineString([self.source, *ends]).buffer(0.5, cap_style="flat")
        return shapely.box(x - far, y - far, x + far, y + far)

    @cached_property
    def region(self) -> shapely.Geometry:
        return shapely.intersection(disc(self._eye, self.radius, self.space.board.solid), self._fan)

    @cached_property
    def cells(self) -> frozenset[Cell]:
        board, tiles = self.space.board, self.space.board.tiles
        near = tiles.within(tiles.at(self.source), math.ceil(self.radius * 1.2) + 1)
        own = () if self.shape == "burst" else tiles.footprint(self.blast.origin, self.blast.span)
        return frozenset(
            cell
            for cell in near
            if cell not in own
            if all(math.dist(c, self.source) <= self.radius + TOUCHING for c in tiles.outline(cell))
            if shapely.intersects_xy(self._fan, *tiles.centre(cell))
            if not board.solid.blocks(self._eye, tiles.centre(cell))
        )

    def catches(self, stand: Stand, height: int) -> bool:
        """`height` is that of the area's source, in feet."""
        space, centre = self.space, self.space.centre(stand)
        foot = (space.height(stand) - height) / CELL_FEET
        above = max(0, foot, -foot - stand.span + 1)
        across = max(0, math.dist(centre, self.source) - (stand.span - 1) / 2)
        if above >= 1 and math.hypot(across, above + 0.5) > self.radius:
            return False
        if isinstance(space, Open):
            base = disc(centre, stand.span / 2)
            return bool(
                shapely.area(shapely.intersection(base, self.region))
                >= shapely.area(base) / 2 - TOUCHING
            )
        return not self.cells.isdisjoint(space.tiles_under(stand))
