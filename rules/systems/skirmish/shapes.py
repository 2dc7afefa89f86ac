"""The ground that an army covers. A body is its cells counted from its top left."""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Literal

from rules.caching import MEGABYTE, Cache
from rules.geometry.cells import Cell, Point

CELL_FEET = 10
Facing = Literal["n", "e", "s", "w"]
Body = tuple[Cell, ...]
AHEAD: dict[Facing, Cell] = {"n": Cell(0, -1), "e": Cell(1, 0), "s": Cell(0, 1), "w": Cell(-1, 0)}
BEHIND: dict[Facing, Facing] = {"n": "s", "e": "w", "s": "n", "w": "e"}
COMPASS_WORDS = {"n": "north", "e": "east", "s": "south", "w": "west"}
PLACED_BODIES = Cache(4 * MEGABYTE)
SMALL_BODY = 12


def plus(cell: Cell, step: Cell) -> Cell:
    return Cell(cell.x + step.x, cell.y + step.y)


def minus(cell: Cell, other: Cell) -> Cell:
    return Cell(cell.x - other.x, cell.y - other.y)


def advance(cell: Cell, facing: Facing) -> int:
    """How far forward a cell lies."""
    return cell.x * AHEAD[facing].x + cell.y * AHEAD[facing].y


def half_squares(dx: int, dy: int) -> int:
    """A distance in which a diagonal is a square and a half."""
    return 2 * max(abs(dx), abs(dy)) + min(abs(dx), abs(dy))


def in_feet(halves: float) -> int:
    """Rounding down makes diagonals cost 10 and 20 ft by turns."""
    return int(halves) // 2 * CELL_FEET


def placed(at: Cell, body: Body) -> Body:
    return (_placed_small if len(body) <= SMALL_BODY else _placed_large)(at, body)


def _placed(at: Cell, body: Body) -> Body:
    return tuple(plus(cell, at) for cell in body)


# Every army's cells are asked for many times in a command, and `lru_cache` is much the quicker.
_placed_small = lru_cache(maxsize=2048)(_placed)
_placed_large = PLACED_BODIES.keep(_placed)


@PLACED_BODIES.keep
def side_of(body: Body, step: Cell) -> tuple[tuple[Cell, Cell], ...]:
    """`beyond`, for a body and one step."""
    return tuple(beyond(body, [step]))


@PLACED_BODIES.keep
def seams(body: Body, step: Cell) -> tuple[tuple[Cell, Cell], ...]:
    """The pairs of a body's neighbouring squares that a step brings side by side on new ground."""
    held, leading = set(body), {cell for cell, _ in beyond(body, [step])}
    pairs = ((cell, plus(cell, way)) for cell in body for way in (AHEAD["e"], AHEAD["s"]))
    joined = (pair for pair in pairs if pair[1] in held and not leading.isdisjoint(pair))
    return tuple((a, b) for a, b in joined if step not in (minus(a, b), minus(b, a)))


def bounds(cells: Collection[Cell]) -> tuple[Cell, Cell]:
    xs, ys = zip(*cells, strict=True)
    return Cell(min(xs), min(ys)), Cell(max(xs), max(ys))


def centre(cells: Collection[Cell]) -> Point:
    first, last = bounds(cells)
    return Point((first.x + last.x + 1) / 2, (first.y + last.y + 1) / 2)


def lifted(cells: Collection[Cell]) -> tuple[Cell, Body]:
    """Cells on the board, as a top left and a body."""
    corner, _ = bounds(cells)
    return corner, tuple(sorted(minus(cell, corner) for cell in cells))


def beyond(cells: Collection[Cell], steps: Iterable[Cell]) -> list[tuple[Cell, Cell]]:
    """Each cell from which one of the steps leads out of the body, with where it leads."""
    held = set(cells)
    pairs = ((cell, plus(cell, step)) for step in steps for cell in cells)
    return [(cell, out) for cell, out in pairs if out not in held]


def arranged(shape: str, squares: int, facing: Facing) -> Body:
    """A line, a column or a wedge; for any other name, as near a square as can be."""
    if not squares:
        return ()
    if shape == "wedge":
        depth = round(math.sqrt(squares))
        widths = [*range(1, 2 * depth - 2, 2), squares - (depth - 1) ** 2]
        files = [range(-(width // 2), width - width // 2) for width in widths]
    else:
        width = {"line": squares, "column": 1}.get(shape, math.ceil(math.sqrt(squares)))
        files = [range(min(width, left)) for left in range(squares, 0, -width)]
    dx, dy = AHEAD[facing]
    cells = [
        Cell(-rank * dx, file) if dx else Cell(file, -rank * dy)
        for rank, row in enumerate(files)
        for file in row
    ]
    return lifted(cells)[1]


def rotated(body: Body, old: Facing, new: Facing) -> Body:
    clockwise = list(AHEAD)
    for _ in range((clockwise.index(new) - clockwise.index(old)) % 4):
        body = tuple(Cell(-y, x) for x, y in body)
    return lifted(body)[1]


def foremost(cells: Sequence[Cell], facing: Facing, count: int) -> list[Cell]:
    """Up to that many cells, joined along their sides, and as far forward as they can be."""
    queue = [min((-advance(cell, facing), cell) for cell in cells)]
    unseen = set(cells) - {queue[0][1]}
    kept: list[Cell] = []
    while queue and len(kept) < count:
        kept.append(heapq.heappop(queue)[1])
        for near in unseen.intersection(plus(kept[-1], step) for step in AHEAD.values()):
            unseen.remove(near)
            heapq.heappush(queue, (-advance(near, facing), near))
    return kept


def shape_fault(cells: Sequence[Cell], squares: int, facing: Facing) -> str | None:
    """The first rule for shaped formations that the cells break."""
    if len(cells) != squares:
        return f"it must cover {squares} squares, not {len(cells)}"
    if len(foremost(cells, facing, squares)) < squares:
        return "its squares must all join along their sides, not only at corners"
    files = {cell.y if AHEAD[facing].x else cell.x for cell in cells}
    if len(beyond(cells, [AHEAD[facing]])) > len(files):
        return "it needs one front and one back, with no gap between them"
    ranks = Counter(advance(cell, facing) for cell in cells)
    front, back = ranks[max(ranks)], ranks[min(ranks)]
    if front > back:
        return f"its front ({front} squares) cannot be wider than its back ({back})"
    return None
