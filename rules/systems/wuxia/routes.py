"""Finding the path with the lowest difficulty that still reaches the goal."""

from collections.abc import Callable
from functools import cache

from rules.geometry.cells import Cell, Stand
from rules.systems.wuxia.battlefield import WuxiaBattlefield
from rules.systems.wuxia.difficulty import Difficulties
from rules.systems.wuxia.piece import HEX_FEET, Warrior
from rules.systems.wuxia.state import WuxiaState
from rules.tactics.routes import Goal, RoutePlanner
from rules.tactics.steps import Route
from rules.visibility.known import Known

FREE_HEXES = 2
LONGEST_PATH = 40
# A stretch goes this many hexes out of its way for any easier path.
SMALL_DETOUR = 2


def hexes_for(result: int) -> int:
    """How far a stretch goes."""
    return max(FREE_HEXES, result // HEX_FEET)


class WuxiaPlanner(RoutePlanner[WuxiaState, Warrior]):
    """`best_result` makes it plan a stretch, and is the most that the mover's roll can count."""

    battlefield_type = WuxiaBattlefield
    battlefield: WuxiaBattlefield
    best_result: int | None = None

    def __init__(
        self,
        known: Known[WuxiaState],
        mover: Warrior,
        toward: str | None = None,
        *,
        lightfoot: bool = False,
    ) -> None:
        super().__init__(known, mover, toward)
        self.difficulties = Difficulties(self.battlefield, mover, lightfoot=lightfoot)
        self._worst = cache(self.difficulties.worst)
        self._easy_enough: Callable[[Cell], bool] = lambda _: True

    def speed(self) -> float:
        return HEX_FEET * (FREE_HEXES if self.best_result is None else LONGEST_PATH)

    def search_limit(self) -> float:
        return HEX_FEET * LONGEST_PATH

    def can_step(self, here: Stand, there: Stand) -> bool:
        return self._easy_enough(there.at) and self.battlefield.can_step(here.at, there.at)

    def step_cost(self, here: Stand, there: Stand, cells: int) -> float:
        """Hard ground takes a roll, not more distance."""
        return HEX_FEET

    def risk(self, here: Stand, there: Stand) -> float:
        return self._worst(there.at)

    def is_beside(self, stand: Stand, other: Warrior) -> bool:
        """Height does not count."""
        adjacent = self.board.tiles.steps(stand.at, other.cell) == 1
        return adjacent and not self.board.walled_off(stand.at, other.cell)

    def route(self, goal: Goal, limit: float | None = None) -> Route | None:
        """Of the routes that are short enough, the one whose hardest hex is easiest.

        `limit` is ignored: even the GM cannot waive `LONGEST_PATH`.
        """
        self._easy_enough = lambda _: True
        route = super().route(goal)
        if route is None or not route.steps:
            return route
        longest = HEX_FEET * self._longest_detour(route)
        while worst := max(map(self._worst, route.cells[1:])):
            self._easy_enough = lambda cell: self._worst(cell) < worst
            if (easier := super().route(goal, longest)) is None:
                break
            route = easier
        return route

    def within_reach(self, hexes: int, result: float) -> frozenset[Cell]:
        """The other hexes that a move of that length and result could end in."""
        self._easy_enough = cache(lambda cell: self.difficulties.likely(cell) <= result)
        return self.reachable(HEX_FEET * hexes) - {self.mover.cell}

    def _longest_detour(self, shortest: Route) -> int:
        """In hexes. A stretch's detour is small, or easier to roll than what it avoids."""
        hexes = len(shortest.steps)
        if self.best_result is None:
            return max(hexes, FREE_HEXES)
        avoided = max(map(self.difficulties.likely, shortest.cells[1:]))
        limit = min(max(hexes + SMALL_DETOUR, int(avoided) // HEX_FEET), LONGEST_PATH)
        farthest = hexes_for(self.best_result)
        # A detour must not put a goal that the best roll could reach beyond that roll.
        return min(limit, farthest) if hexes <= farthest else limit
