"""Moves on a gridless board."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import shapely

from rules.geometry.cells import Cell, Point
from rules.geometry.open_ground import OpenGround, stretches_in
from rules.geometry.sight import disc
from rules.systems.d20.field import Field
from rules.systems.d20.sheet import CELL_FEET, Fighter
from rules.systems.d20.space import Open, Stand, stand_of
from rules.systems.d20.state import Pace, Step
from rules.systems.d20.tiled_routes import EASY_RISE, SLOW_GROUND

# In cells. A base squeezes by a foot at walls, so that a 5 ft door is not an exact fit.
SQUEEZE = 0.2
# Bases may touch: what blocks is a hair smaller than the bases themselves.
HAIR = 0.014
FREE_IN_THREAT = 1.0
# Long legs are walked in pieces, so that a trap or an ambush on the way is noticed.
STRIDE = 0.5


@dataclass
class OpenRoutes:
    """A flyer changes height evenly, and meets threats as if at the lower end of its move."""

    field: Field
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
        pieces = self.field.state.pieces.values()
        return [p for p in pieces if p.side != self.mover.side and not p.out]

    @cached_property
    def _threats(self) -> dict[str, shapely.Geometry]:
        """For each foe, where the mover's centre would be threatened by it."""
        regions = {}
        for foe in filter(self.field.on_guard, self._foes):
            stand = stand_of(foe)
            above = max(0, self.space.headroom(stand, self._low._replace(at=stand.at)))
            if (spare := (foe.threat_reach / CELL_FEET) ** 2 - above**2) > 0:
                radius = math.sqrt(spare) + (foe.span + self.mover.span) / 2
                regions[foe.name] = disc(self.space.centre(stand), radius, self.space.board.solid)
        return regions

    def _tiles(self, kinds: frozenset[str]) -> shapely.Geometry:
        terrain = self.space.board.terrain
        boxes = [
            shapely.box(x, y, x + 1, y + 1) for (x, y), g in terrain.items() if g.kind in kinds
        ]
        return shapely.union_all(boxes)

    def ground(self, ends: Sequence[Point]) -> OpenGround:
        """`ends` stay passable, even where a piece is closer to a wall than it could walk."""
        board, radius = self.space.board, self.mover.span / 2
        solid = shapely.union_all([board.solid.shape, self._tiles(frozenset({"obstacle"}))])
        gaps = [solid.distance(shapely.Point(end)) - HAIR for end in ends if not solid.is_empty]
        blocked: list[shapely.Geometry] = [
            solid.buffer(max(HAIR / 2, min([radius - SQUEEZE, *gaps])), quad_segs=3)
        ]
        if not self.flying:
            blocked.append(self._tiles(frozenset({"impassable"})))
        for foe in () if self.ignore_foes else self._foes:
            stand = stand_of(foe)
            if self.space.headroom(stand, self._low._replace(at=stand.at)) < 0:
                blocked.append(disc(self.space.centre(stand), radius + foe.span / 2 - HAIR))
        return OpenGround(
            board.tiles.extent,
            blocked=shapely.union_all(blocked),
            slow=self._tiles(frozenset() if self.flying else SLOW_GROUND),
            watched=shapely.union_all(
                list(self._threats.values()) if self.pace == "careful" else []
            ),
            allowance=FREE_IN_THREAT,
        )

    def cheapest(
        self, via: Sequence[Cell], goals: Sequence[Cell], limit: float
    ) -> list[Step] | None:
        centre = self.space.board.grid.centre
        points = [self.space.centre(stand_of(self.mover))]
        fixed = [*via, *goals] if len(goals) == 1 else via
        ground = self.ground([*points, *map(centre, fixed)])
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
            steps.append(
                Step(to=grid.at(point), altitude=round(start.altitude + rise), spent=spent)
            )
        return steps

    def with_openings(self, steps: Sequence[Step]) -> list[Step]:
        """After the first 5 ft in a foe's threat, each further 5 ft begins with an opening."""
        grid = self.space.board.grid
        inside = dict.fromkeys(self._threats, 0.0)
        given = dict.fromkeys(self._threats, 0)
        marked: list[Step] = []
        last = Step(to=stand_of(self.mover).at, altitude=self.mover.altitude, spent=0)
        for step in steps:
            a, b = grid.centre(last.to), grid.centre(step.to)
            due: dict[float, list[str]] = {}
            for name, region in self._threats.items():
                for enter, leave in stretches_in(region, a, b):
                    still_free = (given[name] + 1) * FREE_IN_THREAT - inside[name]
                    if leave - enter > still_free + HAIR:
                        share = max(0.0, enter + still_free) / math.dist(a, b)
                        due.setdefault(round(share, 3), []).append(name)
                        given[name] += 1
                    inside[name] += leave - enter
            opens: list[str] = []
            for share, names in sorted(due.items()):
                if share:
                    spent = round(last.spent + (step.spent - last.spent) * share, 1)
                    to = grid.at(_along(a, b, share))
                    marked.append(
                        Step(to=to, altitude=last.altitude, spent=spent, opens_to=tuple(opens))
                    )
                opens = names
            marked.append(step.model_copy(update={"opens_to": tuple(opens)}))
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


def _along(a: Point, b: Point, share: float) -> Point:
    return Point(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share)
