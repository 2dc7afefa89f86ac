"""Ground never seen, which is opaque, and ground only remembered, which is dimmed."""

import math
from collections.abc import Iterator, Set
from functools import cache
from itertools import groupby

from PIL import Image

from renderers.board.frame import Frame
from renderers.board.lattice import Step, flat_tile, shade_tile
from renderers.paint.cache import SPRITES
from renderers.paint.theme import FOG, Colour, faded
from rules.geometry.cells import Point
from rules.geometry.walls import TOUCHING, Wall
from rules.view.model import View

DIM = faded(FOG, 0.52)
DOORSTEP = 0.3


def draw_dim(image: Image.Image, view: View, frame: Frame) -> None:
    """Also softens the fog's edge. The softness falls on seen cells, so nothing shows through."""
    if view.dim:
        _fill(image, frame, view.dim, DIM)
    shade = cache(lambda near: shade_tile(frame.lattice, near, FOG, 0.07, 0.09))
    for cell in frame.cells() if view.fog else ():
        if cell not in view.fog and any(near := frame.lattice.neighbours(cell, view.fog)):
            frame.lay(image, shade(near), cell)


def draw_fog(image: Image.Image, view: View, frame: Frame) -> None:
    if view.fog:
        _fill(image, frame, view.fog, FOG)


def is_known(view: View, wall: Wall) -> bool:
    """Whether the ground on either side of a door or window has been seen."""
    if not view.fog:
        return True
    (x, y), tiles = wall.middle, view.board.tiles
    steps = (-DOORSTEP, DOORSTEP)
    beside = [tiles.at(Point(x + dx, y + dy)) for dx in steps for dy in steps]
    # Off the grid lines, the cell that it opens from can be most of a step away.
    around = tiles.around(tiles.at(wall.middle))
    beside += (cell for cell in around if math.dist(tiles.centre(cell), wall.middle) < 1 - TOUCHING)
    return any(tiles.contains(cell) and cell not in view.fog for cell in beside)


def _fill(image: Image.Image, frame: Frame, cells: Set[Step], colour: Colour) -> None:
    if frame.lattice.hexes:
        tile = flat_tile(frame.lattice, colour)
        for cell in frame.cells():
            if cell in cells:
                frame.lay(image, tile, cell)
        return
    for first, count in _runs(frame, cells):
        left, top = frame.corner(first)
        if len(colour) == 3:
            image.paste(colour, (left, top, left + count * frame.cell, top + frame.cell))
        else:
            frame.lay(image, _band(count * frame.cell, frame.cell, colour), first)


def _runs(frame: Frame, cells: Set[Step]) -> Iterator[tuple[Step, int]]:
    for y in frame.rows:
        x = frame.columns.start
        for within, run in groupby([(column, y) in cells for column in frame.columns]):
            count = len(list(run))
            if within:
                yield (x, y), count
            x += count


@SPRITES.keep
def _band(width: int, height: int, colour: Colour) -> Image.Image:
    return Image.new("RGBA", (width, height), colour)
