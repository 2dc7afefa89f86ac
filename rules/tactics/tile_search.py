"""The cheapest ways over squares and hexes, for any cost of a step."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, starmap
from typing import NamedTuple

from rules.geometry.cells import Cell, Stand
from rules.geometry.hexes import transposed
from rules.geometry.search import Cost, Search
from rules.geometry.space import TiledSpace
from rules.tactics.steps import Step


class Node(NamedTuple):
    """`odd` means that the next diagonal counts double. `leg` counts the waypoints passed."""

    at: Cell
    altitude: int
    odd: bool = False
    leg: int = 0


class Aim(NamedTuple):
    """Steers a search. Every goal must be at its altitude, and within `slack` steps of its cell."""

    at: Cell
    altitude: int = 0
    slack: int = 0


@dataclass
class TileSearch:
    """Iterates over the places that can be reached, cheapest first, each with its cost and risk.

    Of equally cheap ways it takes the least risky, then the shortest, then the straightest.

    price: a step's cost, given its length in cells; None if it cannot be taken.
    cell_cost: the least that one cell can cost. A cheaper price would make it miss routes.
    altitudes: the heights that the mover may use, in order.
    one_step: whether a single step is allowed even past the limit.
    """

    space: TiledSpace
    start: Stand
    price: Callable[[Stand, Stand, int], float | None]
    risk: Callable[[Stand, Stand], float]
    cell_cost: float
    altitudes: Sequence[int] = (0,)
    via: Sequence[Cell] = ()
    aim: Aim | None = None
    limit: float = math.inf
    one_step: bool = False

    def __post_init__(self) -> None:
        self._hexes = self.space.board.grid_kind == "hex"
        self._estimate, self._after_leg = cache(self._least_left), cache(self._least_after)
        first = self._node(self.start.at, self.start.altitude, False, 0)
        self._search = Search(first, (0, 0, 0, 0), self._extend, self._estimate)

    def __iter__(self) -> Iterator[tuple[Node, float, float]]:
        """Only places reached after the last waypoint."""
        for node, cost in self._search:
            if node.leg == len(self.via):
                yield node, cost[0], cost[1]

    def stand(self, node: Node) -> Stand:
        return Stand(node.at, self.start.span, node.altitude)

    def steps_to(self, node: Node) -> list[Step]:
        costs = self._search.costs
        path = self._search.path(node)[1:]
        return [Step(to=n.at, altitude=n.altitude, spent=costs[n][0]) for n in path]

    def _node(self, at: Cell, altitude: int, odd: bool, leg: int) -> Node:
        while leg < len(self.via) and at == self.via[leg]:
            leg += 1
        return Node(at, altitude, odd, leg)

    def _extend(self, node: Node, cost: Cost) -> Iterator[tuple[Node, Cost]]:
        spent, risk, steps, wander = cost
        here, via, costs = self.stand(node), self.via, self._search.costs
        source = via[node.leg - 1] if node.leg else self.start.at
        target = via[node.leg] if node.leg < len(via) else self.aim.at if self.aim else source
        free_step = self.one_step and not steps
        for at, altitude, axes in self._neighbours(node):
            cells, odd = self._length(axes, node.odd)
            onward = self._node(at, altitude, odd, node.leg)
            # Pricing is the slow part, so first rule out what even the least price cannot help.
            least = spent + cells * self.cell_cost
            if (known := costs.get(onward)) and known[0] < least:
                continue
            most = math.inf if free_step else self.limit - self._estimate(onward)
            if least > most:
                continue
            there = Stand(at, here.span, altitude)
            price = self.price(here, there, cells)
            if price is not None and spent + price <= most:
                off_line = self._off_line(source, target, there.at)
                danger = self.risk(here, there)
                yield onward, (spent + price, risk + danger, steps + 1, wander + off_line)

    def _neighbours(self, here: Node) -> Iterator[tuple[Cell, int, int]]:
        """Each place and altitude, with the number of axes that the step moves along."""
        (x, y), level = here.at, self.altitudes.index(here.altitude)
        around = self.space.board.tiles.around(here.at)
        for altitude in self.altitudes[max(0, level - 1) : level + 2]:
            climbs = altitude != here.altitude
            if climbs:
                yield here.at, altitude, 1
            for cell in () if climbs and self._hexes else around:
                axes = 1 if self._hexes else (cell.x != x) + (cell.y != y) + climbs
                yield cell, altitude, axes

    def _length(self, axes: int, odd: bool) -> tuple[int, bool]:
        """A step's length in cells, and whether the next diagonal then counts double."""
        if axes == 1 or self.space.diagonal == "equal":
            return 1, odd
        return (axes, odd) if self.space.diagonal == "double" else (1 + odd, not odd)

    def _least_left(self, node: Node) -> float:
        """A lower bound on the cost from here, through the remaining waypoints, to a goal."""
        if node.leg == len(self.via):
            return self._least_to_aim(node.at, node.altitude)
        cells = self.space.board.tiles.steps(node.at, self.via[node.leg])
        return max(
            cells * self.cell_cost + self._after_leg(node.leg),
            self._least_to_aim(node.at, node.altitude),
        )

    def _least_after(self, leg: int) -> float:
        """The same from that waypoint on, leaving out any climb."""
        cells = sum(starmap(self.space.board.tiles.steps, pairwise(self.via[leg:])))
        last = self._least_to_aim(self.via[-1], self.aim.altitude) if self.aim else 0
        return cells * self.cell_cost + last

    def _least_to_aim(self, at: Cell, altitude: int) -> float:
        if self.aim is None:
            return 0
        levels = abs(self.altitudes.index(altitude) - self.altitudes.index(self.aim.altitude))
        cells = self.space.cells_between(at, self.aim.at, levels)
        # On squares, each step of slack may be a diagonal that counts double.
        return max(0, cells - self.aim.slack * (1 if self._hexes else 2)) * self.cell_cost

    def _off_line(self, start: Cell, goal: Cell, cell: Cell) -> float:
        """How far a cell lies off the straight line, to keep paths looking natural."""
        if self._hexes and self.space.board.pointy:
            start, goal, cell = transposed(start), transposed(goal), transposed(cell)
        down, far = cell.y - start.y + 0.0, goal.y - start.y + 0.0
        if self._hexes:
            down += (cell.x % 2 - start.x % 2) / 2
            far += (goal.x % 2 - start.x % 2) / 2
        return abs((goal.x - start.x) * down - far * (cell.x - start.x))
