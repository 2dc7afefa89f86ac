"""Cheapest-first search, for any notion of a place and of a cost."""

import heapq
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from typing import Generic, TypeVar

from rules.effort import spend
from rules.geometry.cells import Cell

Node = TypeVar("Node", bound=Hashable)
# Compared left to right: the price first, then whatever breaks ties.
Cost = tuple[float, ...]
NODE_EFFORT = 8


class Search(Generic[Node]):
    """Iterates over the nodes that can be reached, each once, with its least cost.

    `extend` gives each next node with the whole cost of getting there, which must not fall.
    `estimate` steers toward a goal, and must never overrate the price that remains.
    """

    def __init__(
        self,
        start: Node,
        zero: Cost,
        extend: Callable[[Node, Cost], Iterable[tuple[Node, Cost]]],
        estimate: Callable[[Node], float] = lambda _: 0,
    ) -> None:
        self.costs: dict[Node, Cost] = {start: zero}
        self._start = start
        self._extend = extend
        self._estimate = estimate
        self._parents: dict[Node, Node] = {}

    def __iter__(self) -> Iterator[tuple[Node, Cost]]:
        arrival = count()
        zero = self.costs[self._start]
        queue = [(zero, next(arrival), self._start, zero)]
        while queue:
            _, _, node, cost = heapq.heappop(queue)
            if cost > self.costs[node]:
                continue
            yield node, cost
            spend(NODE_EFFORT)
            for onward, total in self._extend(node, cost):
                if onward not in self.costs or total < self.costs[onward]:
                    self.costs[onward] = total
                    self._parents[onward] = node
                    rank = (total[0] + self._estimate(onward), *total[1:])
                    heapq.heappush(queue, (rank, next(arrival), onward, total))

    def path(self, node: Node) -> list[Node]:
        """From the start to a node that the search has reached."""
        nodes = [node]
        while nodes[-1] != self._start:
            nodes.append(self._parents[nodes[-1]])
        return nodes[::-1]

    def path_to(self, is_goal: Callable[[Node], bool]) -> list[Node] | None:
        return next((self.path(node) for node, _ in self if is_goal(node)), None)


def detour(start: Cell, goal: Cell, cell: Cell) -> int:
    """How far a cell lies off the straight line. As a tie-breaker, it keeps paths natural."""
    return abs((goal.x - start.x) * (cell.y - start.y) - (goal.y - start.y) * (cell.x - start.x))
