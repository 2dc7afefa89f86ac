"""What a step costs in AP, for the shared route planner."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rules.geometry.cells import Cell, Stand
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import StancesState
from rules.tactics.routes import RoutePlanner
from rules.tactics.steps import Route, Step

# How far a route is looked for, in AP: enough to say what a long move would cost.
SEARCHED = 24


def path_cost(state: StancesState, path: Sequence[Cell]) -> int:
    return sum(_step_cost(state, a, b) for a, b in pairwise(path))


def route_along(state: StancesState, path: Sequence[Cell], speed: float = math.inf) -> Route:
    """An intent stores its path as cells. This makes a route of them again."""
    costs = accumulate(_step_cost(state, a, b) for a, b in pairwise(path))
    steps = [Step(to=cell, spent=cost) for cell, cost in zip(path[1:], costs, strict=True)]
    return Route(Stand(path[0]), steps, speed)


def _step_cost(state: StancesState, a: Cell, b: Cell) -> int:
    board = state.board
    ground = board.ground(b)
    slow = ground.kind == "difficult" or any(
        z.difficult and not z.hidden and b in z.tiles for z in state.zones
    )
    climbing = 2 * math.ceil(max(0, ground.elevation - board.ground(a).elevation) / 2)
    return abs(a.x - b.x) + abs(a.y - b.y) + climbing + slow


class StancesPlanner(RoutePlanner[StancesState, Combatant]):
    battlefield_type = StancesBattlefield
    battlefield: StancesBattlefield
    cell_cost = 1

    def speed(self) -> float:
        return min(self.mover.ap, self.mover.movement_left)

    def search_limit(self) -> float:
        return SEARCHED

    def can_step(self, here: Stand, there: Stand) -> bool:
        return self.battlefield.can_step(here.at, there.at)

    def step_cost(self, here: Stand, there: Stand, cells: int) -> float:
        return _step_cost(self.battlefield.state, here.at, there.at)

    def is_beside(self, stand: Stand, other: Combatant) -> bool:
        """On the next square, however far the mover reaches."""
        adjacent = self.board.tiles.steps(stand.at, other.cell) == 1
        return adjacent and not self.board.walled_off(stand.at, other.cell)

    def is_open(self, path: Sequence[Cell]) -> bool:
        """Whether the mover is at the path's start, and no wall, terrain or foe blocks it."""
        battlefield, mover = self.battlefield, self.mover
        return path[0] == mover.at and all(
            battlefield.can_step(a, b)
            and all(battlefield.may_pass(mover, other) for other in battlefield.at(b))
            for a, b in pairwise(path)
        )
