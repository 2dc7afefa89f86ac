"""Bursts, cones and lines: the ground that they cover, and who is caught."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import shapely
from pydantic import AfterValidator

from rules.geometry.cells import CELL_FEET, Cell, Point, Stand
from rules.geometry.sight import disc
from rules.geometry.space import OpenSpace, Space
from rules.geometry.walls import TOUCHING
from rules.model import Frozen

CONE_HALF_ANGLE = math.pi / 4
SHAPE = re.compile(r"(burst|cone|line)\W*(\d{1,4}(?:\.\d+)?) ?[a-z]*")


def read_shape(text: str) -> tuple[str, float] | None:
    """`cone 15 ft` as `("cone", 15)`."""
    found = SHAPE.fullmatch(text.strip().lower())
    return (found[1], float(found[2])) if found else None


def _any_size(text: str) -> str:
    if (shape := read_shape(text)) is None:
        raise ValueError("write burst, cone or line and a size, like burst 15")
    return f"{shape[0]} {shape[1]:g}"


def _in_feet(text: str) -> str:
    kind, feet = read_shape(text) or ("", 0)
    if not 5 <= feet <= 300 or feet % 1 or not re.search(r"(\d|ft|feet)$", text.strip().lower()):
        raise ValueError("write burst, cone or line and 5 to 300 feet, like burst 15")
    return f"{kind} {feet:g}"


# A sheet field that holds a shape and its size in the table's own unit.
ShapeText = Annotated[str, AfterValidator(_any_size)]
# A sheet field that holds a shape and its size in feet.
AreaText = Annotated[str, AfterValidator(_in_feet)]


class Blast(Frozen):
    """An area as it was aimed. With `corner`, `aim` means that cell's top-left corner.

    It takes the cells that are wholly inside it or, with `by_centres`, those whose centres are.
    """

    name: str
    area: AreaText
    origin: Cell
    aim: Cell
    span: int = 1
    corner: bool = False
    by_centres: bool = False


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
        """The point it spreads from. A corner is nudged into its cell, in case it is on a wall."""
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
        reached = disc(self._eye, self.radius, self.space.terrain.solid)
        return shapely.intersection(reached, self._fan)

    @cached_property
    def cells(self) -> frozenset[Cell]:
        solid, tiles = self.space.terrain.solid, self.space.board.tiles
        near = tiles.within(tiles.at(self.source), math.ceil(self.radius * 1.2) + 1)
        own = () if self.shape == "burst" else tiles.footprint(self.blast.origin, self.blast.span)
        return frozenset(
            cell
            for cell in near
            if cell not in own and self._farthest(cell) <= self.radius + TOUCHING
            if shapely.intersects_xy(self._fan, *tiles.centre(cell))
            if not solid.blocks(self._eye, tiles.centre(cell))
        )

    def catches(self, stand: Stand, height: int) -> bool:
        """`height` is that of the area's source, in feet."""
        space, centre = self.space, self.space.centre(stand)
        foot = (space.height(stand) - height) / CELL_FEET
        above = max(0, foot, -foot - stand.span + 1)
        # Measure height to the far side of the piece's level, as cells are measured sideways.
        rise = above + 0.5 if above >= 1 else 0
        if not isinstance(space, OpenSpace):
            under = self.cells.intersection(space.tiles_under(stand))
            return any(math.hypot(self._farthest(c), rise) <= self.radius + TOUCHING for c in under)
        if math.hypot(math.dist(centre, self.source), above if rise else 0) > self.radius:
            return False
        base = disc(centre, stand.span / 2)
        inside = shapely.intersection(base, self.region)
        return bool(shapely.area(inside) >= shapely.area(base) / 2 - TOUCHING)

    def _farthest(self, cell: Cell) -> float:
        tiles = self.space.board.tiles
        points = [tiles.centre(cell)] if self.blast.by_centres else tiles.outline(cell)
        return max(math.dist(point, self.source) for point in points)
