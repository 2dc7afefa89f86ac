"""The ground that a fight is on: its grid, terrain and walls."""

from collections.abc import Mapping
from functools import cache, cached_property, partial
from itertools import combinations
from typing import Any, Literal, NamedTuple, Self, cast

from pydantic import Field

from rules.caching import MEGABYTE, Cache, weight
from rules.geometry.cells import Cell, block_cells, read_blocks
from rules.geometry.grids import Grid, Gridless, Squares, Tiling
from rules.geometry.hexes import Hexes, PointyHexes
from rules.geometry.walls import DOOR_KINDS, STRETCH_BYTES, Barrier, Wall, barrier, sight_barrier
from rules.model import Frozen

GridKind = Literal["square", "hex", "gridless", "none"]
# What people choose from. To a rule system, both ways of laying hexes are the kind `hex`.
GridName = Literal[GridKind, "pointy-hex"]
GRIDS: dict[GridName, type[Grid]] = {
    "square": Squares,
    "hex": Hexes,
    "pointy-hex": PointyHexes,
    "gridless": Gridless,
    "none": Squares,
}
LONGEST_SIDE = 200
CLEAR = "clear"
# These kinds fill the air and leave the ground as it is, so a cell can be both difficult and smoky.
AIR_KINDS = frozenset({"smoke", "darkness"})
WALL_BYTES, PATCH_BYTES = 300, 700
PAINTED = Cache(10 * MEGABYTE, least=2)


class Patch(Frozen):
    # These kinds fill the air above the ground, so a cell can be both difficult and smoky.

    cells: str
    kind: str | None = None
    elevation: int | None = Field(default=None, ge=-1000, le=1000)
    difficulty: int | None = Field(default=None, ge=0, le=999)

    @property
    def weight(self) -> int:
        return PATCH_BYTES + len(self.cells)


class Ground(NamedTuple):
    kind: str = CLEAR
    air: str = CLEAR
    elevation: int = 0
    difficulty: int | None = None


OPEN_GROUND = Ground()


class Art(Frozen):
    """A stored picture, by its hash, and the box on the plane that it covers."""

    picture: str
    left: float
    top: float
    right: float
    bottom: float


class Board(Frozen):
    grid_kind: GridKind = "square"
    # Whether hexes are pointy-topped. Other grids ignore it.
    pointy: bool = False
    columns: int = Field(default=12, ge=1, le=LONGEST_SIDE)
    rows: int = Field(default=8, ge=1, le=LONGEST_SIDE)
    walls: tuple[Wall, ...] = ()
    patches: tuple[Patch, ...] = ()
    art: Art | None = None
    # The unexplored cells. Set only on a board as players know it, and never stored.
    fog: frozenset[Cell] = Field(default=frozenset(), exclude=True)

    @classmethod
    def blank(cls, grid: GridName, columns: int, rows: int) -> Self:
        return cls(grid_kind=kind_of(grid), pointy=grid == "pointy-hex", columns=columns, rows=rows)

    @property
    def grid_name(self) -> GridName:
        return "pointy-hex" if self.pointy and self.grid_kind == "hex" else self.grid_kind

    def changed(self, **fields: object) -> Self:
        """A copy with other fields. `model_copy` would carry the cached geometry over."""
        checked = self.model_validate(fields)
        return self.rearranged(**{name: getattr(checked, name) for name in fields})

    def rearranged(self, **fields: Any) -> Self:
        """`changed` without validation, which is slow for thousands of walls."""
        kept = {name: getattr(self, name) for name in type(self).model_fields}
        return cast(Self, self.model_construct(**kept | fields))

    def painted(self, patch: Patch) -> Self:
        return self.rearranged(patches=(*self.patches, patch))

    @property
    def weight(self) -> int:
        """For caches: the bytes that it keeps alive, once all its geometry is worked out."""
        walls = len(self.walls) * (WALL_BYTES + 2 * STRETCH_BYTES)
        return walls + weight((self.patches, self.terrain, self.fog))

    @cached_property
    def grid(self) -> Grid:
        return GRIDS[self.grid_name](self.columns, self.rows)

    @cached_property
    def tiles(self) -> Tiling:
        return self.grid.tiles

    @cached_property
    def terrain(self) -> Mapping[Cell, Ground]:
        """Every tile that is not open ground."""
        return _paint(self.patches)

    def ground(self, tile: Cell) -> Ground:
        return self.terrain.get(tile, OPEN_GROUND)

    @cached_property
    def doors(self) -> tuple[Wall, ...]:
        return tuple(wall for wall in self.walls if wall.kind in DOOR_KINDS)

    @cached_property
    def solid(self) -> Barrier:
        """What stops movement, threat and blasts."""
        return barrier(tuple((w.start, w.end) for w in self.walls if w.stops_movement))

    @cached_property
    def opaque(self) -> Barrier:
        return sight_barrier(self.walls)

    def walled_off(self, a: Cell, b: Cell) -> bool:
        """Whether a wall or closed door touches the line between two places' centres."""
        return not self.solid.empty and self.solid.blocks(self.grid.centre(a), self.grid.centre(b))

    def in_fog(self, cell: Cell, span: int = 1) -> bool:
        return bool(self.fog) and self.tiles.at(self.grid.centre(cell, span)) in self.fog

    def has_room(self, cell: Cell, span: int = 1) -> bool:
        """Whether a piece that wide lies on the board there, with no wall through it."""
        if not self.grid.fits(cell, span) or self.in_fog(cell, span):
            return False
        if span == 1 or self.grid_kind == "gridless":
            return True
        pairs = combinations(self.tiles.footprint(cell, span), 2)
        return not any(self.walled_off(a, b) for a, b in pairs)

    def can_step(self, a: Cell, b: Cell, span: int = 1) -> bool:
        """Whether walls and the board's edge allow a step between neighbouring tiles."""
        if span == 1:
            return self.tiles.contains(b) and b not in self.fog and not self.walled_off(a, b)
        moves = zip(self.tiles.footprint(a, span), self.tiles.footprint(b, span), strict=True)
        return self.has_room(b, span) and not any(self.walled_off(*move) for move in moves)


def kind_of(grid: GridName) -> GridKind:
    return "hex" if grid == "pointy-hex" else grid


@PAINTED.keep
def _paint(patches: tuple[Patch, ...]) -> Mapping[Cell, Ground]:
    terrain: dict[Cell, Ground] = {}
    for patch in patches:
        over = cache(partial(_painted, patch))
        for block in read_blocks(patch.cells):
            for cell in block_cells(*block):
                terrain[cell] = over(terrain.get(cell, OPEN_GROUND))
    return {cell: ground for cell, ground in terrain.items() if ground != OPEN_GROUND}


def _painted(patch: Patch, ground: Ground) -> Ground:
    if patch.kind == CLEAR:
        # Clearing a smoky cell lifts the smoke, and leaves the rubble under it.
        lifted = ground._replace(air=CLEAR)
        ground = lifted if lifted != ground else Ground(elevation=ground.elevation)
    elif patch.kind in AIR_KINDS:
        ground = ground._replace(air=patch.kind)
    elif patch.kind:
        ground = ground._replace(kind=patch.kind)
    if patch.elevation is not None:
        ground = ground._replace(elevation=patch.elevation)
    if patch.difficulty is not None:
        ground = ground._replace(difficulty=patch.difficulty)
    return ground
