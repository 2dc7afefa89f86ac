"""Turning where a player wants to go into a route, on whichever board."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rules.geometry.cells import Cell
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.open_routes import OpenRoutes, walls_leave_room
from rules.systems.d20.piece import CELL_FEET, Fighter
from rules.systems.d20.space import Open, Stand, Tiled, stand_of
from rules.systems.d20.state import D20State, Pace, Step
from rules.systems.d20.tiled_routes import TiledRoutes

# Far enough to tell a player what a move would cost, without searching the whole of a big board.
SEARCHED_FEET = 200


class Route(NamedTuple):
    steps: list[Step]
    speed: int

    @property
    def cost(self) -> float:
        return self.steps[-1].spent if self.steps else 0

    @property
    def fits(self) -> bool:
        return self.cost <= self.speed


class Goal(NamedTuple):
    """A cell, or else anywhere within reach of a piece; with `flank`, opposite an ally."""

    altitude: int
    cell: Cell | None = None
    beside: Fighter | None = None
    flank: bool = False


def speed_of(piece: Fighter, *, flying: bool) -> int:
    base = (piece.fly or 0) if flying else piece.speed
    speed = max(0, base + sum(amount for amount, _ in piece.bonuses("speed")))
    return min(speed, CELL_FEET) if piece.has("prone") else speed


def field_for_moving(known: D20State, mover: Fighter, toward: str | None = None) -> Battlefield:
    """Without secret foes, even for a GM who knows of them: a detour would give them away."""
    pieces = {
        name: piece
        for name, piece in known.pieces.items()
        if not piece.secret or mover.secret or piece.side == mover.side or name == toward
    }
    return Battlefield(known.model_copy(update={"pieces": pieces}))


def altitude_beside(mover: Fighter, other: Fighter) -> int:
    """A flyer climbs or dives no more than it must to get at the other."""
    if not mover.fly:
        return mover.altitude
    return min(max(mover.altitude, other.altitude - CELL_FEET), other.altitude + CELL_FEET)


def in_the_way(battlefield: Battlefield, mover: Fighter, stand: Stand) -> Fighter | None:
    others = (piece for piece in battlefield.near(stand) if piece.name != mover.name)
    return next((p for p in others if battlefield.space.overlap(stand, stand_of(p))), None)


def bad_ground(battlefield: Battlefield, stand: Stand) -> str | None:
    """What stops anyone from being there, other pieces aside."""
    board, space = battlefield.state.board, battlefield.space
    if board.in_fog(stand.at, stand.span):
        return "it is under the fog"
    cramped = isinstance(space, Open) and not walls_leave_room(space, stand)
    if cramped or not board.has_room(stand.at, stand.span):
        return "a wall or the board's edge is in the way"
    kinds = {board.ground(tile).kind for tile in space.tiles_under(stand)}
    if "obstacle" in kinds:
        return "an obstacle fills it"
    return "the ground is impassable" if "impassable" in kinds and not stand.altitude else None


def can_stop(battlefield: Battlefield, mover: Fighter, stand: Stand) -> bool:
    return not bad_ground(battlefield, stand) and not in_the_way(battlefield, mover, stand)


@dataclass
class Planner:
    battlefield: Battlefield
    mover: Fighter
    goal: Goal
    via: Sequence[Cell] = ()
    ignore_foes: bool = False

    def best(self, pace: Pace, limit: float = math.inf) -> Route | None:
        """The cheapest route on foot; by air when the piece is aloft, or only flight will do."""
        aloft = bool(self.mover.altitude or self.goal.altitude)
        walked = None if aloft else self._route(pace, limit, flying=False)
        if (walked and walked.fits) or not (aloft or self.mover.fly):
            return walked
        flown = self._route(pace, limit, flying=True)
        return flown if flown and (flown.fits or not walked) else walked

    def furthest(self, route: Route) -> Cell | None:
        """The last free place on a route that is too long for one move."""
        for step in reversed(route.steps):
            there = Stand(step.to, self.mover.span, step.altitude)
            if step.spent <= route.speed and can_stop(self.battlefield, self.mover, there):
                return step.to
        return None

    def with_openings(self, route: Route, battlefield: Battlefield) -> list[Step]:
        """The route's steps at full pace, marked with the foes in that field that they provoke."""
        return self._routes(battlefield, "full", flying=False).with_openings(route.steps)

    def _routes(
        self, battlefield: Battlefield, pace: Pace, *, flying: bool
    ) -> TiledRoutes | OpenRoutes:
        space, mover, altitude = battlefield.space, self.mover, self.goal.altitude
        if isinstance(space, Open):
            return OpenRoutes(battlefield, space, mover, pace, altitude, flying, self.ignore_foes)
        assert isinstance(space, Tiled)
        low, high = sorted((mover.altitude, altitude))
        # Two levels more than either end are enough to pass over a foe and out of its reach.
        heights = range(low - low % CELL_FEET, high + 3 * CELL_FEET, CELL_FEET) if flying else ()
        altitudes = sorted({low, high, *heights})
        return TiledRoutes(battlefield, space, mover, pace, altitudes, self.ignore_foes)

    def _route(self, pace: Pace, limit: float, *, flying: bool) -> Route | None:
        routes = self._routes(self.battlefield, pace, flying=flying)
        goal, span = self.goal, self.mover.span
        if isinstance(routes, OpenRoutes):
            places = routes.places_beside(goal.beside) if goal.beside else [goal.cell]
            goals = [at for at in places if at and self.is_goal(Stand(at, span, goal.altitude))]
            steps = routes.cheapest(self.via, goals, limit)
        elif goal.beside:
            slack = max(1, self.mover.threat_reach // CELL_FEET) + span + goal.beside.span - 2
            aim = Stand(stand_of(goal.beside).at, altitude=goal.altitude)
            steps = routes.cheapest(self.via, self.is_goal, aim, slack, limit)
        else:
            assert goal.cell is not None
            aim = Stand(goal.cell, altitude=goal.altitude)
            steps = routes.cheapest(self.via, self.is_goal, aim, 0, limit)
        return None if steps is None else Route(steps, speed_of(self.mover, flying=flying))

    def is_goal(self, stand: Stand) -> bool:
        goal, space = self.goal, self.battlefield.space
        if stand.altitude != goal.altitude or goal.beside is None:
            return (stand.at, stand.altitude) == (goal.cell, goal.altitude)
        target = stand_of(goal.beside)
        friendly = goal.beside.side == self.mover.side
        reach = CELL_FEET if friendly else max(CELL_FEET, self.mover.threat_reach)
        if not space.reaches(stand, target, reach):
            return False
        if goal.flank and not any(space.opposite(stand, ally, target) for ally in self.partners):
            return False
        return can_stop(self.battlefield, self.mover, stand)

    @cached_property
    def partners(self) -> list[Stand]:
        """The allies with whom the mover could flank its goal."""
        threats = self.battlefield.threats_to(self.goal.beside) if self.goal.beside else []
        return [
            stand_of(ally)
            for ally in threats
            if ally.side == self.mover.side and ally.name != self.mover.name and not ally.secret
        ]
