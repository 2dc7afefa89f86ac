"""Kinds of grid: where cells lie, and which are next to which. Hexes have their own module."""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from rules.geometry.cells import (
    CELL_FEET,
    Cell,
    Point,
    block_cells,
    cell_name,
    read_blocks,
    read_cell,
)
from rules.refusals import Unreadable

COMPASS = {
    "n": (0, -1),
    "ne": (1, -1),
    "e": (1, 0),
    "se": (1, 1),
    "s": (0, 1),
    "sw": (-1, 1),
    "w": (-1, 0),
    "nw": (-1, -1),
}
HEX_RADIUS = 1 / math.sqrt(3)
HEX_COLUMN = 1.5 * HEX_RADIUS
GRIDLESS_UNITS = 100 * CELL_FEET
FEET_POINT = re.compile(r"(\d{1,4}(?:\.\d+)?)\s*,\s*(\d{1,4}(?:\.\d+)?)")


@dataclass(frozen=True)
class Grid(ABC):
    """How places are named, and where they lie on the plane. `span` is a piece's width in cells."""

    columns: int
    rows: int

    @property
    @abstractmethod
    def tiles(self) -> "Tiling":
        """The cells that carry terrain and coordinates."""

    @abstractmethod
    def name(self, cell: Cell) -> str: ...

    @abstractmethod
    def read(self, text: str) -> Cell:
        """The place that the text names; refused when off the board."""

    @abstractmethod
    def read_many(self, text: str) -> tuple[Cell, ...]:
        """A list of places, in the order typed."""

    @abstractmethod
    def centre(self, cell: Cell, span: int = 1) -> Point: ...

    @abstractmethod
    def at(self, point: Point) -> Cell: ...

    @abstractmethod
    def fits(self, cell: Cell, span: int = 1) -> bool: ...

    @abstractmethod
    def toward(self, cell: Cell, compass: str, cells: float = 1) -> Cell: ...


class Tiling(Grid):
    noun: ClassVar[str]

    @property
    def tiles(self) -> "Tiling":
        return self

    @property
    @abstractmethod
    def extent(self) -> Point:
        """The bottom-right corner of the board."""

    @abstractmethod
    def outline(self, cell: Cell) -> tuple[Point, ...]:
        """The cell's corners, clockwise from the top left."""

    @abstractmethod
    def around(self, cell: Cell) -> list[Cell]:
        """The cells that touch this one, on the board or not."""

    @abstractmethod
    def steps(self, a: Cell, b: Cell) -> int:
        """Cells from one to the other, a diagonal counting as one."""

    @abstractmethod
    def footprint(self, cell: Cell, span: int = 1) -> tuple[Cell, ...]: ...

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell.x < self.columns and 0 <= cell.y < self.rows

    def fits(self, cell: Cell, span: int = 1) -> bool:
        return all(map(self.contains, self.footprint(cell, span)))

    def cells(self) -> list[Cell]:
        return block_cells(Cell(0, 0), Cell(self.columns - 1, self.rows - 1))

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [near for near in self.around(cell) if self.contains(near)]

    def within(self, cell: Cell, steps: int) -> list[Cell]:
        """The board's cells up to that many steps away, this one among them."""
        first = Cell(max(cell.x - steps, 0), max(cell.y - steps, 0))
        last = Cell(min(cell.x + steps, self.columns - 1), min(cell.y + steps, self.rows - 1))
        return block_cells(first, last)

    def name(self, cell: Cell) -> str:
        return cell_name(cell)

    def read(self, text: str) -> Cell:
        return self._on_board(read_cell(text))

    def read_many(self, text: str) -> tuple[Cell, ...]:
        blocks = [(self._on_board(a), self._on_board(b)) for a, b in read_blocks(text)]
        if sum((b.x - a.x + 1) * (b.y - a.y + 1) for a, b in blocks) > 4 * self.columns * self.rows:
            raise Unreadable(
                "That list repeats the same cells too many times. Name each cell once."
            )
        return tuple(cell for block in blocks for cell in block_cells(*block))

    def _on_board(self, cell: Cell) -> Cell:
        if not self.contains(cell):
            last = cell_name(Cell(self.columns - 1, self.rows - 1))
            raise Unreadable(f"{cell_name(cell)} is off the board, which runs from A1 to {last}.")
        return cell


class Squares(Tiling):
    noun = "square"

    @property
    def extent(self) -> Point:
        return Point(self.columns, self.rows)

    def centre(self, cell: Cell, span: int = 1) -> Point:
        return Point(cell.x + span / 2, cell.y + span / 2)

    def at(self, point: Point) -> Cell:
        return Cell(math.floor(point.x), math.floor(point.y))

    def outline(self, cell: Cell) -> tuple[Point, ...]:
        x, y = cell
        return Point(x, y), Point(x + 1, y), Point(x + 1, y + 1), Point(x, y + 1)

    def around(self, cell: Cell) -> list[Cell]:
        return [Cell(cell.x + dx, cell.y + dy) for dx, dy in COMPASS.values()]

    def steps(self, a: Cell, b: Cell) -> int:
        return max(abs(a.x - b.x), abs(a.y - b.y))

    def footprint(self, cell: Cell, span: int = 1) -> tuple[Cell, ...]:
        if span == 1:
            return (cell,)
        return tuple(block_cells(cell, Cell(cell.x + span - 1, cell.y + span - 1)))

    def toward(self, cell: Cell, compass: str, cells: float = 1) -> Cell:
        dx, dy = COMPASS[compass]
        return Cell(cell.x + dx * int(cells), cell.y + dy * int(cells))


class Gridless(Grid):
    """Free positions, kept as whole hundredths of a foot so that they compare and store exactly.

    A position is the centre of a piece's base, whatever its size.
    """

    @property
    def tiles(self) -> Tiling:
        return Squares(self.columns, self.rows)

    def name(self, cell: Cell) -> str:
        return f"{cell.x / 100:g},{cell.y / 100:g}"

    def read(self, text: str) -> Cell:
        found = FEET_POINT.fullmatch(text.strip())
        if not found:
            return self.at(self.tiles.centre(self.tiles.read(text)))
        cell = Cell(round(float(found[1]) * 100), round(float(found[2]) * 100))
        if not self.fits(cell):
            size = f"{self.columns * CELL_FEET} by {self.rows * CELL_FEET} ft"
            raise Unreadable(f"{self.name(cell)} is off the board, which is {size}.")
        return cell

    def read_many(self, text: str) -> tuple[Cell, ...]:
        entries = re.finditer(rf"{FEET_POINT.pattern}|[^,;\s]+", text)
        return tuple(self.read(entry[0]) for entry in entries)

    def centre(self, cell: Cell, span: int = 1) -> Point:
        return Point(cell.x / GRIDLESS_UNITS, cell.y / GRIDLESS_UNITS)

    def at(self, point: Point) -> Cell:
        return Cell(round(point.x * GRIDLESS_UNITS), round(point.y * GRIDLESS_UNITS))

    def fits(self, cell: Cell, span: int = 1) -> bool:
        x, y = self.centre(cell)
        return 0 <= x <= self.columns and 0 <= y <= self.rows

    def toward(self, cell: Cell, compass: str, cells: float = 1) -> Cell:
        dx, dy = COMPASS[compass]
        length = cells * GRIDLESS_UNITS / math.hypot(dx, dy)
        return Cell(cell.x + round(dx * length), cell.y + round(dy * length))
