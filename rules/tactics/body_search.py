"""Every place that a rigid body of squares can slide to, worked out for a whole block at once."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rules.effort import spend
from rules.geometry.arrays import Flags, Indexes, centres, least_costs, maybe_near
from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.geometry.grids import COMPASS
from rules.tactics.step_table import LINE_EFFORT, PLACE_EFFORT
from rules.tactics.steps import Step
from rules.tactics.tile_search import Aim, Node, TileSearch

# Risk is added to a step's price in units too small to outweigh any difference in cost.
RISK_PRICE = 2**-20
Reached = tuple[Node, float, float]


class Obstacles(NamedTuple):
    """What a body meets besides walls.

    barred, slow, snares: cells that forbid, double the price of, or add risk to a step into them.
    taken: cells that it may not cover.
    watched: cells where it may provoke. `provokes` decides for each place that covers one.
    """

    barred: Collection[Cell]
    slow: Collection[Cell]
    snares: Collection[Cell]
    taken: Collection[Cell]
    watched: Collection[Cell]
    provokes: Callable[[Cell], bool]


@dataclass
class BodySearch:
    """Stands in for a `TileSearch`. `aimed` makes the one that finds the way to a chosen place."""

    reached: Sequence[Reached]
    aimed: Callable[[Aim], TileSearch]

    def __iter__(self) -> Iterator[Reached]:
        return iter(self.reached)

    def steps_to(self, node: Node) -> list[Step]:
        search = self.aimed(Aim(node.at))
        return next(search.steps_to(found) for found, _, _ in search if found.at == node.at)


class BodyTable:
    """The block of squares that a body can touch in `radius` steps. Arrays go row by row."""

    def __init__(self, board: Board, start: Cell, body: Sequence[Cell], radius: int) -> None:
        self._board, self._start, self._body = board, start, body
        # A border of one square keeps every step of a body that is on the board inside the arrays.
        self._left, self._top = (max(0, at - radius) - 1 for at in start)
        right = min(board.columns, start.x + max(cell.x for cell in body) + radius + 1)
        bottom = min(board.rows, start.y + max(cell.y for cell in body) + radius + 1)
        self._width, self._height = right + 1 - self._left, bottom + 1 - self._top
        spend(PLACE_EFFORT * self._width * self._height)
        rows, columns = np.divmod(np.arange(self._width * self._height), self._width)
        self._x, self._y = columns + self._left, rows + self._top
        self._border = (columns == 0) | (self._x == right) | (rows == 0) | (self._y == bottom)

    def reached(self, met: Obstacles, cell_cost: int, limit: float) -> list[Reached]:
        """Each place with its cost and risk, cheapest first. A diagonal costs half as much more."""
        barred = self._border | self._marked(met.barred)
        slow, snares = self._marked(met.slow), self._marked(met.snares)
        free = self._count(self._marked(met.taken) | self._border, self._body) == 0
        provokes = self._count(self._marked(met.watched), self._body) > 0
        provokes[provokes.copy()] = list(map(met.provokes, self._cells(provokes)))
        body, walled, edges = set(self._body), self._walled(), []
        for dx, dy in COMPASS.values():
            moved = {Cell(x + dx, y + dy) for x, y in body}
            entered = moved - body
            allowed = self._count(barred | walled[dx, dy], entered) == 0
            for across in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                # A wall that is met end on would split the body.
                joined = [c for c in entered if (c.x - across[0], c.y - across[1]) in moved]
                allowed &= self._count(walled[across], joined) == 0
            sources = np.flatnonzero(allowed & self._ahead(free, dx, dy))
            price = cell_cost * (1.5 if dx and dy else 1.0) * (1 + (self._count(slow, entered) > 0))
            price += RISK_PRICE * (provokes + self._count(snares, entered))
            edges.append((sources, (sources + dx + dy * self._width) % len(free), price[sources]))
        costs = np.where(self._marked([self._start]), 0, np.inf)
        sources, targets, prices = map(np.concatenate, zip(*edges, strict=True))
        costs = least_costs(costs, sources, targets, prices, limit + 0.5)
        found = np.isfinite(costs)
        totals = sorted(zip(costs[found].tolist(), self._cells(found), strict=True))
        return [(Node(at, 0), total // 1, total % 1 / RISK_PRICE) for total, at in totals]

    def _cells(self, places: Flags) -> list[Cell]:
        return list(map(Cell, self._x[places].tolist(), self._y[places].tolist()))

    def _marked(self, cells: Iterable[Cell]) -> Flags:
        marks = np.zeros((self._height, self._width), bool)
        for x, y in cells:
            if 0 <= x - self._left < self._width and 0 <= y - self._top < self._height:
                marks[y - self._top, x - self._left] = True
        return marks.ravel()

    def _ahead(self, marks: Flags, dx: int, dy: int) -> Flags:
        """For each place, the mark of the square that far from it."""
        return np.roll(marks, -dx - dy * self._width)

    def _count(self, marks: Flags, offsets: Iterable[Cell]) -> Indexes:
        counts = np.zeros(len(marks), np.intp)
        for dx, dy in offsets if marks.any() else ():
            counts += self._ahead(marks, dx, dy)
        return counts

    def _walled(self) -> dict[tuple[int, int], Flags]:
        """For each step, the squares that a wall keeps it from entering."""
        walls, walled = self._board.solid, {}
        ends = centres(self._board.tiles.centre, self._x, self._y)
        for dx, dy in (step for step in COMPASS.values() if step > (0, 0)):
            blocked = np.zeros(len(ends), bool)
            if not walls.empty:
                lines = np.stack([ends - (dx, dy), ends], axis=1)
                near = maybe_near(walls.shape, lines.mean(axis=1), 1)
                spend(LINE_EFFORT * int(near.sum()))
                blocked[near] = walls.blocks_each(lines[near].tolist())
            walled[dx, dy], walled[-dx, -dy] = blocked, self._ahead(blocked, dx, dy)
        return walled
