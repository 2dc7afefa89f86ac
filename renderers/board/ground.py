"""The layer that pieces do not change: art, terrain, heights and cell lines."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image

from renderers.board.artwork import ArtLoader, lay_art
from renderers.board.frame import Frame
from renderers.board.lattice import Lattice, Neighbours, Step, flat_tile, rounded, shade_tile
from renderers.board.textures import motif, texture, variant_at
from renderers.paint.cache import LAYERS, SPRITES
from renderers.paint.pen import Pen, ghosted, stamp
from renderers.paint.text import fitting_size, text
from renderers.paint.theme import INK, PAGE, PARCHMENT, WHITE, Colour, faded
from rules.geometry.board import CLEAR, Board, Ground
from rules.view.model import View

SMALLEST_DETAILED_CELL = 20
WATERS = frozenset({"aquatic", "river"})
DIFFICULTY_TINT = (176, 110, 40, 44)
LEDGE = (96, 72, 34)


class Backdrop(NamedTuple):
    """`kinds` lists the terrain in the picture, each kind with its cells."""

    image: Image.Image
    kinds: tuple[tuple[str, frozenset[Step]], ...]


def backdrop(view: View, frame: Frame, load: ArtLoader | None) -> Backdrop:
    board = view.board
    patches = tuple((p.cells, p.kind, p.elevation, p.difficulty) for p in board.patches)
    key = "ground", frame, board.grid_kind, patches, view.ground, board.art if load else None
    return LAYERS.get(key, lambda: _backdrop(board, view.ground, frame, load))


def _backdrop(board: Board, ground: str, frame: Frame, load: ArtLoader | None) -> Backdrop:
    image = Image.new("RGB", frame.size, PARCHMENT if ground == CLEAR else texture(ground).fill[:3])
    terrain: dict[Step, Ground] = {(x, y): here for (x, y), here in board.terrain.items()}
    land, air = _by_kind(terrain, ground)
    over_art = bool(board.art and load)
    if board.art and load:
        lay_art(image, frame, board.art, load)
    elif ground != CLEAR:
        painted = set().union(*land.values())
        _scatter(image, frame, ground, [cell for cell in frame.cells() if cell not in painted])
    for kind, cells in land.items():
        joined = cells.union(*(land.get(other, ()) for other in WATERS if kind in WATERS))
        _cover(image, frame, kind, frame.among(cells), joined, over_art)
    for cell in frame.among(terrain):
        if terrain[cell].difficulty and terrain[cell].kind == CLEAR:
            frame.lay(image, flat_tile(frame.lattice, DIFFICULTY_TINT), cell)
    heights = {cell: here.elevation for cell, here in terrain.items() if here.elevation}
    _shade_heights(image, frame, heights)
    for kind, cells in air.items():
        _cover(image, frame, kind, frame.among(cells), cells, over_art=False)
    _rule(image, frame, board.grid_kind == "gridless", over_art)
    _label_heights(image, frame, heights)
    shown = ((kind, frozenset(frame.among(cells))) for kind, cells in sorted((land | air).items()))
    return Backdrop(image, tuple((kind, cells) for kind, cells in shown if cells))


def _by_kind(
    terrain: Mapping[Step, Ground], ground: str
) -> tuple[dict[str, set[Step]], dict[str, set[Step]]]:
    land, air = defaultdict[str, set[Step]](set), defaultdict[str, set[Step]](set)
    for cell, here in terrain.items():
        if here.kind not in (CLEAR, ground):
            land[here.kind].add(cell)
        if here.air != CLEAR:
            air[here.air].add(cell)
    return land, air


def _cover(
    image: Image.Image,
    frame: Frame,
    kind: str,
    cells: list[Step],
    joined: set[Step],
    over_art: bool,
) -> None:
    for cell in cells if texture(kind).edge else ():
        near = frame.lattice.neighbours_where(cell, lambda c: c in joined or not frame.on_board(c))
        frame.lay(image, _terrain_tile(frame.lattice, kind, near, over_art), cell)
    _scatter(image, frame, kind, cells)


def _scatter(image: Image.Image, frame: Frame, kind: str, cells: list[Step]) -> None:
    if frame.cell >= SMALLEST_DETAILED_CELL or not texture(kind).edge:
        size = round(frame.cell * (0.92 if frame.lattice.hexes else 1))
        for cell in cells:
            stamp(image, motif(kind, size, variant_at(cell)), frame.middle(cell))


@SPRITES.keep
def _terrain_tile(lattice: Lattice, kind: str, near: Neighbours, over_art: bool) -> Image.Image:
    look, pen, size = texture(kind), lattice.pen(), lattice.size
    region = rounded(lattice.region(near), 0.8, size * 0.16)
    pen.shape(region, look.edge or look.fill)
    pen.shape(region.buffer(-size * 0.045), look.fill)
    tile = lattice.trimmed(pen.finish())
    return ghosted(tile, 0.55) if over_art else tile


def _shade_heights(image: Image.Image, frame: Frame, heights: Mapping[Step, int]) -> None:
    lattice = frame.lattice
    for cell in frame.cells() if heights else ():
        (x, y), own = cell, heights.get(cell, 0)
        around = ((x + dx, y + dy) for dx, dy in lattice.steps(x))
        rises = [heights.get(c, 0) - own if frame.on_board(c) else 0 for c in around]
        if own or min(rises) < 0:
            frame.lay(image, _height_tile(lattice, own, tuple(rise >= 0 for rise in rises)), cell)
        if max(rises) > 0:
            higher = tuple(rise > 0 for rise in rises)
            frame.lay(image, shade_tile(lattice, higher, (52, 38, 20, 130), 0.07, 0.03), cell)


@SPRITES.keep
def _height_tile(lattice: Lattice, feet: int, level: Neighbours) -> Image.Image:
    pen, region = lattice.pen(), lattice.region(level)
    strength = min(0.6, 0.22 + abs(feet) / 70) if feet else 0
    pen.shape(region, faded(LEDGE, 0.65))
    pen.shape(region.buffer(-lattice.size * 0.025), faded(WHITE, 0.45))
    tint = (200, 164, 72) if feet > 0 else (84, 92, 116)
    pen.shape(region.buffer(-lattice.size * 0.06), faded(tint, strength))
    return lattice.trimmed(pen.finish())


def _label_heights(image: Image.Image, frame: Frame, heights: Mapping[Step, int]) -> None:
    """One label for each plateau, in its top right cell."""
    if frame.cell < SMALLEST_DETAILED_CELL:
        return
    left = {(x, y) for x, y in frame.among(heights) if x in frame.columns and y in frame.rows}
    for first in sorted(left, key=lambda cell: (cell[1], -cell[0])):
        if first not in left:
            continue
        plateau = [first]
        for x, y in plateau:
            for dx, dy in frame.lattice.steps(x):
                if (near := (x + dx, y + dy)) in left and heights[near] == heights[first]:
                    left.remove(near)
                    plateau.append(near)
        words = f"{heights[first]:+} ft".replace("-", "−")
        size = fitting_size(words, max(13, frame.cell * 0.27), frame.cell * 0.8)
        across, down = frame.middle(first)
        label = text(words, size, LEDGE, halo=(244, 236, 212))
        stamp(image, label, (across, down - frame.cell * 0.22))


def _rule(image: Image.Image, frame: Frame, gridless: bool, over_art: bool) -> None:
    lattice = frame.lattice
    ink = faded(INK, 0.22) if over_art else (70, 58, 36, 58)
    tile = _dot_tile(lattice) if gridless else _line_tile(lattice, ink)
    for cell in frame.cells():
        frame.lay(image, tile, cell)
    if lattice.hexes:
        for x in range(frame.columns.start - 1, frame.columns.stop + 1):
            for y in range(frame.rows.start - 1, frame.rows.stop + 1):
                if not frame.on_board((x, y)):
                    left, top = frame.corner((x, y))
                    image.paste(_void_tile(lattice), (left - 2, top - 2), _void_tile(lattice))


@SPRITES.keep
def _line_tile(lattice: Lattice, ink: Colour) -> Image.Image:
    if not lattice.hexes:
        tile = Image.new("RGBA", (lattice.size, lattice.size), ink)
        tile.paste((0, 0, 0, 0), (1, 1, lattice.size, lattice.size))
        return tile
    pen = lattice.pen()
    pen.lines(lattice.outline().boundary, 1.5, ink)
    return lattice.trimmed(pen.finish())


@SPRITES.keep
def _dot_tile(lattice: Lattice) -> Image.Image:
    """A gridless board has no lines, but a cell's name still stands for its centre."""
    pen = lattice.pen()
    pen.disc(lattice.middle, max(0.7, lattice.size / 44), (70, 58, 36, 60))
    return pen.finish()


@SPRITES.keep
def _void_tile(lattice: Lattice) -> Image.Image:
    pen = Pen(lattice.tile_width + 4, lattice.size + 4, origin=(2, 2))
    pen.shape(lattice.outline().buffer(1.1), PAGE)
    return pen.finish()
