"""The cheapest way from one square to another, as the mover's side knows the board."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from rules.geometry.cells import Cell
from rules.geometry.search import Cost, Search, detour
from rules.systems.wars.battlefield import Battlefield, distance
from rules.systems.wars.piece import Unit
from rules.systems.wars.reach import threats
from rules.systems.wars.scores import slowed, speed_of

# How many places a search toward a far goal looks at before it settles for the nearest yet.
SCOUTED = 1200


class Node(NamedTuple):
    """`odd` says that the next diagonal counts double; `passed` counts the waypoints behind."""

    cell: Cell
    odd: bool = False
    passed: int = 0


class Route(NamedTuple):
    """From the mover's own square."""

    cells: list[Cell]
    cost: int

    @property
    def provokes(self) -> bool:
        """A move of a single square is safe."""
        return len(self.cells) > 2

    def fits(self, allowance: int) -> bool:
        return self.cost <= allowance or len(self.cells) == 2


class Planner:
    def __init__(self, battlefield: Battlefield, mover: Unit) -> None:
        self.battlefield, self.mover = battlefield, mover
        self.speed = max(0, speed_of(battlefield, mover).total)
        self._drag = 2 if slowed(battlefield.state, mover) else 1
        self._threats = cache(lambda cell: threats(battlefield, mover, cell))

    def provoked(self, route: Route) -> list[str]:
        left = route.cells[:-1] if route.provokes else []
        return list(dict.fromkeys(foe.name for cell in left for foe in self._threats(cell)))

    def to(self, goal: Cell, limit: float, via: Sequence[Cell] = ()) -> Route | None:
        return self._first(self._search(limit, goal, via), lambda cell: cell == goal, len(via))

    def next_to(self, goal: Cell, limit: float, via: Sequence[Cell] = ()) -> Route | None:
        def arrived(cell: Cell) -> bool:
            return cell != goal and self.battlefield.touches(cell, goal) and self._may_stop(cell)

        return self._first(self._search(limit, goal, via), arrived, len(via))

    def reachable(self, allowance: int) -> dict[Cell, Route]:
        search, routes = self._search(allowance), dict[Cell, Route]()
        for node, _ in search:
            if node.cell not in routes and self._may_stop(node.cell):
                routes[node.cell] = _route(search, node)
        return routes

    def toward(self, goal: Cell, allowance: int) -> Cell | None:
        """Where one move ends, on the way to a goal that may be many turns off."""
        search = self._search(float("inf"), goal)
        best = Node(self.mover.square)
        for node, _ in islice(search, SCOUTED):
            best = min(best, node, key=lambda place: distance(place.cell, goal))
            if distance(best.cell, goal) <= 1:
                break
        stops = (node for node in reversed(search.path(best)) if self._may_stop(node.cell))
        return next((node.cell for node in stops if _route(search, node).fits(allowance)), None)

    def _may_stop(self, cell: Cell) -> bool:
        return cell != self.mover.at and not self.battlefield.occupant(self.mover, cell)

    def _first(
        self, search: Search[Node], arrived: Callable[[Cell], bool], waypoints: int
    ) -> Route | None:
        ends = (node for node, _ in search if node.passed == waypoints and arrived(node.cell))
        return next((_route(search, node) for node in ends), None)

    def _search(
        self, limit: float, goal: Cell | None = None, via: Sequence[Cell] = ()
    ) -> Search[Node]:
        """Among equal costs it leaves the fewest threatened squares, then goes the straightest."""
        home = self.mover.square

        def reaching(cell: Cell, odd: bool, passed: int) -> Node:
            while passed < len(via) and via[passed] == cell:
                passed += 1
            return Node(cell, odd, passed)

        def extend(node: Node, cost: Cost) -> Iterator[tuple[Node, Cost]]:
            spent, risk, wander = cost
            risk += len(self._threats(node.cell))
            for cell in self.battlefield.board.tiles.around(node.cell):
                diagonal = cell.x != node.cell.x and cell.y != node.cell.y
                price = self.battlefield.step_cost(self.mover, node.cell, cell) * self._drag
                total = spent + price * (2 if diagonal and node.odd else 1)
                if price and (total <= limit or not spent):
                    off_line = detour(home, goal, cell) + diagonal if goal else 0
                    onward = reaching(cell, node.odd != diagonal, node.passed)
                    yield onward, (total, risk, wander + off_line)

        def estimate(node: Node) -> float:
            return max(0, distance(node.cell, goal) - 2) if goal else 0

        return Search(reaching(home, False, 0), (0, 0, 0), extend, estimate)


def _route(search: Search[Node], end: Node) -> Route:
    return Route([node.cell for node in search.path(end)], int(search.costs[end][0]))
