"""Sets of squares as the bits of an integer, so that one shift steps a body from every place."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from rules.caching import MEGABYTE, Cache
from rules.geometry.arrays import centres, maybe_near
from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.systems.skirmish.battlefield import NO_GROUND, SLOW_GROUND
from rules.systems.skirmish.routes import STEPS
from rules.systems.skirmish.shapes import AHEAD, Body, beyond, half_squares, minus, plus

MASKS = Cache(4 * MEGABYTE, least=4)


class Stride(NamedTuple):
    """One kind of step: the bits that it shifts by, its cost, and the places that it can enter."""

    offset: int
    halves: int
    into: int


class Footing(NamedTuple):
    """The places where a body fits on the empty board, and its steps between them."""

    fits: int
    strides: tuple[Stride, ...]


class Masks:
    """A board's ground. Each row ends in a spare bit, so that nothing wraps round to the next."""

    def __init__(self, board: Board) -> None:
        self.width = board.columns + 1
        self.whole = sum(((1 << board.columns) - 1) << y * self.width for y in range(board.rows))
        ground = board.terrain.items()
        barred = board.fog.union(cell for cell, on in ground if on.kind in NO_GROUND)
        self.open = self.whole & ~self.of(barred)
        self.slow = self.of(cell for cell, on in ground if on.kind in SLOW_GROUND)
        self.walled = self._walled(board)
        self.weight = 12 * self.whole.bit_length() // 8

    def offset(self, cell: Cell) -> int:
        return cell.y * self.width + cell.x

    def of(self, cells: Iterable[Cell]) -> int:
        return reduce(operator.or_, (1 << y * self.width + x for x, y in cells), 0)

    def cells(self, mask: int) -> Iterator[Cell]:
        while mask:
            y, x = divmod((mask & -mask).bit_length() - 1, self.width)
            yield Cell(x, y)
            mask &= mask - 1

    def covering(self, offsets: Iterable[Cell], mask: int) -> int:
        """The places from which any of those offsets falls on the mask."""
        places, width = 0, self.width
        for x, y in offsets if mask else ():
            places |= shifted(mask, -y * width - x)
        return places

    def _walled(self, board: Board) -> dict[Cell, int]:
        """For each step, the squares that a wall keeps it from entering."""
        if board.solid.empty:
            return dict.fromkeys(STEPS, 0)
        y, x = np.divmod(np.arange(board.columns * board.rows), board.columns)
        near = maybe_near(board.solid.shape, centres(board.tiles.centre, x, y), 2)
        cells = list(map(Cell, x[near].tolist(), y[near].tolist()))
        walled = {}
        for step in (step for step in STEPS if step > (0, 0)):
            lines = [(board.tiles.centre(minus(c, step)), board.tiles.centre(c)) for c in cells]
            blocked = zip(cells, board.solid.blocks_each(lines) if lines else (), strict=True)
            walled[step] = self.of(cell for cell, is_blocked in blocked if is_blocked)
            walled[minus(Cell(0, 0), step)] = shifted(walled[step], -self.offset(step))
        return walled


def shifted(mask: int, offset: int) -> int:
    return mask << offset if offset >= 0 else mask >> -offset


@MASKS.keep
def masks_of(board: Board) -> Masks:
    return Masks(board)


def footing_of(masks: Masks, body: Body) -> Footing:
    return MASKS.get((masks, body), lambda: _footing(masks, body))


def _footing(masks: Masks, body: Body) -> Footing:
    fits, held, strides = masks.whole, set(body), []
    for cell in body:
        fits &= masks.open >> masks.offset(cell)
    for step in (AHEAD["e"], AHEAD["s"]):
        inner = held.intersection(plus(cell, step) for cell in body)
        fits &= ~masks.covering(inner, masks.walled[step])
    for step in STEPS:
        entered = [cell for cell, _ in beyond(body, [step])]
        into = fits & ~masks.covering(entered, masks.walled[step])
        slow, halves = into & masks.covering(entered, masks.slow), half_squares(*step)
        strides.append(Stride(masks.offset(step), halves, into & ~slow))
        strides += [Stride(masks.offset(step), 2 * halves, slow)] * bool(slow)
    return Footing(fits, tuple(strides))


def flood(footing: Footing, seeds: Mapping[int, int], free: int, onward: int = -1) -> Iterator[int]:
    """The places that are first reached at 0, 1, 2... half squares.

    `seeds` are places by their starting cost. Only `free` places are entered, and only `onward`
    ones are left again.
    """
    due: defaultdict[int, int] = defaultdict(int, seeds)
    halves = 0
    while due:
        fresh = due.pop(halves, 0) & free
        yield fresh
        free &= ~fresh
        if leaving := fresh & onward:
            for offset, cost, into in footing.strides:
                due[halves + cost] |= into & (
                    leaving << offset if offset >= 0 else leaving >> -offset
                )
        halves += 1
