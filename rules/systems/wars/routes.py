"""What a step costs in a war, and how far each pace goes."""

from collections.abc import Sequence
from functools import cache, partial

from rules.geometry.cells import Stand
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.piece import Unit
from rules.systems.wars.scores import slowed, speed_of
from rules.systems.wars.state import Pace, WarsState
from rules.tactics.routes import Goal, RoutePlanner
from rules.tactics.steps import Route, Step
from rules.visibility.known import Known

# What each pace multiplies the unit's speed by.
PACES: dict[Pace, int] = {"single": 1, "double": 2, "run": 3}


class WarsPlanner(RoutePlanner[WarsState, Unit]):
    battlefield_type = WarsBattlefield
    battlefield: WarsBattlefield
    cell_cost = 1
    one_step_always_fits = True

    def __init__(self, known: Known[WarsState], mover: Unit, pace: Pace = "single") -> None:
        super().__init__(known, mover)
        battlefield, self.pace = self.battlefield, pace
        self._speed = max(0, speed_of(battlefield, mover).total)
        self._slowing = 2 if slowed(battlefield.state, mover) else 1
        # A search asks about each square from all eight sides.
        self._can_enter = cache(partial(battlefield.can_enter, mover))
        self._terrain_cost = cache(partial(battlefield.terrain_cost, mover))
        self._provoked = cache(lambda here: battlefield.provoked(mover, here, here))

    def speed(self) -> float:
        return self._speed * PACES[self.pace]

    def search_limit(self) -> float:
        return self._speed * PACES["run"]

    def at_pace(self, route: Route, pace: Pace) -> Route:
        return route._replace(speed=self._speed * PACES[pace])

    def can_step(self, here: Stand, there: Stand) -> bool:
        can_cross = self.battlefield.can_cross
        return self._can_enter(there.at) and can_cross(self.mover, here.at, there.at)

    def step_cost(self, here: Stand, there: Stand, cells: int) -> float:
        return cells * self._terrain_cost(there.at) * self._slowing

    def provoked(self, here: Stand, there: Stand) -> Sequence[Unit]:
        return self._provoked(here)

    def is_beside(self, stand: Stand, other: Unit) -> bool:
        return stand.at != other.at and self.battlefield.touches(stand.at, other.square)

    def is_goal(self, goal: Goal, stand: Stand) -> bool:
        """A move never ends where it began."""
        return stand.at != self.mover.at and super().is_goal(goal, stand)

    def route_of(self, steps: Sequence[Step], *, flying: bool = False) -> Route:
        """A move of a single square provokes nobody, unless it is the turn's second move."""
        if len(steps) == 1 and (self.mover.actions != 1 or self.mover.acted):
            return Route(self.mover.stand, list(steps), self.speed())
        return super().route_of(steps)
