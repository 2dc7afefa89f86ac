"""An army: one outline over its cells, with a toothed front and a nameplate."""

from collections.abc import Sequence

import shapely
from PIL import Image
from shapely.affinity import translate

from renderers.grid.pixel_grid import CellXY, PixelGrid, rounded
from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, shadowed, stamp, with_opacity
from renderers.paint.theme import GOLD, WHITE, mix
from renderers.pieces.army_plates import army_plate, plate_room
from renderers.pieces.shapes import silhouette
from renderers.pieces.style import Face, PieceStyle
from rules.geometry.grids import COMPASS
from rules.view.model import Token

PAD = 10


def draw_army(
    image: Image.Image, viewport: Viewport, token: Token, style: PieceStyle
) -> Sequence[str]:
    """Returns the conditions' symbols that its plate had room for."""
    shown = viewport.visible_cells(token.cells)
    if not shown:
        return ()
    # Anchor the sprite on an even column, since odd hex columns sit half a cell lower.
    x, y = min(x for x, _ in shown) // 2 * 2, min(y for _, y in shown)
    if not viewport.grid.hexes:
        x = min(x for x, _ in shown)
    cells = tuple(sorted((column - x, row - y) for column, row in shown))
    sprite = _army_sprite(viewport.grid, cells, style.face._replace(icon=None))
    left, top = viewport.corner((x, y))
    stamp(image, sprite, (left - PAD + sprite.width / 2, top - PAD + sprite.height / 2))
    if viewport.cell < 20:
        return ()
    x0, y0, x1, y1 = plate_room(viewport, shown, token.facing)
    plate = army_plate(style, token.caption, round(x1 - x0), round(y1 - y0))
    stamp(image, plate.image, ((x0 + x1) / 2, (y0 + y1) / 2))
    return plate.symbols


@SPRITES.keep
def _army_sprite(grid: PixelGrid, cells: tuple[CellXY, ...], style: Face) -> Image.Image:
    size, colour = grid.size, style.fill
    ground = shapely.union_all([grid.outline(cell) for cell in cells])
    outline = rounded(ground, size * 0.07, size * 0.1)
    inside = outline.buffer(-max(1, size / 26))
    pen = Pen(ground.bounds[2] + 2 * PAD, ground.bounds[3] + 2 * PAD, origin=(PAD, PAD))
    if style.active:
        pen.shape(outline.buffer(max(2, size * 0.085)), GOLD)
    pen.shape(outline, WHITE)
    pen.shape(inside, colour)
    soldier = shapely.get_coordinates(silhouette(style.side.shape, size * 0.085)).tolist()
    for cell in cells if size >= 20 else ():
        (left, top), (x, y) = grid.corner(cell), grid.middle
        for dx, dy in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
            across, down = left + x + dx * size * 0.22, top + y + dy * size * 0.22
            pen.polygon([(across + a, down + b) for a, b in soldier], mix(colour, WHITE, 0.2))
    ways = ("n", "e", "s", "w") if style.facing == "all" else (style.facing or "",)
    fronts = [COMPASS[way] for way in ways if way in COMPASS]
    for dx, dy in fronts:
        band = inside.difference(translate(inside, -dx * size * 0.26, -dy * size * 0.26))
        pen.shape(band, style.side.dark)
    for front in fronts:
        _draw_teeth(pen, grid, cells, front)
    sprite = pen.finish()
    return (
        with_opacity(sprite, 0.5)
        if style.hidden or style.defeated
        else shadowed(sprite, max(1, size / 26))
    )


def _draw_teeth(pen: Pen, grid: PixelGrid, cells: Sequence[CellXY], front: CellXY) -> None:
    (dx, dy), size, held = front, grid.size, set(cells)
    for column, row in cells:
        if (column + dx, row + dy) in held:
            continue
        (left, top), (x, y) = grid.corner((column, row)), grid.middle
        for along in (-0.22, 0.22):
            tooth = ((0.37, along), (0.18, along - 0.15), (0.18, along + 0.15))
            corners = [(far * dx - off * dy, far * dy + off * dx) for far, off in tooth]
            pen.polygon([(left + x + a * size, top + y + b * size) for a, b in corners], WHITE)
