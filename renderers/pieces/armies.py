"""An army: one outline over its cells, with a toothed front and a nameplate."""

import math
from collections.abc import Sequence

import shapely
from PIL import Image
from shapely.affinity import translate

from renderers.grid.pixel_grid import CellXY, PixelGrid, rounded
from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import (
    XY,
    Pen,
    PixelXY,
    shadowed,
    side_by_side,
    stamp,
    stamp_inside,
    with_opacity,
)
from renderers.paint.text import fitted, text, text_width, wrapped
from renderers.paint.theme import GOLD, WHITE, faded, mix
from renderers.pieces.badges import badge_strip, bar, condition_strip
from renderers.pieces.figures import fill_colour
from renderers.pieces.shapes import silhouette
from renderers.pieces.style import PieceStyle
from rules.geometry.grids import COMPASS
from rules.view.model import Token

PAD = 10


def draw_army(image: Image.Image, viewport: Viewport, token: Token, style: PieceStyle) -> None:
    shown = viewport.visible_cells(token.cells)
    if not shown:
        return
    # Anchor the sprite on an even column, since odd hex columns sit half a cell lower.
    x, y = min(x for x, _ in shown) // 2 * 2, min(y for _, y in shown)
    if not viewport.grid.hexes:
        x = min(x for x, _ in shown)
    cells = tuple(sorted((column - x, row - y) for column, row in shown))
    sprite = _army_sprite(viewport.grid, cells, style._replace(health=None))
    left, top = viewport.corner((x, y))
    image.paste(sprite, (left - PAD, top - PAD), sprite)
    middle, room = _nameplate_place(viewport, shown)
    if viewport.cell >= 20:
        nameplate = _nameplate(token.name, token.caption, style, room)
        stamp_inside(image, nameplate, _behind_front(middle, nameplate, room, style))


def _behind_front(middle: XY, nameplate: Image.Image, room: PixelXY, style: PieceStyle) -> XY:
    """On a thin army the nameplate shifts toward the rear, so that the front stays visible."""
    dx, dy = COMPASS.get(style.facing or "", (0, 0))
    across, down = (
        max(0, (nameplate.size[axis] - room[axis]) / 2 + style.cell * 0.36) for axis in (0, 1)
    )
    return middle[0] - dx * across, middle[1] - dy * down


def _nameplate_place(viewport: Viewport, cells: Sequence[CellXY]) -> tuple[XY, PixelXY]:
    middles = [viewport.middle(cell) for cell in cells]
    xs, ys = zip(*middles, strict=True)
    mean = sum(xs) / len(xs), sum(ys) / len(ys)
    nearest = min(middles, key=lambda middle: math.dist(middle, mean))
    room = round(max(xs) - min(xs)) + viewport.cell, round(max(ys) - min(ys)) + viewport.cell
    return mean if math.dist(mean, nearest) < viewport.cell * 0.75 else nearest, room


@SPRITES.keep
def _army_sprite(grid: PixelGrid, cells: tuple[CellXY, ...], style: PieceStyle) -> Image.Image:
    size, colour = grid.size, fill_colour(style)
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


@SPRITES.keep
def _nameplate(name: str, caption: str, style: PieceStyle, room: PixelXY) -> Image.Image:
    size = max(13, min(27, round(style.cell * (0.46 if min(room) > style.cell * 2 else 0.37))))
    small = round(size * 0.78)
    width = max(room[0] - style.cell * 0.75, size * 3.6)
    lines = [fitted(name, size, width, WHITE)]
    if caption:
        whole = text_width(caption, small, False) <= width
        for clause in [caption] if whole else caption.split(" · "):
            parts = wrapped(clause, small, width, 2)
            lines += [text(part, small, WHITE, bold=False) for part in parts]
    if health := style.health:
        share = health.left / max(health.full, 1)
        gauge = [bar(share, round(min(width * 0.55, size * 4)), size // 2, WHITE, (14, 14, 22))]
        if health.number is not None:
            gauge.append(text(str(health.number), small, WHITE))
        lines.append(side_by_side(gauge, 4))
        if room[1] < style.cell * 2 and lines[0].width + lines[-1].width < width:
            lines[0] = side_by_side([lines[0], lines.pop()], 6)
    chips = [condition_strip(style, 3)] if style.conditions else []
    chips += [badge_strip(style)] if style.badges else []
    if chips:
        lines.append(side_by_side(chips, 2))
    steps = [min(line.height + 2, round(line.height * 0.55 + size * 0.35)) for line in lines]
    across, down = max(line.width for line in lines) + size // 2, sum(steps) + size // 3
    pen = Pen(across, down)
    pen.box((0, 0, across, down), faded(style.side.dark, 0.9), size / 3)
    nameplate, y = pen.finish(), size / 6
    for line, step in zip(lines, steps, strict=True):
        stamp(nameplate, line, (across / 2, y + step / 2))
        y += step
    return with_opacity(nameplate, 0.7) if style.hidden or style.defeated else nameplate
