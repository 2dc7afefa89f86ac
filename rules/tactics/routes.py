"""The route planner: the cheapest way to a cell or next to a piece, on any board."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from itertools import islice, pairwise
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from rules.effort import spend
from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.geometry.space import OpenSpace, TiledSpace
from rules.geometry.terrain import EASY_RISE, SLOW_GROUND
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.zones import Zone
from rules.tactics.battlefield import Battlefield
from rules.tactics.long_moves import LONGEST_SHORT_MOVE, LongMoves
from rules.tactics.open_routes import OpenRoutes
from rules.tactics.step_table import StepTable
from rules.tactics.steps import Route, Step
from rules.tactics.tile_search import Aim, TileSearch
from rules.tactics.zones import entered
from rules.visibility.known import Known

S = TypeVar("S", bound=AnyState)
P = TypeVar("P", bound=Piece)
# How many places `route_toward` looks at before it settles for the nearest so far.
MOST_SCOUTED = 1200
# The effort of pricing one step, for each tile that the mover covers.
STEP_EFFORT = 3
# A move that may pass through foes will always go this much further to avoid them.
DETOUR_CELLS = 12
# While exploring a move has no limit, but the places that it can reach are listed up to here.
EXPLORING_REACH = 600


class Goal(NamedTuple):
    """A `cell`, or anywhere next to the piece named `beside`; with `flank`, opposite an ally."""

    cell: Cell | None = None
    beside: str | None = None
    via: Sequence[Cell] = ()
    altitude: int = 0
    flank: bool = False


class RoutePlanner(ABC, Generic[S, P]):
    """Plans one piece's moves, on what that piece could know.

    A system gives it `speed`, and overrides the other hooks where its rules differ. `toward` names
    a piece that the sender has chosen to go to, which is planned for even if it is secret.
    """

    battlefield_type: type[Battlefield[S, P]] = Battlefield
    # The least that a step of one cell can cost.
    cell_cost: ClassVar[float] = CELL_FEET
    # Whether a move of a single step is allowed, whatever it costs.
    one_step_always_fits: ClassVar[bool] = False

    def __init__(self, known: Known[S], mover: P, toward: str | None = None) -> None:
        self.battlefield = self.battlefield_type(known.as_seen_by(mover, toward).state)
        self.board, self.space, self.mover = known.board, self.battlefield.space, mover
        self._tables: dict[tuple[bool, int], StepTable] = {}
        # Set for a move that the GM lets through foes.
        self.ignore_foes = False
        self._avoided: frozenset[Cell] = frozenset()

    # Hooks

    @abstractmethod
    def speed(self) -> float:
        """How much the mover may spend on this move."""

    def fly_speed(self) -> float | None:
        """The same in the air, or None if it cannot fly."""
        return None

    def search_limit(self) -> float:
        """The most that a route may cost and still be found, to say what a long move would take."""
        return max(40 * self.cell_cost, 2 * self.speed(), self.fly_speed() or 0)

    def threat_slows(self) -> bool:
        """Whether a step out of a visible foe's threat costs double."""
        return False

    def can_step(self, here: Stand, there: Stand) -> bool:
        """Whether walls and terrain allow a step between neighbouring tiles."""
        space, (x, y) = self.space, there.at
        if not self.board.can_step(here.at, there.at, here.span) or space.bad_terrain(there):
            return False
        if not self.board.terrain or self.board.grid_kind == "hex":
            return True
        # An obstacle's corner cannot be cut, any more than a wall's. A chasm's can.
        beside = (
            (Cell(x, here.at.y), Cell(here.at.x, y)) if x != here.at.x and y != here.at.y else ()
        )
        return not any(space.bad_terrain(Stand(cell, here.span, altitude=1)) for cell in beside)

    def step_cost(self, here: Stand, there: Stand, cells: int) -> float:
        """What a step of that many cells costs. Slow ground doubles it, and a climb adds to it."""
        space, board, feet = self.space, self.board, cells * CELL_FEET
        slow = self.threat_slows() and any(
            not foe.secret for foe in self.battlefield.threats_at(self.mover, here)
        )
        zones = self.battlefield.slowed
        if not board.terrain and not zones:
            return 2 * feet if slow else feet
        if not slow and not there.altitude:
            fresh = set(space.tiles_under(there)) - set(space.tiles_under(here))
            slow = any(t in zones or board.ground(t).kind in SLOW_GROUND for t in fresh)
        rise = abs(space.elevation(there) - space.elevation(here)) - EASY_RISE
        return (2 * feet if slow else feet) + max(0, math.ceil(rise / CELL_FEET)) * CELL_FEET

    def risk(self, here: Stand, there: Stand) -> float:
        """Decides between equally cheap routes. By default, how many foes the step provokes."""
        return len(self.provoked(here, there))

    def provoked(self, here: Stand, there: Stand) -> Sequence[P]:
        """The foes that the step is expected to provoke."""
        return self.battlefield.provoked(self.mover, here, there)

    def is_beside(self, stand: Stand, other: P) -> bool:
        """Whether a move "to" the other piece may end there: in reach of a foe, next to an ally."""
        return self.space.reaches(stand, other.stand, self._approach(other))

    # Planning

    def route(self, goal: Goal, limit: float | None = None) -> Route | None:
        """The cheapest route, but round a harmful zone if the mover can afford the detour."""
        direct = self._cheapest(goal, self.search_limit() if limit is None else limit)
        if direct is None or not any(zone.harmful for zone in self.zones_on(direct)):
            return direct
        ends = (self.mover.stand.at, *goal.via, *filter(None, [goal.cell]))
        needed = {t for at in ends for t in self.space.tiles_under(Stand(at, self.mover.span))}
        harmful = (zone.tiles for zone in self.battlefield.state.acting_zones if zone.harmful)
        self._avoided = frozenset().union(*(t for t in harmful if t.isdisjoint(needed)))
        detour = self._cheapest(goal, direct.speed if self.fits(direct) else 2 * direct.cost)
        self._avoided = frozenset()
        return detour or direct

    def unlimited_route(self, goal: Goal) -> Route | None:
        """A route of any length. It passes through foes only if the way round them is far longer.

        The way round has a limit, or a foe in a doorway would have the whole board searched.
        """
        self.ignore_foes = True
        direct = self.route(goal, math.inf)
        self.ignore_foes = False
        if direct is None:
            return None
        tiled = isinstance(self.space, TiledSpace)
        if tiled and all(self._is_free(step.stand(self.mover)) for step in direct.steps):
            return direct
        longest = max(2 * direct.cost, direct.cost + DETOUR_CELLS * self.cell_cost, self.speed())
        return self.route(goal, longest) or direct

    def zones_on(self, route: Route) -> list[Zone]:
        """The zones that the route goes into."""
        state = self.battlefield.state
        stands = (
            [route.start, *(step.stand(self.mover) for step in route.steps)] if state.zones else []
        )
        return [zone for step in pairwise(stands) for zone in entered(state, self.space, *step)]

    def _cheapest(self, goal: Goal, limit: float) -> Route | None:
        """On foot; by air when the mover is aloft, or only flight will do."""
        aloft = bool(self.mover.stand.altitude or goal.altitude)
        walked = None if aloft else self._route(goal, limit, flying=False)
        if (walked and self.fits(walked)) or not (aloft or self.fly_speed()):
            return walked
        flown = self._route(goal, limit, flying=True)
        return flown if flown and (self.fits(flown) or not walked) else walked

    def fits(self, route: Route) -> bool:
        return route.cost <= route.speed or (self.one_step_always_fits and len(route.steps) == 1)

    def furthest(self, route: Route) -> Cell | None:
        """The last place on a route where the mover can afford to stop."""
        for count, step in reversed(list(enumerate(route.steps, 1))):
            affordable = self.fits(route._replace(steps=route.steps[:count]))
            if affordable and self.battlefield.can_stop(self.mover, step.stand(self.mover)):
                return step.to
        return None

    def toward(self, goal: Goal) -> Cell | None:
        """On tiles: where one move ends, on the way to a goal that is far off or out of reach."""
        route = self.route_toward(goal)
        return route and self.furthest(route)

    def route_toward(self, goal: Goal) -> Route | None:
        """On tiles: the way to a goal at any cost, or else to the nearest place that was found."""
        aim = self._aim(goal)
        search, best, least = self.search(aim=aim), None, math.inf
        for node, _, _ in islice(search, MOST_SCOUTED):
            arrived = self.is_goal(goal, search.stand(node))
            if arrived or math.dist(node.at, aim.at) < least:
                best, least = node, math.dist(node.at, aim.at)
            if arrived:
                break
        return best and self.route_of(search.steps_to(best))

    def reachable(self, budget: float | None = None) -> frozenset[Cell]:
        """The tiles that one move can end on, at the mover's present height."""
        start = self.mover.stand
        if budget is None and self.battlefield.state.exploring:
            budget = EXPLORING_REACH
        if budget is None:
            budget = (self.fly_speed() or 0) if start.altitude else self.speed()
        if isinstance(self.space, OpenSpace):
            return self._open_routes(start.altitude, flying=bool(start.altitude)).reachable(budget)
        is_long = budget * start.span > LONGEST_SHORT_MOVE * CELL_FEET
        if is_long and (long_moves := self._long_moves(budget)):
            return long_moves.reachable(self._is_free)
        places, can_stop = (
            {node.at for node, _, _ in self.search(budget)},
            self.battlefield.can_stop,
        )
        return frozenset(at for at in places if can_stop(self.mover, start._replace(at=at)))

    def is_goal(self, goal: Goal, stand: Stand) -> bool:
        """Whether a move toward the goal may end there."""
        if stand.altitude != goal.altitude or goal.beside is None:
            return (stand.at, stand.altitude) == (goal.cell, goal.altitude)
        battlefield, other = self.battlefield, self.battlefield.pieces[goal.beside]
        return (
            self.is_beside(stand, other)
            and (not goal.flank or battlefield.flanks_from(self.mover, stand, other))
            and battlefield.can_stop(self.mover, stand)
        )

    def search(
        self,
        limit: float = math.inf,
        aim: Aim | None = None,
        via: Sequence[Cell] = (),
        altitudes: Sequence[int] = (),
    ) -> TileSearch:
        """Every place on the tiles, cheapest first, for a choice that no `Goal` describes."""
        assert isinstance(self.space, TiledSpace)
        start, is_free, long_moves = self.mover.stand, cache(self._is_free), self._long_moves(limit)

        def price(here: Stand, there: Stand, cells: int) -> float | None:
            if long_moves and long_moves.worth_a_table(here):
                return long_moves.price(here, there, cells) if is_free(there) else None
            spend(STEP_EFFORT * here.span**2)
            allowed = is_free(there) and self.can_step(here, there)
            return self.step_cost(here, there, cells) if allowed else None

        return TileSearch(
            self.space,
            start,
            price,
            self.risk,
            self.cell_cost,
            altitudes or [start.altitude],
            via,
            aim,
            limit,
            self.one_step_always_fits,
        )

    def route_of(self, steps: Sequence[Step], *, flying: bool = False) -> Route:
        """A route of these steps, each marked with the foes that it provokes."""
        marked, here = [], self.mover.stand
        for step in steps:
            there = step.stand(self.mover)
            foes = tuple(foe.name for foe in self.provoked(here, there))
            marked.append(step.model_copy(update={"provokes": foes}) if foes else step)
            here = there
        return Route(self.mover.stand, marked, (self.fly_speed() or 0) if flying else self.speed())

    def _is_free(self, stand: Stand) -> bool:
        """Whether the mover can pass there, as far as other pieces and avoided zones go."""
        avoided = () if stand.altitude else self._avoided
        if avoided and any(tile in avoided for tile in self.space.tiles_under(stand)):
            return False
        others = () if self.ignore_foes else self.battlefield.occupants(self.mover, stand)
        return all(self.battlefield.may_pass(self.mover, other) for other in others)

    def _long_moves(self, limit: float) -> LongMoves | None:
        """None for a system with steps of its own, which a `StepTable` would get wrong."""
        planner, battlefield = type(self), type(self.battlefield)
        usual = (
            planner.can_step is RoutePlanner.can_step
            and planner.step_cost is RoutePlanner.step_cost
            and battlefield.bad_ground is Battlefield.bad_ground
            and battlefield.tiles_at is Battlefield.tiles_at
            and not self.one_step_always_fits
        )
        slows = self.threat_slows()
        return (
            LongMoves(self.battlefield, self.mover, limit, slows, self._tables) if usual else None
        )

    def _approach(self, other: P) -> int:
        friendly = other.side == self.mover.side
        return CELL_FEET if friendly else max(CELL_FEET, self.battlefield.reach(self.mover))

    def _aim(self, goal: Goal) -> Aim:
        if goal.beside is None:
            assert goal.cell is not None
            return Aim(goal.cell, goal.altitude)
        other = self.battlefield.pieces[goal.beside]
        slack = self._approach(other) // CELL_FEET + self.mover.span + other.span - 2
        return Aim(other.stand.at, goal.altitude, slack)

    def _route(self, goal: Goal, limit: float, *, flying: bool) -> Route | None:
        if isinstance(self.space, OpenSpace):
            routes = self._open_routes(goal.altitude, flying=flying)
            other = self.battlefield.pieces.get(goal.beside or "")
            places = routes.places_beside(other) if other else filter(None, [goal.cell])
            ends = [
                p for p in places if self.is_goal(goal, Stand(p, self.mover.span, goal.altitude))
            ]
            steps = routes.cheapest(goal.via, ends, limit)
        else:
            low, high = sorted((self.mover.stand.altitude, goal.altitude))
            # Two levels more than either end are enough to pass over a foe and out of its reach.
            levels = range(low - low % CELL_FEET, high + 3 * CELL_FEET, CELL_FEET) if flying else ()
            search = self.search(limit, self._aim(goal), goal.via, sorted({low, high, *levels}))
            arrivals = (node for node, _, _ in search if self.is_goal(goal, search.stand(node)))
            steps = next(map(search.steps_to, arrivals), None)
        return None if steps is None else self.route_of(steps, flying=flying)

    def _open_routes(self, altitude: int, *, flying: bool) -> OpenRoutes:
        assert isinstance(self.space, OpenSpace)
        battlefield, slows = self.battlefield, self.threat_slows()
        return OpenRoutes(
            battlefield,
            self.space,
            self.mover,
            altitude,
            flying,
            slows,
            self.ignore_foes,
            self._avoided,
        )


AnyPlanner = RoutePlanner[Any, Any]
