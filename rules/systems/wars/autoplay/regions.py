"""The ground that a unit could get to in any number of turns, such as its island or its sea."""

from functools import cached_property

from rules.caching import MEGABYTE, Cache
from rules.geometry.cells import Cell
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.piece import Unit
from rules.tactics.battlefield import visible

# A region with more squares than this is taken to be the whole board.
MOST_SQUARES = 1200
SQUARE_BYTES = 400
MAPS = Cache(4 * MEGABYTE, least=4)


class Region:
    """With no `squares`, it is the whole board."""

    def __init__(self, squares: frozenset[Cell] = frozenset()) -> None:
        self._squares = squares
        self._near: dict[tuple[Cell, int], bool] = {}

    def reaches(self, cell: Cell, squares: int = 1) -> bool:
        """Whether some square of the region is within that range of the cell."""
        if not self._squares:
            return True
        if (cell, squares) not in self._near:
            gaps = ((abs(own.x - cell.x), abs(own.y - cell.y)) for own in self._squares)
            self._near[cell, squares] = any(max(gap) + min(gap) // 2 <= squares for gap in gaps)
        return self._near[cell, squares]


EVERYWHERE = Region()


class _Map(dict[Cell, Region]):
    """The regions found so far, for one way of moving on one board."""

    weight = MOST_SQUARES * SQUARE_BYTES // 2


def gait_of(unit: Unit) -> tuple[bool, ...]:
    """Units with the same gait can enter the same squares."""
    return unit.can("flying"), unit.ignores_terrain, unit.can("naval"), unit.can("bulky")


class Regions:
    """Terrain, roads and walls divide the board. Units and closed doors do not."""

    def __init__(self, battlefield: WarsBattlefield) -> None:
        self._battlefield = battlefield
        self._maps: dict[tuple[bool, ...], _Map] = {}

    @cached_property
    def fixtures(self) -> list[Unit]:
        """The roads and the built walls."""
        return visible(self._battlefield.having("road") + self._battlefield.having("blockade"))

    @cached_property
    def layout(self) -> tuple[tuple[str, Cell | None], ...]:
        return tuple((piece.kind, piece.at) for piece in self.fixtures)

    def around(self, unit: Unit, start: Cell) -> Region:
        """Where the unit could go if it stood there."""
        if unit.can("flying"):
            return EVERYWHERE
        if (gait := gait_of(unit)) not in self._maps:
            self._maps[gait] = MAPS.get((self._battlefield.board, self.layout, gait), _Map)
        found = self._maps[gait]
        if start in found:
            return found[start]
        squares = self._flood(unit, start)
        region = EVERYWHERE if len(squares) > MOST_SQUARES else Region(frozenset(squares))
        # A unit stranded on ground that it could not enter joins what is divided for the others.
        if self._battlefield.terrain_cost(unit, start):
            found.update(dict.fromkeys(squares, region))
        return region

    def _flood(self, unit: Unit, start: Cell) -> set[Cell]:
        battlefield, board = self._battlefield, self._battlefield.board
        walls = {piece.at for piece in self.fixtures if piece.can("blockade")}
        squares, edge = {start}, [start]
        while edge and len(squares) <= MOST_SQUARES:
            here = edge.pop()
            for there in board.tiles.neighbours(here):
                if there in squares or there in walls or not battlefield.terrain_cost(unit, there):
                    continue
                if board.doors or battlefield.can_cross(unit, here, there):
                    squares.add(there)
                    edge.append(there)
        return squares
