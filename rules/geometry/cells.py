"""Cells and their names: `A1`, the block `C3:E5`, the list `C3,D4`."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.refusals import Unreadable
from rules.words import quoted

CELL_NAME = re.compile(r"([A-Za-z]{1,2})([1-9][0-9]{0,2})")
SHARED_SIDE = 200
CELL_FEET = 5


class Cell(NamedTuple):
    """Column and row from 0. On a gridless board, hundredths of a foot from the top left."""

    x: int
    y: int


class Point(NamedTuple):
    """A position on the plane, where neighbouring cells' centres are 1 apart."""

    x: float
    y: float


class Stand(NamedTuple):
    """Where a piece is, or might be: its place, its width in cells, and feet above the ground."""

    at: Cell
    span: int = 1
    altitude: int = 0


def column_name(column: int) -> str:
    first, last = divmod(column, 26)
    return (chr(ord("A") + first - 1) if first else "") + chr(ord("A") + last)


def cell_name(cell: Cell) -> str:
    return f"{column_name(cell.x)}{cell.y + 1}"


def read_cell(text: str) -> Cell:
    found = CELL_NAME.fullmatch(text.strip())
    if not found:
        raise Unreadable(f"{quoted(text)} is not a cell. A cell is a column and a row, like D4.")
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return Cell(column - 1, int(found[2]) - 1)


def read_blocks(text: str) -> list[tuple[Cell, Cell]]:
    """The top-left and bottom-right cell of each entry in a list of cells and blocks."""
    blocks = []
    for entry in re.split(r"[,;\s]+", re.sub(r"\s*:\s*", ":", text).strip(",; ")):
        first, colon, last = entry.partition(":")
        a, b = read_cell(first), read_cell(last if colon else first)
        blocks.append((Cell(min(a.x, b.x), min(a.y, b.y)), Cell(max(a.x, b.x), max(a.y, b.y))))
    return blocks


def block_cells(top_left: Cell, bottom_right: Cell) -> list[Cell]:
    (left, top), (right, bottom) = top_left, bottom_right
    if 0 <= left <= right < SHARED_SIDE and top >= 0 and bottom < SHARED_SIDE:
        return [cell for y in range(top, bottom + 1) for cell in _row(y)[left : right + 1]]
    return [Cell(x, y) for y in range(top, bottom + 1) for x in range(left, right + 1)]


@cache
def _row(y: int) -> tuple[Cell, ...]:
    """Cached so that all boards share their `Cell` objects, which saves time and memory."""
    return tuple(Cell(x, y) for x in range(SHARED_SIDE))


def as_array(points: Iterable[Point]) -> NDArray[np.float64]:
    """Many times quicker than `np.array`, which inspects each named tuple."""
    return np.fromiter(chain.from_iterable(points), np.float64).reshape(-1, 2)
