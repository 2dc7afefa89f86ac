"""Finding the path with the lowest difficulty that still reaches the goal."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rules.geometry.cells import Cell
from rules.geometry.search import Cost, Search
from rules.systems.wuxia.battlefield import Battlefield
from rules.systems.wuxia.piece import HEX_FEET

FREE_HEXES = 2
LONGEST_PATH = 40
# A stretch goes this far out of its way for any gain in difficulty.
SMALL_DETOUR = 2


def hexes_for(result: int) -> int:
    """How far a stretch goes."""
    return max(FREE_HEXES, result // HEX_FEET)


@dataclass(frozen=True)
class Planner:
    """Paths go from the mover through each of `stops`; with `beside`, up to the last."""

    battlefield: Battlefield
    stops: Sequence[Cell]
    beside: bool = False

    def shortest(self, limit: int = LONGEST_PATH, under: float = math.inf) -> list[Cell] | None:
        """Of at most `limit` hexes, each with a difficulty below `under`."""
        path = [self.battlefield.mover.cell]
        for index, stop in enumerate(self.stops, 1):
            beside = self.beside and index == len(self.stops)
            leg = self._leg(path[-1], stop, beside, limit - len(path) + 1, under)
            if leg is None:
                return None
            path += leg[1:]
        return path

    def easiest(self, path: list[Cell], limit: int) -> list[Cell]:
        """Improves on a path for as long as one within the limit has an easier worst hex."""
        while (worst := self._worst(path)) and (easier := self.shortest(limit, worst)):
            path = easier
        return path

    def stretch_limit(self, shortest: list[Cell], farthest: int) -> int:
        """A detour must be small, or easier to roll than what it avoids, and possible to finish."""
        hexes = len(shortest) - 1
        avoided = max(map(self.battlefield.likely_difficulty, shortest[1:]))
        limit = max(hexes + SMALL_DETOUR, int(avoided) // HEX_FEET)
        return min(limit, farthest if hexes <= farthest else limit, LONGEST_PATH)

    def _worst(self, path: Sequence[Cell]) -> int:
        return max(map(self.battlefield.worst_difficulty, path[1:]), default=0)

    def _leg(
        self, start: Cell, stop: Cell, beside: bool, limit: int, under: float
    ) -> list[Cell] | None:
        battlefield, tiles = self.battlefield, self.battlefield.board.tiles
        (x, y), aim = tiles.centre(start), tiles.centre(stop)

        def left(cell: Cell) -> int:
            return max(0, tiles.steps(cell, stop) - beside)

        def off_line(cell: Cell) -> float:
            at = tiles.centre(cell)
            return round(abs((aim.x - x) * (at.y - y) - (aim.y - y) * (at.x - x)), 3)

        def extend(cell: Cell, cost: Cost) -> Iterator[tuple[Cell, Cost]]:
            hexes, toil, drift = cost
            for near in tiles.neighbours(cell):
                if hexes + 1 + left(near) <= limit and battlefield.can_step(cell, near):
                    difficulty = battlefield.worst_difficulty(near)
                    if difficulty < under:
                        yield near, (hexes + 1, toil + difficulty, drift + off_line(near))

        def arrived(cell: Cell) -> bool:
            if not beside:
                return cell == stop
            empty = cell != stop and cell not in battlefield.standing
            return not left(cell) and empty and not battlefield.board.walled_off(cell, stop)

        return Search(start, (0, 0, 0), extend, left).path_to(arrived)


def within_reach(battlefield: Battlefield, hexes: int, result: float) -> frozenset[Cell]:
    """The empty hexes that a move of that length and result could end in."""

    def extend(cell: Cell, cost: Cost) -> Iterator[tuple[Cell, Cost]]:
        for near in battlefield.board.tiles.neighbours(cell) if cost[0] < hexes else ():
            if battlefield.likely_difficulty(near) <= result and battlefield.can_step(cell, near):
                yield near, (cost[0] + 1,)

    reached = Search(battlefield.mover.cell, (0,), extend)
    return frozenset(cell for cell, (far,) in reached if far and cell not in battlefield.standing)
