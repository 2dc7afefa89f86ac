"""The layer that pieces do not change: art, terrain, heights and cell lines."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image

from renderers.board.map_art import draw_map_art
from renderers.board.textures import motif, texture, variant_at
from renderers.grid.pixel_grid import CellXY, Neighbours, PixelGrid, flat_tile, rounded, shade_tile
from renderers.grid.viewport import Viewport
from renderers.paint.artwork import ArtLoader
from renderers.paint.cache import LAYERS, SPRITES
from renderers.paint.pen import Pen, stamp, with_opacity
from renderers.paint.text import fitting_size, text
from renderers.paint.theme import INK, PAGE, PARCHMENT, WHITE, Colour, faded
from rules.geometry.board import CLEAR, Board, Ground
from rules.view.model import View

SMALLEST_DETAILED_CELL = 20
WATERS = frozenset({"aquatic", "river"})
DIFFICULTY_TINT = (176, 110, 40, 44)
LEDGE = (96, 72, 34)


class TerrainLayer(NamedTuple):
    """`kinds` lists the terrain in the picture, each kind with its cells."""

    image: Image.Image
    kinds: tuple[tuple[str, frozenset[CellXY]], ...]


def terrain_layer(view: View, viewport: Viewport, load: ArtLoader | None) -> TerrainLayer:
    board = view.board
    patches = tuple((p.cells, p.kind, p.elevation, p.difficulty) for p in board.patches)
    key = "ground", viewport, board.grid_kind, patches, view.ground, board.art if load else None
    return LAYERS.get(key, lambda: _draw_layer(board, view.ground, viewport, load))


def _draw_layer(
    board: Board, ground: str, viewport: Viewport, load: ArtLoader | None
) -> TerrainLayer:
    image = Image.new(
        "RGB", viewport.size, PARCHMENT if ground == CLEAR else texture(ground).fill[:3]
    )
    terrain: dict[CellXY, Ground] = {(x, y): here for (x, y), here in board.terrain.items()}
    land, air = _by_kind(terrain, ground)
    over_art = bool(board.art and load)
    if board.art and load:
        draw_map_art(image, viewport, board.art, load)
    elif ground != CLEAR:
        painted = set().union(*land.values())
        _draw_motifs(
            image, viewport, ground, [cell for cell in viewport.cells() if cell not in painted]
        )
    for kind, cells in land.items():
        joined = cells.union(*(land.get(other, ()) for other in WATERS if kind in WATERS))
        _draw_region(image, viewport, kind, viewport.visible_cells(cells), joined, over_art)
    for cell in viewport.visible_cells(terrain):
        if terrain[cell].difficulty and terrain[cell].kind == CLEAR:
            viewport.paste_tile(image, flat_tile(viewport.grid, DIFFICULTY_TINT), cell)
    heights = {cell: here.elevation for cell, here in terrain.items() if here.elevation}
    _shade_heights(image, viewport, heights)
    for kind, cells in air.items():
        _draw_region(image, viewport, kind, viewport.visible_cells(cells), cells, over_art=False)
    _draw_grid_lines(image, viewport, board.grid_kind == "gridless", over_art)
    _label_heights(image, viewport, heights)
    shown = (
        (kind, frozenset(viewport.visible_cells(cells)))
        for kind, cells in sorted((land | air).items())
    )
    return TerrainLayer(image, tuple((kind, cells) for kind, cells in shown if cells))


def _by_kind(
    terrain: Mapping[CellXY, Ground], ground: str
) -> tuple[dict[str, set[CellXY]], dict[str, set[CellXY]]]:
    land, air = defaultdict[str, set[CellXY]](set), defaultdict[str, set[CellXY]](set)
    for cell, here in terrain.items():
        if here.kind not in (CLEAR, ground):
            land[here.kind].add(cell)
        if here.air != CLEAR:
            air[here.air].add(cell)
    return land, air


def _draw_region(
    image: Image.Image,
    viewport: Viewport,
    kind: str,
    cells: list[CellXY],
    joined: set[CellXY],
    over_art: bool,
) -> None:
    for cell in cells if texture(kind).edge else ():
        near = viewport.grid.neighbours_where(
            cell, lambda c: c in joined or not viewport.on_board(c)
        )
        viewport.paste_tile(image, _terrain_tile(viewport.grid, kind, near, over_art), cell)
    _draw_motifs(image, viewport, kind, cells)


def _draw_motifs(image: Image.Image, viewport: Viewport, kind: str, cells: list[CellXY]) -> None:
    if viewport.cell >= SMALLEST_DETAILED_CELL or not texture(kind).edge:
        size = round(viewport.cell * (0.92 if viewport.grid.hexes else 1))
        for cell in cells:
            stamp(image, motif(kind, size, variant_at(cell)), viewport.middle(cell))


@SPRITES.keep
def _terrain_tile(grid: PixelGrid, kind: str, near: Neighbours, over_art: bool) -> Image.Image:
    style, pen, size = texture(kind), grid.pen(), grid.size
    region = rounded(grid.region(near), 0.8, size * 0.16)
    pen.shape(region, style.edge or style.fill)
    pen.shape(region.buffer(-size * 0.045), style.fill)
    tile = grid.clip_to_cell(pen.finish())
    return with_opacity(tile, 0.55) if over_art else tile


def _shade_heights(image: Image.Image, viewport: Viewport, heights: Mapping[CellXY, int]) -> None:
    grid = viewport.grid
    for cell in viewport.cells() if heights else ():
        (x, y), own = cell, heights.get(cell, 0)
        around = ((x + dx, y + dy) for dx, dy in grid.neighbour_offsets(cell))
        rises = [heights.get(c, 0) - own if viewport.on_board(c) else 0 for c in around]
        if own or min(rises) < 0:
            viewport.paste_tile(
                image, _height_tile(grid, own, tuple(rise >= 0 for rise in rises)), cell
            )
        if max(rises) > 0:
            higher = tuple(rise > 0 for rise in rises)
            viewport.paste_tile(
                image, shade_tile(grid, higher, (52, 38, 20, 130), 0.07, 0.03), cell
            )


@SPRITES.keep
def _height_tile(grid: PixelGrid, feet: int, level: Neighbours) -> Image.Image:
    pen, region = grid.pen(), grid.region(level)
    strength = min(0.6, 0.22 + abs(feet) / 70) if feet else 0
    pen.shape(region, faded(LEDGE, 0.65))
    pen.shape(region.buffer(-grid.size * 0.025), faded(WHITE, 0.45))
    tint = (200, 164, 72) if feet > 0 else (84, 92, 116)
    pen.shape(region.buffer(-grid.size * 0.06), faded(tint, strength))
    return grid.clip_to_cell(pen.finish())


def _label_heights(image: Image.Image, viewport: Viewport, heights: Mapping[CellXY, int]) -> None:
    """One label for each plateau, in its top right cell."""
    if viewport.cell < SMALLEST_DETAILED_CELL:
        return
    left = {
        (x, y)
        for x, y in viewport.visible_cells(heights)
        if x in viewport.columns and y in viewport.rows
    }
    for first in sorted(left, key=lambda cell: (cell[1], -cell[0])):
        if first not in left:
            continue
        plateau = [first]
        for x, y in plateau:
            for dx, dy in viewport.grid.neighbour_offsets((x, y)):
                if (near := (x + dx, y + dy)) in left and heights[near] == heights[first]:
                    left.remove(near)
                    plateau.append(near)
        words = f"{heights[first]:+} ft".replace("-", "−")
        size = fitting_size(words, max(13, min(26, viewport.cell * 0.37)), viewport.cell * 0.9)
        across, down = viewport.middle(first)
        label = text(words, size, LEDGE, halo=(244, 236, 212))
        stamp(image, label, (across, down - viewport.cell * 0.22))


def _draw_grid_lines(
    image: Image.Image, viewport: Viewport, gridless: bool, over_art: bool
) -> None:
    grid = viewport.grid
    ink = faded(INK, 0.22) if over_art else (70, 58, 36, 58)
    if not grid.hexes and not gridless:
        # Blending only the lines is far quicker than blending a tile over every cell.
        for x in range(0, image.width, grid.size):
            image.paste(ink[:3], (x, 0), Image.new("L", (1, image.height), ink[3]))
        for y in range(0, image.height, grid.size):
            image.paste(ink[:3], (0, y), Image.new("L", (image.width, 1), ink[3]))
        return
    if gridless:
        for cell in viewport.cells():
            stamp(image, _dot(grid.size), viewport.middle(cell))
        return
    tile = _line_tile(grid, ink)
    for cell in viewport.cells():
        viewport.paste_tile(image, tile, cell)
    if grid.hexes:
        for x in range(viewport.columns.start - 1, viewport.columns.stop + 1):
            for y in range(viewport.rows.start - 1, viewport.rows.stop + 1):
                if not viewport.on_board((x, y)):
                    left, top = viewport.corner((x, y))
                    image.paste(_off_board_tile(grid), (left - 2, top - 2), _off_board_tile(grid))


@SPRITES.keep
def _line_tile(grid: PixelGrid, ink: Colour) -> Image.Image:
    pen = grid.pen()
    pen.lines(grid.outline().boundary, 1.5, ink)
    return grid.clip_to_cell(pen.finish())


@SPRITES.keep
def _dot(cell: int) -> Image.Image:
    """A gridless board has no lines, so a dot marks the point that each cell name refers to."""
    pen = Pen.centred(cell / 20 + 2)
    pen.disc((0, 0), max(0.7, cell / 44), (70, 58, 36, 60))
    return pen.finish()


@SPRITES.keep
def _off_board_tile(grid: PixelGrid) -> Image.Image:
    pen = Pen(grid.tile_width + 4, grid.tile_height + 4, origin=(2, 2))
    pen.shape(grid.outline().buffer(1.1), PAGE)
    return pen.finish()
