"""The part of a board that is in the picture, and where its cells fall in pixels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from renderers.grid.pixel_grid import CellXY, PixelGrid
from renderers.paint.pen import XY, PixelXY
from rules.geometry.board import Board
from rules.geometry.cells import Cell, cell_name

BOARD_WIDTH = 1008
BOARD_HEIGHT = 1180
LARGEST_CELL = 112
# Rather than shrink cells below this size, the picture grows, up to LONGEST_SIDE pixels.
SMALL_CELL = 36
LONGEST_SIDE = 2400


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


def fitted_viewport(
    board: Board,
    columns: range,
    rows: range,
    room: tuple[int, int] | None = None,
    pixels: tuple[int, int] = (BOARD_WIDTH, BOARD_HEIGHT),
    grow: tuple[int, int] = (SMALL_CELL, LONGEST_SIDE),
) -> Viewport:
    """Those cells, at the size at which `room` columns and rows would fill `pixels`.

    `grow` is a cell size below which the picture grows instead, and the most that it grows to.
    """
    width, height = type(board.tiles)(*(room or (len(columns), len(rows)))).extent
    fitted = min(LARGEST_CELL, pixels[0] / width, pixels[1] / height)
    cell = max(fitted, min(grow[0], grow[1] / max(width, height)))
    return Viewport(
        PixelGrid.for_board(board, int(cell) // 2 * 2), columns, rows, (board.columns, board.rows)
    )
