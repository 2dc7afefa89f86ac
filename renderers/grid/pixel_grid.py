"""Cells as pixels. Every cell starts on a whole pixel, so one cached tile serves them all.

A region is drawn cell by cell. Each cell's tile depends on which neighbours are in the region.
"""

import math
from collections.abc import Callable, Container
from typing import NamedTuple, TypeVar

import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from shapely.geometry.base import BaseGeometry

from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Pen, PixelXY, coloured
from renderers.paint.theme import Colour
from rules.geometry.board import Board
from rules.geometry.grids import HEX_COLUMN

# A cell's column and row, or the difference between two cells.
CellXY = tuple[int, int]
# For each of `neighbour_offsets`, whether that neighbour is in the region being drawn.
Neighbours = tuple[bool, ...]
SQUARE_OFFSETS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
HEX_OFFSETS = (
    ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)),
    ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)),
)
POINTY_OFFSETS = tuple(tuple((y, x) for x, y in offsets) for offsets in HEX_OFFSETS)
Shape = TypeVar("Shape", bound=BaseGeometry)


class PixelGrid(NamedTuple):
    """`size` is the pixels between neighbouring cells' centres, and is even."""

    hexes: bool
    size: int
    pointy: bool = False

    @classmethod
    def for_board(cls, board: Board, size: int) -> "PixelGrid":
        return cls(board.grid_kind == "hex", size, board.grid_name == "pointy-hex")

    @property
    def flat(self) -> "PixelGrid":
        """Pointy-topped hexes are drawn as these flat-topped ones, with x and y swapped."""
        return self._replace(pointy=False)

    @property
    def pitch(self) -> int:
        """Pixels from one column to the next."""
        return round(self.size * HEX_COLUMN) if self.hexes and not self.pointy else self.size

    @property
    def row_pitch(self) -> int:
        return self.flat.pitch if self.pointy else self.size

    @property
    def tile_width(self) -> int:
        return math.ceil(self.pitch * 4 / 3) if self.hexes and not self.pointy else self.size

    @property
    def tile_height(self) -> int:
        return self.flat.tile_width if self.pointy else self.size

    @property
    def period(self) -> PixelXY:
        """The pixels across and down after which the grid repeats."""
        return (self.size, 2 * self.row_pitch) if self.pointy else (2 * self.pitch, self.size)

    @property
    def scale(self) -> XY:
        """Pixels across and down for each unit of the board's plane."""
        if self.pointy:
            return self.flat.scale[::-1]
        return self.pitch / (HEX_COLUMN if self.hexes else 1), self.size

    @property
    def middle(self) -> XY:
        if self.pointy:
            return self.flat.middle[::-1]
        return self.pitch * 2 / 3 if self.hexes else self.size / 2, self.size / 2

    def block_size(self, columns: int, rows: int) -> PixelXY:
        if self.pointy:
            return self.flat.block_size(rows, columns)[::-1]
        width = (columns - 1) * self.pitch + self.tile_width
        return width, rows * self.size + self.hexes * self.size // 2

    def corner(self, cell: CellXY) -> PixelXY:
        x, y = cell
        if self.pointy:
            return x * self.size + y % 2 * self.size // 2, y * self.row_pitch
        if self.hexes:
            return x * self.pitch, y * self.size + x % 2 * self.size // 2
        return x * self.size, y * self.size

    def neighbour_offsets(self, cell: CellXY = (0, 0)) -> tuple[CellXY, ...]:
        if self.pointy:
            return POINTY_OFFSETS[cell[1] % 2]
        return HEX_OFFSETS[cell[0] % 2] if self.hexes else SQUARE_OFFSETS

    def neighbours(self, cell: CellXY, among: Container[CellXY]) -> Neighbours:
        x, y = cell
        return tuple([(x + dx, y + dy) in among for dx, dy in self.neighbour_offsets(cell)])

    def neighbours_where(self, cell: CellXY, test: Callable[[CellXY], bool]) -> Neighbours:
        x, y = cell
        return tuple([test((x + dx, y + dy)) for dx, dy in self.neighbour_offsets(cell)])

    def outline(self, cell: CellXY = (0, 0)) -> shapely.Polygon:
        if self.pointy:
            return transposed_shape(self.flat.outline(cell[::-1]))
        left, top = self.corner(cell)
        if not self.hexes:
            return shapely.box(left, top, left + self.size, top + self.size)
        # Divide by 3 last, so that neighbours' shared corners are exactly equal floats.
        corners = ((1, 0), (3, 0), (4, 1), (3, 2), (1, 2), (0, 1))
        return shapely.Polygon(
            [((3 * left + x * self.pitch) / 3, top + y * self.size / 2) for x, y in corners]
        )

    def region(self, neighbours: Neighbours, itself: bool = True) -> BaseGeometry:
        """Cell (0, 0) and its flagged neighbours, as one shape."""
        cells = [
            step
            for step, within in zip(self.neighbour_offsets(), neighbours, strict=True)
            if within
        ]
        return shapely.union_all([self.outline(cell) for cell in cells + [(0, 0)] * itself])

    def pen(self) -> Pen:
        return Pen(self.tile_width, self.tile_height)

    def clip_to_cell(self, tile: Image.Image) -> Image.Image:
        """The tile without the pixels that belong to its neighbours."""
        if self.hexes:
            tile.putalpha(ImageChops.multiply(tile.getchannel("A"), cell_mask(self)))
        return tile


def transposed_shape(shape: Shape) -> Shape:
    return shapely.transform(shape, lambda points: points[:, ::-1])


def rounded(region: BaseGeometry, inset: float, radius: float) -> BaseGeometry:
    return region.buffer(-inset - radius, quad_segs=4).buffer(radius, quad_segs=4)


@SPRITES.keep
def cell_mask(grid: PixelGrid) -> Image.Image:
    """A hard-edged mask of one cell. Neighbours' masks meet with no gap and no overlap."""
    if grid.pointy:
        return cell_mask(grid.flat).transpose(Image.Transpose.TRANSPOSE)
    mask = Image.new("L", (grid.tile_width, grid.size), 0 if grid.hexes else 255)
    for y in range(grid.size if grid.hexes else 0):
        cut = grid.pitch / 3 * abs(2 * y + 1 - grid.size) / grid.size
        left, right = (math.floor(x + 0.501) for x in (cut, grid.pitch * 4 / 3 - cut))
        mask.paste(255, (left, y, right, y + 1))
    return mask


@SPRITES.keep
def flat_tile(grid: PixelGrid, colour: Colour) -> Image.Image:
    return coloured(cell_mask(grid), colour)


@SPRITES.keep
def shade_tile(
    grid: PixelGrid, casting: Neighbours, colour: Colour, reach: float, spread: float = 0
) -> Image.Image:
    """The soft shadow that some neighbours cast on a cell. Lengths are in cells."""
    size, pad = grid.size, grid.size // 2
    mask = Image.new("L", (grid.tile_width + 2 * pad, grid.tile_height + 2 * pad))
    for step, casts in zip(grid.neighbour_offsets(), casting, strict=True):
        if casts:
            ring = grid.outline(step).buffer(spread * size, quad_segs=3).exterior
            ImageDraw.Draw(mask).polygon([(x + pad, y + pad) for x, y in ring.coords], 255)
    mask = mask.filter(ImageFilter.GaussianBlur(reach * size))
    tile = coloured(mask.crop((pad, pad, pad + grid.tile_width, pad + grid.tile_height)), colour)
    return grid.clip_to_cell(tile)
