"""Which part of a board is shown, and at what size."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from renderers.board.lattice import Lattice, Step
from renderers.paint.pen import XY
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point, cell_name
from rules.geometry.grids import HEX_COLUMN
from rules.view.model import Focus, View

BOARD_WIDTH = 1008
BOARD_HEIGHT = 1180
LARGEST_CELL = 112
# Past this a picture grows, for the reader to zoom into, until it reaches LONGEST_SIDE.
SMALL_CELL = 36
LONGEST_SIDE = 2400
ALWAYS_WHOLE = 20
FIGHT = (15, 13)
MARGIN = 1
# Windows come in few sizes and move in steps, so that most moves leave the picture in place,
# and its cached layers in use.
WINDOW_WIDTHS = (14, 18)
WINDOW_HEIGHTS = (10, 14, 16)
STEP = 2


@dataclass(frozen=True)
class Frame:
    """The columns and rows in the picture, out of a board of `extent` cells."""

    lattice: Lattice
    columns: range
    rows: range
    extent: tuple[int, int]

    @property
    def cell(self) -> int:
        return self.lattice.size

    @cached_property
    def origin(self) -> Step:
        return self.columns.start * self.lattice.pitch, self.rows.start * self.cell

    @cached_property
    def size(self) -> tuple[int, int]:
        lattice = self.lattice
        width = (len(self.columns) - 1) * lattice.pitch + lattice.tile_width
        return width, len(self.rows) * self.cell + lattice.hexes * self.cell // 2

    @cached_property
    def scale(self) -> XY:
        return self.lattice.pitch / (HEX_COLUMN if self.lattice.hexes else 1), self.cell

    @cached_property
    def reach(self) -> tuple[range, range]:
        """The columns and rows with any pixel in the picture: hexes jut in from outside."""
        jut = int(self.lattice.hexes)
        return (
            range(max(self.columns.start - jut, 0), min(self.columns.stop + jut, self.extent[0])),
            range(max(self.rows.start - jut, 0), min(self.rows.stop + jut, self.extent[1])),
        )

    @property
    def whole(self) -> bool:
        return (len(self.columns), len(self.rows)) == self.extent

    @property
    def caption(self) -> str:
        first, last = (Cell(self.columns[end], self.rows[end]) for end in (0, -1))
        return f"Showing {cell_name(first)}:{cell_name(last)} of {self.extent[0]}×{self.extent[1]}"

    def pixel(self, point: XY) -> XY:
        return point[0] * self.scale[0] - self.origin[0], point[1] * self.cell - self.origin[1]

    def corner(self, cell: Step) -> Step:
        x, y = self.lattice.corner(cell)
        return x - self.origin[0], y - self.origin[1]

    def middle(self, cell: Step) -> XY:
        (left, top), (x, y) = self.corner(cell), self.lattice.middle
        return left + x, top + y

    def shows(self, point: XY, margin: float = 0) -> bool:
        (x, y), pad = self.pixel(point), margin * self.cell
        return -pad <= x <= self.size[0] + pad and -pad <= y <= self.size[1] + pad

    def on_board(self, cell: Step) -> bool:
        return 0 <= cell[0] < self.extent[0] and 0 <= cell[1] < self.extent[1]

    def cells(self) -> Iterator[Step]:
        columns, rows = self.reach
        return ((x, y) for y in rows for x in columns)

    def among(self, cells: Iterable[Step]) -> list[Step]:
        columns, rows = self.reach
        return [cell for cell in cells if cell[0] in columns and cell[1] in rows]

    def lay(self, image: Image.Image, tile: Image.Image, cell: Step) -> None:
        image.paste(tile, self.corner(cell), tile)


def frame_for(view: View, focus: Focus) -> Frame:
    board = view.board
    if focus.points and not focus.whole:
        return frame_around(board, focus.points)
    if focus.whole or max(board.columns, board.rows) <= ALWAYS_WHOLE:
        return _frame(board, range(board.columns), range(board.rows))
    return frame_around(board, fight_points(view))


def frame_around(board: Board, points: Sequence[Point]) -> Frame:
    pitch = HEX_COLUMN if board.grid_kind == "hex" else 1
    columns = _window([point.x / pitch for point in points], WINDOW_WIDTHS, board.columns)
    rows = _window([point.y for point in points], WINDOW_HEIGHTS, board.rows)
    return _frame(board, columns, rows)


def fight_points(view: View) -> list[Point]:
    """As much as fits a readable window: the active piece, the last move, then the nearest."""
    placed = [(token, token.centre) for token in view.tokens if token.centre]
    actors = [_corners(centre, t.span) for t, centre in placed if t.name in view.active]
    moves = [list(arrow.points) for arrow in view.overlay.arrows[-1:] if arrow.points]
    ends = [move[-1:] for move in moves]
    # Where a whole side is active, its last move says more than its first piece.
    wanted = actors + ends + moves if len(actors) == 1 else ends + moves + actors
    if not wanted and not placed:
        return [_middle_of_known(view)]
    anchor = wanted[0][0] if wanted else placed[0][1]
    placed.sort(key=lambda pair: (pair[0].defeated, math.dist(pair[1], anchor)))
    wanted += [_corners(centre, token.span) for token, centre in placed]
    box = [anchor, anchor]
    for group in wanted:
        xs, ys = zip(*box, *group, strict=True)
        if max(xs) - min(xs) <= FIGHT[0] and max(ys) - min(ys) <= FIGHT[1]:
            box = [Point(min(xs), min(ys)), Point(max(xs), max(ys))]
    return box


def _middle_of_known(view: View) -> Point:
    tiles = view.board.tiles
    seen = [cell for cell in tiles.cells() if cell not in view.fog] if view.fog else []
    return tiles.centre(seen[len(seen) // 2] if seen else Cell(tiles.columns // 2, tiles.rows // 2))


def _corners(centre: Point, span: int) -> list[Point]:
    return [Point(centre.x + half, centre.y + half) for half in (-span / 2, span / 2)]


def _window(places: Sequence[float], lengths: Sequence[int], total: int) -> range:
    low = math.floor(max(min(places), 0)) - MARGIN
    high = math.ceil(min(max(places), total)) + MARGIN
    length = next((length for length in lengths if length >= high - low), high - low)
    if length >= total - 1:
        return range(total)
    start = round((low + high - length) / 2 / STEP) * STEP
    start = min(max(start, high - length), low)
    start = min(max(start, 0), total - length)
    return range(start, start + length)


def _frame(board: Board, columns: range, rows: range) -> Frame:
    hexes = board.grid_kind == "hex"
    width = (len(columns) + 1 / 3) * HEX_COLUMN if hexes else len(columns)
    height = len(rows) + hexes / 2
    fitted = min(LARGEST_CELL, BOARD_WIDTH / width, BOARD_HEIGHT / height)
    cell = max(fitted, min(SMALL_CELL, LONGEST_SIDE / max(width, height)))
    return Frame(Lattice(hexes, int(cell) // 2 * 2), columns, rows, (board.columns, board.rows))
