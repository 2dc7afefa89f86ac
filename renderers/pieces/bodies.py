"""An army: one outline over its cells, with a toothed front and a plate that names it."""

import math
from collections.abc import Sequence

import shapely
from PIL import Image
from shapely.affinity import translate

from renderers.board.frame import Frame
from renderers.board.lattice import Lattice, Step, rounded
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Pen, ghosted, shadowed, side_by_side, stamp, stamp_inside
from renderers.paint.text import fitted, text, text_width, wrapped
from renderers.paint.theme import GOLD, WHITE, faded, mix
from renderers.pieces.figures import body_colour
from renderers.pieces.look import Look
from renderers.pieces.shapes import silhouette
from renderers.pieces.trimmings import badge_strip, bar, condition_strip
from rules.geometry.grids import COMPASS
from rules.view.model import Token

PAD = 10


def draw_body(image: Image.Image, frame: Frame, token: Token, look: Look) -> None:
    shown = frame.among(token.cells)
    if not shown:
        return
    # An even column, since odd hex columns sit lower.
    x, y = min(x for x, _ in shown) // 2 * 2, min(y for _, y in shown)
    if not frame.lattice.hexes:
        x = min(x for x, _ in shown)
    cells = tuple(sorted((column - x, row - y) for column, row in shown))
    sprite = _body(frame.lattice, cells, look._replace(health=None))
    left, top = frame.corner((x, y))
    image.paste(sprite, (left - PAD, top - PAD), sprite)
    middle, room = _plate_place(frame, shown)
    if frame.cell >= 20:
        plate = _plate(token.name, token.caption, look, room)
        stamp_inside(image, plate, _behind_front(middle, plate, room, look))


def _behind_front(middle: XY, plate: Image.Image, room: Step, look: Look) -> XY:
    """On a thin army the plate hangs off the back, and leaves the front clear."""
    dx, dy = COMPASS.get(look.facing or "", (0, 0))
    across, down = (
        max(0, (plate.size[axis] - room[axis]) / 2 + look.cell * 0.36) for axis in (0, 1)
    )
    return middle[0] - dx * across, middle[1] - dy * down


def _plate_place(frame: Frame, cells: Sequence[Step]) -> tuple[XY, Step]:
    middles = [frame.middle(cell) for cell in cells]
    xs, ys = zip(*middles, strict=True)
    mean = sum(xs) / len(xs), sum(ys) / len(ys)
    nearest = min(middles, key=lambda middle: math.dist(middle, mean))
    room = round(max(xs) - min(xs)) + frame.cell, round(max(ys) - min(ys)) + frame.cell
    return mean if math.dist(mean, nearest) < frame.cell * 0.75 else nearest, room


@SPRITES.keep
def _body(lattice: Lattice, cells: tuple[Step, ...], look: Look) -> Image.Image:
    size, colour = lattice.size, body_colour(look)
    ground = shapely.union_all([lattice.outline(cell) for cell in cells])
    outline = rounded(ground, size * 0.07, size * 0.1)
    inside = outline.buffer(-max(1, size / 26))
    pen = Pen(ground.bounds[2] + 2 * PAD, ground.bounds[3] + 2 * PAD, origin=(PAD, PAD))
    if look.active:
        pen.shape(outline.buffer(max(2, size * 0.085)), GOLD)
    pen.shape(outline, WHITE)
    pen.shape(inside, colour)
    soldier = shapely.get_coordinates(silhouette(look.side.shape, size * 0.085)).tolist()
    for cell in cells if size >= 20 else ():
        (left, top), (x, y) = lattice.corner(cell), lattice.middle
        for dx, dy in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
            across, down = left + x + dx * size * 0.22, top + y + dy * size * 0.22
            pen.polygon([(across + a, down + b) for a, b in soldier], mix(colour, WHITE, 0.2))
    ways = ("n", "e", "s", "w") if look.facing == "all" else (look.facing or "",)
    fronts = [COMPASS[way] for way in ways if way in COMPASS]
    for dx, dy in fronts:
        band = inside.difference(translate(inside, -dx * size * 0.26, -dy * size * 0.26))
        pen.shape(band, look.side.deep)
    for front in fronts:
        _draw_teeth(pen, lattice, cells, front)
    sprite = pen.finish()
    return (
        ghosted(sprite, 0.5)
        if look.hidden or look.defeated
        else shadowed(sprite, max(1, size / 26))
    )


def _draw_teeth(pen: Pen, lattice: Lattice, cells: Sequence[Step], front: Step) -> None:
    (dx, dy), size, held = front, lattice.size, set(cells)
    for column, row in cells:
        if (column + dx, row + dy) in held:
            continue
        (left, top), (x, y) = lattice.corner((column, row)), lattice.middle
        for along in (-0.22, 0.22):
            tooth = ((0.37, along), (0.18, along - 0.15), (0.18, along + 0.15))
            corners = [(far * dx - off * dy, far * dy + off * dx) for far, off in tooth]
            pen.polygon([(left + x + a * size, top + y + b * size) for a, b in corners], WHITE)


@SPRITES.keep
def _plate(name: str, caption: str, look: Look, room: Step) -> Image.Image:
    size = max(13, min(27, round(look.cell * (0.46 if min(room) > look.cell * 2 else 0.37))))
    small = round(size * 0.78)
    width = max(room[0] - look.cell * 0.75, size * 3.6)
    lines = [fitted(name, size, width, WHITE)]
    if caption:
        whole = text_width(caption, small, False) <= width
        for clause in [caption] if whole else caption.split(" · "):
            parts = wrapped(clause, small, width, 2)
            lines += [text(part, small, WHITE, bold=False) for part in parts]
    if health := look.health:
        share = health.left / max(health.full, 1)
        gauge = [bar(share, round(min(width * 0.55, size * 4)), size // 2, WHITE, (14, 14, 22))]
        if health.number is not None:
            gauge.append(text(str(health.number), small, WHITE))
        lines.append(side_by_side(gauge, 4))
        if room[1] < look.cell * 2 and lines[0].width + lines[-1].width < width:
            lines[0] = side_by_side([lines[0], lines.pop()], 6)
    chips = [condition_strip(look, 3)] if look.conditions else []
    chips += [badge_strip(look)] if look.badges else []
    if chips:
        lines.append(side_by_side(chips, 2))
    steps = [min(line.height + 2, round(line.height * 0.55 + size * 0.35)) for line in lines]
    across, down = max(line.width for line in lines) + size // 2, sum(steps) + size // 3
    pen = Pen(across, down)
    pen.box((0, 0, across, down), faded(look.side.deep, 0.9), size / 3)
    plate, y = pen.finish(), size / 6
    for line, step in zip(lines, steps, strict=True):
        stamp(plate, line, (across / 2, y + step / 2))
        y += step
    return ghosted(plate, 0.7) if look.hidden or look.defeated else plate
