"""Hex grids, flat-topped and pointy-topped."""

import math
from collections.abc import Collection
from functools import cached_property
from typing import TypeVar

from rules.geometry.cells import Cell, Point
from rules.geometry.grids import HEX_COLUMN, HEX_RADIUS, Tiling
from rules.refusals import Unreadable
from rules.words import listed

AXIAL_COMPASS = {
    "n": (0, -1),
    "ne": (1, -1),
    "se": (1, 0),
    "s": (0, 1),
    "sw": (-1, 1),
    "nw": (-1, 0),
}
# Each side of a pointy-topped hex, and the side of a flat-topped hex that it mirrors.
TRANSPOSED_COMPASS = {"ne": "sw", "e": "s", "se": "se", "sw": "ne", "w": "n", "nw": "nw"}
Pair = TypeVar("Pair", Cell, Point)


class Hexes(Tiling):
    """Flat-topped. Every second column, starting with B, sits half a hex down."""

    noun = "hex"

    @property
    def extent(self) -> Point:
        return Point(HEX_COLUMN * self.columns + HEX_RADIUS / 2, self.rows + 0.5)

    def centre(self, cell: Cell, span: int = 1) -> Point:
        if span == 1:
            return Point(HEX_RADIUS + cell.x * HEX_COLUMN, cell.y + 0.5 + cell.x % 2 / 2)
        centres = [self.centre(part) for part in self.footprint(cell, span)]
        return Point(*(sum(axis) / len(centres) for axis in zip(*centres, strict=True)))

    def at(self, point: Point) -> Cell:
        guess = Cell(math.floor(point.x / HEX_COLUMN), math.floor(point.y))
        return min([guess, *self.around(guess)], key=lambda c: math.dist(self.centre(c), point))

    def outline(self, cell: Cell) -> tuple[Point, ...]:
        x, y = self.centre(cell)
        half = HEX_RADIUS / 2
        top = Point(x - half, y - 0.5), Point(x + half, y - 0.5), Point(x + HEX_RADIUS, y)
        return *top, Point(x + half, y + 0.5), Point(x - half, y + 0.5), Point(x - HEX_RADIUS, y)

    def around(self, cell: Cell) -> list[Cell]:
        return [_shifted(cell, dq, dr) for dq, dr in AXIAL_COMPASS.values()]

    def steps(self, a: Cell, b: Cell) -> int:
        dq, dr = b.x - a.x, (b.y - b.x // 2) - (a.y - a.x // 2)
        return max(abs(dq), abs(dr), abs(dq + dr))

    def within(self, cell: Cell, steps: int) -> list[Cell]:
        return [near for near in super().within(cell, steps) if self.steps(cell, near) <= steps]

    def footprint(self, cell: Cell, span: int = 1) -> tuple[Cell, ...]:
        """1, 3, 7 or 12 hexes, named by the top hex of their leftmost column."""
        return tuple(
            _shifted(cell, dq, dr)
            for dq in range(span)
            for dr in range(-((span - 1) // 2), span // 2 + 1)
            if 0 <= dq + dr < span
        )

    def toward(self, cell: Cell, compass: str, cells: float = 1) -> Cell:
        _check_side(compass, AXIAL_COMPASS)
        dq, dr = AXIAL_COMPASS[compass]
        return _shifted(cell, dq * int(cells), dr * int(cells))


class PointyHexes(Tiling):
    """Pointy-topped. Every second row, starting with 2, sits half a hex to the right.

    This is the flat-topped grid with x and y swapped, so that grid does all the geometry.
    """

    noun = "hex"

    @cached_property
    def _flat(self) -> Hexes:
        return Hexes(self.rows, self.columns)

    @property
    def extent(self) -> Point:
        return transposed(self._flat.extent)

    def centre(self, cell: Cell, span: int = 1) -> Point:
        return transposed(self._flat.centre(transposed(cell), span))

    def at(self, point: Point) -> Cell:
        return transposed(self._flat.at(transposed(point)))

    def outline(self, cell: Cell) -> tuple[Point, ...]:
        first, *rest = map(transposed, self._flat.outline(transposed(cell)))
        return first, *reversed(rest)

    def around(self, cell: Cell) -> list[Cell]:
        return list(map(transposed, self._flat.around(transposed(cell))))

    def steps(self, a: Cell, b: Cell) -> int:
        return self._flat.steps(transposed(a), transposed(b))

    def within(self, cell: Cell, steps: int) -> list[Cell]:
        return [near for near in super().within(cell, steps) if self.steps(cell, near) <= steps]

    def footprint(self, cell: Cell, span: int = 1) -> tuple[Cell, ...]:
        """1, 3, 7 or 12 hexes, named by the leftmost hex of their top row."""
        return tuple(map(transposed, self._flat.footprint(transposed(cell), span)))

    def toward(self, cell: Cell, compass: str, cells: float = 1) -> Cell:
        _check_side(compass, TRANSPOSED_COMPASS)
        return transposed(self._flat.toward(transposed(cell), TRANSPOSED_COMPASS[compass], cells))


def transposed(pair: Pair) -> Pair:
    return type(pair)(pair[1], pair[0])


def _check_side(compass: str, sides: Collection[str]) -> None:
    if compass not in sides:
        raise Unreadable(f"Hexes have no side to the {compass}. Use {listed(sides, 'or')}.")


def _shifted(cell: Cell, dq: int, dr: int) -> Cell:
    column = cell.x + dq
    return Cell(column, cell.y - cell.x // 2 + dr + column // 2)
