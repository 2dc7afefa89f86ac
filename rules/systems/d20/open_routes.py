"""Moves on a gridless board."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import shapely

from rules.caching import MEGABYTE, Cache
from rules.geometry.cells import Cell, Point
from rules.geometry.open_ground import OpenGround, Shapes
from rules.geometry.sight import disc, stretches_in, stretches_near
from rules.geometry.walls import Barrier
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.landscape import EASY_RISE
from rules.systems.d20.piece import CELL_FEET, Fighter
from rules.systems.d20.space import Open, Stand, stand_of
from rules.systems.d20.state import Pace, Step

# In cells. A base squeezes by a foot at walls, so that a 5 ft door is not an exact fit.
SQUEEZE = 0.2
# Bases may touch: what blocks is a hair smaller than the bases themselves.
HAIR = 0.014
FREE_IN_THREAT = 1.0
# Long legs are walked in pieces, so that a trap or an ambush on the way is noticed.
STRIDE = 0.5
THICK_WALLS = Cache(4 * MEGABYTE, least=1)


def walls_leave_room(space: Open, stand: Stand) -> bool:
    """A medium piece can press itself against a wall. A bigger one needs room for its base."""
    needed = HAIR if stand.span == 1 else stand.span / 2 - SQUEEZE
    return not stretches_near(space.landscape.solid, space.centre(stand), needed)


def _thickened(walls: Barrier, radius: float) -> Shapes:
    def thicken() -> Shapes:
        thick = shapely.buffer(shapely.get_parts(walls.shape), radius, quad_segs=3)
        return tuple(shapely.get_parts(shapely.union_all(thick)))

    return THICK_WALLS.get((walls.fingerprint, radius), thicken)


@dataclass
class OpenRoutes:
    """A flyer changes height evenly, and meets threats as if at the lower end of its move."""

    battlefield: Battlefield
    space: Open
    mover: Fighter
    pace: Pace
    altitude: int
    flying: bool
    ignore_foes: bool = False

    @cached_property
    def _low(self) -> Stand:
        return stand_of(self.mover)._replace(altitude=min(self.mover.altitude, self.altitude))

    @cached_property
    def _foes(self) -> list[Fighter]:
        pieces = self.battlefield.state.pieces.values()
        return [p for p in pieces if p.side != self.mover.side and not p.defeated]

    def _threats(self, near: shapely.Geometry, within: float) -> dict[str, shapely.Geometry]:
        """For each foe whose threat comes that near, where the mover's centre is threatened."""
        regions = {}
        for foe in filter(self.battlefield.on_guard, self._foes):
            stand, centre = stand_of(foe), self.space.centre(stand_of(foe))
            above = max(0, self.space.headroom(stand, self._low._replace(at=stand.at)))
            if (spare := (foe.threat_reach / CELL_FEET) ** 2 - above**2) > 0:
                radius = math.sqrt(spare) + (foe.span + self.mover.span) / 2
                if shapely.distance(near, shapely.Point(centre)) <= within + radius:
                    regions[foe.name] = disc(centre, radius, self.space.landscape.solid)
        return regions

    def _walls(self, ends: Sequence[Point]) -> list[shapely.Geometry]:
        """Grown by the mover's base, except where it starts or stops pressed against one."""
        solid, clearance = self.space.landscape.solid, self.mover.span / 2 - SQUEEZE
        walls = list(_thickened(solid, clearance))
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
            stand, centre = stand_of(foe), self.space.centre(stand_of(foe))
            radius = (self.mover.span + foe.span) / 2 - HAIR
            passed_over = self.space.clears(stand, self._low._replace(at=stand.at))
            if not passed_over and all(math.dist(centre, end) > radius for end in ends):
                bodies.append(disc(centre, radius))
        return bodies

    def ground(
        self, limit: float, via: Sequence[Point] = (), end: Point | None = None
    ) -> OpenGround:
        """As it is for a move of up to `limit` cells."""
        landscape, start = self.space.landscape, self.space.centre(stand_of(self.mover))
        ends, pieces = [start, end] if end else [start], self.battlefield.state.pieces
        threats = self._threats(shapely.Point(start), limit)
        seen = tuple(region for name, region in threats.items() if not pieces[name].secret)
        chasms = () if self.flying else landscape.chasms
        return OpenGround(
            self.space.board.tiles.extent,
            blocked=(
                *self._walls([*ends, *via]),
                *self._bodies(ends),
                *chasms,
                *landscape.unexplored,
            ),
            slow=() if self.flying else landscape.slow,
            watched=seen if self.pace == "careful" else (),
            shunned=seen if self.pace == "full" else (),
            allowance=FREE_IN_THREAT,
        )

    def cheapest(
        self, via: Sequence[Cell], goals: Sequence[Cell], limit: float
    ) -> list[Step] | None:
        centre = self.space.board.grid.centre
        points = [self.space.centre(stand_of(self.mover))]
        end = centre(goals[0]) if len(goals) == 1 else None
        ground = self.ground(limit / CELL_FEET, list(map(centre, via)), end)
        for targets in [*([cell] for cell in via), goals]:
            leg = ground.route(points[-1], list(map(centre, targets)), limit / CELL_FEET)
            if leg is None:
                return None
            points += leg[1:]
        return self._steps(ground, points)

    def _steps(self, ground: OpenGround, corners: list[Point]) -> list[Step]:
        grid, start = self.space.board.grid, stand_of(self.mover)
        points = corners[:1]
        for a, b in pairwise(corners):
            strides = math.ceil(math.dist(a, b) / STRIDE)
            points += (_along(a, b, (n + 1) / strides) for n in range(strides))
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

    def with_openings(self, steps: Sequence[Step]) -> list[Step]:
        """After the first 5 ft in a foe's threat, each further 5 ft begins with an opening."""
        grid = self.space.board.grid
        line = [grid.centre(at) for at in (stand_of(self.mover).at, *(s.to for s in steps))]
        threats = self._threats(shapely.MultiPoint(line), STRIDE)
        inside, given = dict.fromkeys(threats, 0.0), dict.fromkeys(threats, 0)
        marked: list[Step] = []
        last = Step(to=stand_of(self.mover).at, altitude=self.mover.altitude, spent=0)
        for step in steps:
            a, b = grid.centre(last.to), grid.centre(step.to)
            due: dict[float, list[str]] = {}
            for name, region in threats.items():
                for enter, leave in stretches_in(region, a, b):
                    still_free = (given[name] + 1) * FREE_IN_THREAT - inside[name]
                    if leave - enter > still_free + HAIR:
                        share = max(0.0, enter + still_free) / math.dist(a, b)
                        due.setdefault(round(share, 3), []).append(name)
                        given[name] += 1
                    inside[name] += leave - enter
            opens: tuple[str, ...] = ()
            for share, names in sorted(due.items()):
                if share:
                    spent = round(last.spent + (step.spent - last.spent) * share, 1)
                    to = grid.at(_along(a, b, share))
                    marked.append(Step(to=to, altitude=last.altitude, spent=spent, opens_to=opens))
                opens = tuple(names)
            marked.append(step.model_copy(update={"opens_to": opens}))
            last = step
        return marked

    def places_beside(self, other: Fighter) -> list[Cell]:
        """Around a piece, just within reach, starting with the side that faces the mover."""
        x, y = self.space.centre(stand_of(other))
        home = self.space.centre(stand_of(self.mover))
        facing = math.atan2(home.y - y, home.x - x)
        touching = (other.span + self.mover.span) / 2 + HAIR
        angles = [facing + turn * math.tau / 24 for turn in range(24)]
        return [
            self.space.board.grid.at(Point(x + far * math.cos(angle), y + far * math.sin(angle)))
            for far in (touching + max(0, self.mover.threat_reach / CELL_FEET - SQUEEZE), touching)
            for angle in angles
        ]


def _without(shape: shapely.Geometry, hole: shapely.Geometry) -> shapely.Geometry:
    return shapely.difference(shape, hole) if shapely.intersects(shape, hole) else shape


def _along(a: Point, b: Point, share: float) -> Point:
    return Point(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share)
