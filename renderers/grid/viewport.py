"""Which part of a board is shown, and at what size."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from renderers.grid.pixel_grid import CellXY, PixelGrid
from renderers.paint.pen import XY, PixelXY
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point, cell_name
from rules.geometry.grids import HEX_COLUMN
from rules.view.model import Focus, View

BOARD_WIDTH = 1008
BOARD_HEIGHT = 1180
LARGEST_CELL = 112
# Rather than shrink cells below this size, the picture grows, up to LONGEST_SIDE pixels.
SMALL_CELL = 36
LONGEST_SIDE = 2400
LARGEST_UNCROPPED_BOARD = 20
LARGEST_FIGHT_AREA = (15, 13)
MARGIN = 1
# Viewports have few sizes and scroll in steps, so most moves keep the same viewport
# and can reuse its cached layers.
VIEWPORT_WIDTHS = (14, 18)
VIEWPORT_HEIGHTS = (10, 14, 16)
SCROLL_STEP = 2


@dataclass(frozen=True)
class Viewport:
    """The columns and rows in the picture, out of a board of `extent` cells."""

    grid: PixelGrid
    columns: range
    rows: range
    extent: tuple[int, int]

    @property
    def cell(self) -> int:
        return self.grid.size

    @cached_property
    def origin(self) -> PixelXY:
        return self.columns.start * self.grid.pitch, self.rows.start * self.grid.row_pitch

    @cached_property
    def size(self) -> tuple[int, int]:
        return self.grid.block_size(len(self.columns), len(self.rows))

    @cached_property
    def scale(self) -> XY:
        return self.grid.scale

    @cached_property
    def visible_ranges(self) -> tuple[range, range]:
        """The columns and rows with any pixel in the picture: hexes just outside overlap it."""
        jut = int(self.grid.hexes)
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
        return point[0] * self.scale[0] - self.origin[0], point[1] * self.scale[1] - self.origin[1]

    def corner(self, cell: CellXY) -> PixelXY:
        x, y = self.grid.corner(cell)
        return x - self.origin[0], y - self.origin[1]

    def middle(self, cell: CellXY) -> XY:
        (left, top), (x, y) = self.corner(cell), self.grid.middle
        return left + x, top + y

    def shows(self, point: XY, margin: float = 0) -> bool:
        (x, y), pad = self.pixel(point), margin * self.cell
        return -pad <= x <= self.size[0] + pad and -pad <= y <= self.size[1] + pad

    def on_board(self, cell: CellXY) -> bool:
        return 0 <= cell[0] < self.extent[0] and 0 <= cell[1] < self.extent[1]

    def cells(self) -> Iterator[CellXY]:
        columns, rows = self.visible_ranges
        return ((x, y) for y in rows for x in columns)

    def visible_cells(self, cells: Iterable[CellXY]) -> list[CellXY]:
        columns, rows = self.visible_ranges
        return [cell for cell in cells if cell[0] in columns and cell[1] in rows]

    def paste_tile(self, image: Image.Image, tile: Image.Image, cell: CellXY) -> None:
        image.paste(tile, self.corner(cell), tile)


def viewport_for(view: View, focus: Focus) -> Viewport:
    board = view.board
    if focus.points and not focus.whole:
        return viewport_around(board, focus.points)
    if focus.whole or max(board.columns, board.rows) <= LARGEST_UNCROPPED_BOARD:
        return _viewport(board, range(board.columns), range(board.rows))
    return viewport_around(board, fight_points(view))


def viewport_around(board: Board, points: Sequence[Point]) -> Viewport:
    pitch = HEX_COLUMN if board.grid_name == "hex" else 1
    row_pitch = HEX_COLUMN if board.grid_name == "pointy-hex" else 1
    columns = _axis_range([point.x / pitch for point in points], VIEWPORT_WIDTHS, board.columns)
    rows = _axis_range([point.y / row_pitch for point in points], VIEWPORT_HEIGHTS, board.rows)
    return _viewport(board, columns, rows)


def fight_points(view: View) -> list[Point]:
    """Corners of the area to show: the active piece, the last move, then nearby pieces that fit."""
    placed = [(token, token.centre) for token in view.tokens if token.centre]
    actors = [_corners(centre, t.span) for t, centre in placed if t.name in view.active]
    moves = [list(arrow.points) for arrow in view.overlay.arrows[-1:] if arrow.points]
    ends = [move[-1:] for move in moves]
    # When a whole side is active, showing the last move matters more than any one piece.
    wanted = actors + ends + moves if len(actors) == 1 else ends + moves + actors
    if not wanted and not placed:
        return [_middle_of_known(view)]
    anchor = wanted[0][0] if wanted else placed[0][1]
    placed.sort(key=lambda pair: (pair[0].defeated, math.dist(pair[1], anchor)))
    wanted += [_corners(centre, token.span) for token, centre in placed]
    box = [anchor, anchor]
    for group in wanted:
        xs, ys = zip(*box, *group, strict=True)
        if (
            max(xs) - min(xs) <= LARGEST_FIGHT_AREA[0]
            and max(ys) - min(ys) <= LARGEST_FIGHT_AREA[1]
        ):
            box = [Point(min(xs), min(ys)), Point(max(xs), max(ys))]
    return box


def _middle_of_known(view: View) -> Point:
    tiles = view.board.tiles
    seen = [cell for cell in tiles.cells() if cell not in view.fog] if view.fog else []
    return tiles.centre(seen[len(seen) // 2] if seen else Cell(tiles.columns // 2, tiles.rows // 2))


def _corners(centre: Point, span: int) -> list[Point]:
    return [Point(centre.x + half, centre.y + half) for half in (-span / 2, span / 2)]


def _axis_range(places: Sequence[float], lengths: Sequence[int], total: int) -> range:
    low = math.floor(max(min(places), 0)) - MARGIN
    high = math.ceil(min(max(places), total)) + MARGIN
    length = next((length for length in lengths if length >= high - low), high - low)
    if length >= total - 1:
        return range(total)
    start = round((low + high - length) / 2 / SCROLL_STEP) * SCROLL_STEP
    start = min(max(start, high - length), low)
    start = min(max(start, 0), total - length)
    return range(start, start + length)


def _viewport(board: Board, columns: range, rows: range) -> Viewport:
    width, height = type(board.tiles)(len(columns), len(rows)).extent
    fitted = min(LARGEST_CELL, BOARD_WIDTH / width, BOARD_HEIGHT / height)
    cell = max(fitted, min(SMALL_CELL, LONGEST_SIDE / max(width, height)))
    return Viewport(
        PixelGrid.for_board(board, int(cell) // 2 * 2), columns, rows, (board.columns, board.rows)
    )
