"""What a step costs, and the cheapest way to get somewhere."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.geometry.search import Cost, Search, detour
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import StancesState

BLOCKING = ("obstacle", "impassable")
# Feet that can be dropped in a step, or scaled with a test.
MOST_HEIGHT = 10
# How far a way is looked for, in AP: enough to say what a long move would cost.
SEARCHED = 24


def rise(board: Board, a: Cell, b: Cell) -> int:
    return board.ground(b).elevation - board.ground(a).elevation


def step_cost(board: Board, a: Cell, b: Cell) -> int:
    across = abs(a.x - b.x) + abs(a.y - b.y)
    climbing = 2 * math.ceil(max(0, rise(board, a, b)) / 2)
    return across + climbing + (board.ground(b).kind == "difficult")


def path_cost(board: Board, path: Sequence[Cell]) -> int:
    return sum(step_cost(board, a, b) for a, b in pairwise(path))


class Routes:
    """A piece passes through allies and over the fallen, and stops only where nobody stands."""

    def __init__(self, known: StancesState, piece: Combatant) -> None:
        self.board = known.board
        self.start = piece.cell
        others = [p for p in known.pieces.values() if not p.defeated and p.name != piece.name]
        # A secret piece bends nobody's path, even when the GM who gives the order can see it.
        self.taken = {p.cell: p for p in others if not p.secret or piece.secret}
        self._foes = {cell for cell, other in self.taken.items() if other.side != piece.side}

    def can_step(self, a: Cell, b: Cell) -> bool:
        board = self.board
        return (
            b not in self._foes
            and board.ground(b).kind not in BLOCKING
            and rise(board, a, b) >= -MOST_HEIGHT
            and board.can_step(a, b)
        )

    def _search(self, start: Cell, most: int, goal: Cell | None = None) -> Search[Cell]:
        def extend(cell: Cell, cost: Cost) -> Iterator[tuple[Cell, Cost]]:
            for onward in self.board.tiles.neighbours(cell):
                price = cost[0] + step_cost(self.board, cell, onward)
                if price <= most and self.can_step(cell, onward):
                    yield (
                        onward,
                        (price, cost[1] + 1, cost[2] + detour(start, goal or start, onward)),
                    )

        def estimate(cell: Cell) -> int:
            return max(0, abs(goal.x - cell.x) + abs(goal.y - cell.y) - 2) if goal else 0

        return Search(start, (0, 0, 0), extend, estimate)

    def reachable(self, points: int) -> dict[Cell, int]:
        found = self._search(self.start, points)
        return {cell: int(cost[0]) for cell, cost in found if cell not in self.taken}

    def through(self, stops: Sequence[Cell], beside: Cell | None = None) -> list[Cell] | None:
        """By way of each stop, and then on to a free square next to `beside`."""
        path = [self.start]
        for stop in stops:
            leg = self._search(path[-1], SEARCHED, stop).path_to(stop.__eq__)
            if leg is None:
                return None
            path += leg[1:]
        if beside is None:
            return path
        sides = set(self.board.tiles.neighbours(beside)) - self.taken.keys()
        goals = {cell for cell in sides if not self.board.walled_off(cell, beside)}
        leg = self._search(path[-1], SEARCHED, beside).path_to(goals.__contains__)
        return path + leg[1:] if leg else None

    def furthest(self, path: Sequence[Cell], points: int) -> Cell | None:
        """The last place along a path where those points let it stop."""
        stops = (
            cell
            for index, cell in reversed(list(enumerate(path)))
            if cell not in self.taken and path_cost(self.board, path[: index + 1]) <= points
        )
        return next((cell for cell in stops if cell != self.start), None)

    def toward(self, goal: Cell, points: int) -> Cell | None:
        """As near to a piece as those points go."""
        if path := self.through((), goal):
            return self.furthest(path, points)
        nearest = min(self.reachable(points), key=lambda c: math.dist(c, goal), default=self.start)
        return nearest if nearest != self.start else None
