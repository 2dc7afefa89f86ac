"""Fog of war: unexplored cells are covered, and explored cells out of sight are dimmed."""

import math
from collections.abc import Iterator, Set
from itertools import groupby

from PIL import Image

from renderers.grid.pixel_grid import CellXY, Neighbours, PixelGrid, flat_tile, shade_tile
from renderers.grid.tiles import Inked, simplified
from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import PixelXY
from renderers.paint.theme import FOG, Colour, faded
from rules.geometry.cells import Point
from rules.geometry.walls import TOUCHING, Wall
from rules.view.model import View

DIM = faded(FOG, 0.52)
DOOR_SIDE_OFFSET = 0.3


def draw_dim(image: Image.Image, view: View, viewport: Viewport) -> None:
    """Dims cells out of sight, and blurs the fog's edge outward so that it reveals nothing."""
    if view.dim:
        _fill(image, viewport, view.dim, DIM)
    for near, corners in _fog_edge(viewport, view.fog) if view.fog else ():
        shade = _shade(viewport.grid, near)
        for corner in corners:
            shade.paste_on(image, corner)


@SPRITES.keep
def _fog_edge(viewport: Viewport, fog: frozenset[CellXY]) -> list[tuple[Neighbours, list[PixelXY]]]:
    """The corners of the cells beside the fog, grouped by which of their neighbours are in it."""
    edge: dict[Neighbours, list[PixelXY]] = {}
    for cell in viewport.cells():
        if cell not in fog and any(near := viewport.grid.neighbours(cell, fog)):
            edge.setdefault(simplified(near, open_side=False), []).append(viewport.corner(cell))
    return list(edge.items())


@SPRITES.keep
def _shade(grid: PixelGrid, near: Neighbours) -> Inked:
    return Inked.of(shade_tile(grid, near, FOG, 0.07, 0.09))


def draw_fog(image: Image.Image, view: View, viewport: Viewport) -> None:
    if view.fog:
        _fill(image, viewport, view.fog, FOG)


def is_known(view: View, wall: Wall) -> bool:
    """Whether the ground on either side of a door or window has been seen."""
    if not view.fog:
        return True
    (x, y), tiles = wall.middle, view.board.tiles
    steps = (-DOOR_SIDE_OFFSET, DOOR_SIDE_OFFSET)
    beside = [tiles.at(Point(x + dx, y + dy)) for dx in steps for dy in steps]
    # A door that is off the grid lines can be nearly a cell from the one that opens it.
    around = tiles.around(tiles.at(wall.middle))
    beside += (cell for cell in around if math.dist(tiles.centre(cell), wall.middle) < 1 - TOUCHING)
    return any(tiles.contains(cell) and cell not in view.fog for cell in beside)


def _fill(image: Image.Image, viewport: Viewport, cells: Set[CellXY], colour: Colour) -> None:
    if viewport.grid.hexes:
        tile = flat_tile(viewport.grid, colour)
        for cell in viewport.cells():
            if cell in cells:
                viewport.paste_tile(image, tile, cell)
        return
    for first, count in _runs(viewport, cells):
        left, top = viewport.corner(first)
        if len(colour) == 3:
            image.paste(colour, (left, top, left + count * viewport.cell, top + viewport.cell))
        else:
            viewport.paste_tile(image, _band(count * viewport.cell, viewport.cell, colour), first)


def _runs(viewport: Viewport, cells: Set[CellXY]) -> Iterator[tuple[CellXY, int]]:
    for y in viewport.rows:
        x = viewport.columns.start
        for within, run in groupby([(column, y) in cells for column in viewport.columns]):
            count = len(list(run))
            if within:
                yield (x, y), count
            x += count


@SPRITES.keep
def _band(width: int, height: int, colour: Colour) -> Image.Image:
    return Image.new("RGBA", (width, height), colour)
