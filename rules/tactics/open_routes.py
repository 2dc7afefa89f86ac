"""Routes on a gridless board."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise

import numpy as np
import shapely

from rules.caching import MEGABYTE, Cache
from rules.geometry.cells import CELL_FEET, Cell, Point, Stand
from rules.geometry.open_ground import OpenGround, Shapes
from rules.geometry.sight import disc, stretches_near
from rules.geometry.space import HAIR, SQUEEZE, OpenSpace
from rules.geometry.terrain import EASY_RISE
from rules.geometry.walls import Barrier, Wall
from rules.state.pieces import Piece
from rules.tactics.battlefield import AnyBattlefield
from rules.tactics.steps import Step

# In cells: how far a piece goes inside a foe's threat before the threat counts.
FREE_IN_THREAT = 1.0
# In cells. Long legs are walked in short steps, so that a trap or an ambush on the way is noticed.
STRIDE = 0.5
# In cells: how far to each side of a narrow door a piece can squeeze, to get past thick jambs.
DOORWAY_DEPTH = 0.75
THICK_WALLS = Cache(4 * MEGABYTE, least=1)


def _thickened(walls: Barrier, radius: float, doorways: tuple[Wall, ...]) -> Shapes:
    """The walls grown by `radius`, but left thin in and in front of each of the doorways."""

    def thicken() -> Shapes:
        thick = shapely.union_all(
            shapely.buffer(shapely.get_parts(walls.shape), radius, quad_segs=3)
        )
        if not doorways:
            return tuple(shapely.get_parts(thick))
        passages = shapely.buffer(
            [shapely.LineString(door[:2]) for door in doorways], DOORWAY_DEPTH, cap_style="flat"
        )
        met = np.unique(walls.index.query(passages, "intersects")[1])
        thin = shapely.buffer(walls.index.geometries[met], HAIR, quad_segs=2)
        return *shapely.get_parts(thick.difference(shapely.union_all(passages))), *thin

    return THICK_WALLS.get((walls.fingerprint, radius, doorways), thicken)


@dataclass
class OpenRoutes:
    """A flyer changes height evenly, and meets threats as if at the lower end of its move.

    With `threat_slows`, threatened ground costs double. Otherwise it is avoided where that is free.
    """

    battlefield: AnyBattlefield
    space: OpenSpace
    mover: Piece
    altitude: int
    flying: bool
    threat_slows: bool = False
    ignore_foes: bool = False
    avoided: frozenset[Cell] = frozenset()

    @cached_property
    def _low(self) -> Stand:
        return self.mover.stand._replace(altitude=min(self.mover.stand.altitude, self.altitude))

    @cached_property
    def _foes(self) -> list[Piece]:
        pieces = self.battlefield.state.pieces.values()
        return [p for p in pieces if p.side != self.mover.side and p.at and not p.defeated]

    def threats(self, near: shapely.Geometry, within: float) -> dict[str, shapely.Geometry]:
        """For each foe whose threat comes that near, where the mover's centre is threatened."""
        regions = {}
        for foe in filter(self.battlefield.on_guard, self._foes):
            stand, centre = foe.stand, self.space.centre(foe.stand)
            above = max(0, self.space.headroom(stand, self._low._replace(at=stand.at)))
            if (spare := (self.battlefield.reach(foe) / CELL_FEET) ** 2 - above**2) > 0:
                radius = math.sqrt(spare) + (foe.span + self.mover.span) / 2
                if shapely.distance(near, shapely.Point(centre)) <= within + radius:
                    regions[foe.name] = disc(centre, radius, self.space.terrain.solid)
        return regions

    @cached_property
    def _narrow_doors(self) -> tuple[Wall, ...]:
        """A piece one cell wide squeezes through any open door, however narrow it is drawn."""
        doors = self.space.board.doors if self.mover.span == 1 else ()
        return tuple(d for d in doors if d.kind == "open" and math.dist(d.start, d.end) < 1)

    def _walls(self, ends: Sequence[Point]) -> list[shapely.Geometry]:
        """The walls, thickened by the mover's base, except where it starts or stops against one."""
        solid, clearance = self.space.terrain.solid, self.mover.span / 2 - SQUEEZE
        walls = list(_thickened(solid, clearance, self._narrow_doors))
        for end in ends:
            if stretches_near(solid, end, clearance):
                nook = disc(end, 1.5 * clearance)
                walls = [_without(wall, nook) for wall in walls]
                bare = stretches_near(solid, end, 1.5 * clearance)
                walls += (shapely.buffer(wall, HAIR / 2, quad_segs=1) for wall in bare)
        return walls

    def _bodies(self, ends: Sequence[Point]) -> list[shapely.Geometry]:
        """Foes in the way, but for any that a flyer starts or stops above."""
        bodies = []
        for foe in () if self.ignore_foes else self._foes:
            stand, centre = foe.stand, self.space.centre(foe.stand)
            radius = (self.mover.span + foe.span) / 2 - HAIR
            passed_over = self.space.clears(stand, self._low._replace(at=stand.at))
            if not passed_over and all(math.dist(centre, end) > radius for end in ends):
                bodies.append(disc(centre, radius))
        return bodies

    def ground(
        self, limit: float, via: Sequence[Point] = (), end: Point | None = None
    ) -> OpenGround:
        """What blocks and slows a move of up to `limit` cells."""
        terrain, start = self.space.terrain, self.space.centre(self.mover.stand)
        ends, pieces = [start, end] if end else [start], self.battlefield.state.pieces
        threats = self.threats(shapely.Point(start), limit)
        seen = tuple(region for name, region in threats.items() if not pieces[name].secret)
        chasms = () if self.flying else (*terrain.chasms, *terrain.shapes_of(self.avoided))
        return OpenGround(
            self.space.board.tiles.extent,
            blocked=(
                *self._walls([*ends, *via]),
                *self._bodies(ends),
                *chasms,
                *terrain.unexplored,
            ),
            slow=()
            if self.flying
            else (*terrain.slow, *terrain.shapes_of(self.battlefield.slowed)),
            watched=seen if self.threat_slows else (),
            shunned=() if self.threat_slows else seen,
            allowance=FREE_IN_THREAT,
        )

    def reachable(self, budget: float) -> frozenset[Cell]:
        """The tiles whose centres a move can end on."""
        board, start, cells = self.space.board, self.mover.stand, budget / CELL_FEET
        centre, tiles = self.space.centre(start), board.tiles
        near = tiles.within(tiles.at(centre), int(cells) + 1)
        rows, columns = np.mgrid[near[0].y : near[-1].y + 1, near[0].x : near[-1].x + 1]
        centres = np.stack([columns.ravel(), rows.ravel()], axis=1) + 0.5
        doorways = [p for door in board.doors if door.kind == "open" for p in _way_through(door)]
        reached = self.ground(cells).reachable(centre, centres, cells, doorways)
        # The walls have been kept clear of, so only a piece, the mover included, can be in the way.
        crowded = np.zeros(len(near), bool)
        for piece in self.battlefield.pieces.values():
            if piece.at:
                apart = np.hypot(*(centres - self.space.centre(piece.stand)).T)
                crowded |= apart <= (piece.span + start.span) / 2 + HAIR
        for index in np.flatnonzero(reached & crowded):
            there = start._replace(at=board.grid.at(tiles.centre(near[index])))
            reached[index] = self.battlefield.can_stop(self.mover, there)
        return frozenset(compress(near, reached.tolist()))

    def cheapest(
        self, via: Sequence[Cell], goals: Sequence[Cell], limit: float
    ) -> list[Step] | None:
        centre = self.space.board.grid.centre
        points = [self.space.centre(self.mover.stand)]
        end = centre(goals[0]) if len(goals) == 1 else None
        ground = self.ground(limit / CELL_FEET, list(map(centre, via)), end)
        for targets in [*([cell] for cell in via), goals]:
            leg = ground.route(points[-1], list(map(centre, targets)), limit / CELL_FEET)
            if leg is None:
                return None
            points += leg[1:]
        return self._steps(ground, points)

    def _steps(self, ground: OpenGround, corners: list[Point]) -> list[Step]:
        grid, start = self.space.board.grid, self.mover.stand
        points = corners[:1]
        for a, b in pairwise(corners):
            strides = math.ceil(math.dist(a, b) / STRIDE)
            points += (along(a, b, (n + 1) / strides) for n in range(strides))
        if len(points) == 1 and self.altitude != start.altitude:
            points *= 2
        steps, climbed, level = [], 0, self.space.elevation(start)
        prices = ground.prices(points)
        for index, (point, price) in enumerate(zip(points[1:], prices, strict=True), 1):
            rise = (self.altitude - start.altitude) * index / (len(points) - 1)
            elevation = self.space.elevation(Stand(grid.at(point)))
            climbed += max(0, abs(elevation - level) - EASY_RISE)
            level = elevation
            spent = round(math.hypot(price * CELL_FEET, rise) + climbed, 1)
            altitude = round(start.altitude + rise)
            steps.append(Step(to=grid.at(point), altitude=altitude, spent=spent))
        return steps

    def places_beside(self, other: Piece) -> list[Cell]:
        """Around a piece, just within reach, starting with the side that faces the mover."""
        x, y = self.space.centre(other.stand)
        home = self.space.centre(self.mover.stand)
        facing = math.atan2(home.y - y, home.x - x)
        touching = (other.span + self.mover.span) / 2 + HAIR
        angles = [facing + turn * math.tau / 24 for turn in range(24)]
        return [
            self.space.board.grid.at(Point(x + far * math.cos(angle), y + far * math.sin(angle)))
            for far in (
                touching + max(0, self.battlefield.reach(self.mover) / CELL_FEET - SQUEEZE),
                touching,
            )
            for angle in angles
        ]


def _way_through(door: Wall) -> list[Point]:
    """A door's middle, and a point half a cell to each side of it."""
    (x, y), length = door.middle, 2 * math.dist(door.start, door.end)
    across, down = (door.start.y - door.end.y) / length, (door.end.x - door.start.x) / length
    return [Point(x + side * across, y + side * down) for side in (-1, 0, 1)]


def _without(shape: shapely.Geometry, hole: shapely.Geometry) -> shapely.Geometry:
    return shapely.difference(shape, hole) if shapely.intersects(shape, hole) else shape


def along(a: Point, b: Point, share: float) -> Point:
    return Point(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share)
