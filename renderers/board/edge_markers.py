"""Markers at the picture's edge that point to pieces outside the viewport."""

import math
from collections.abc import Mapping, Sequence

from PIL import Image

from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Box, Pen, stamp
from renderers.paint.text import chip
from renderers.paint.theme import GOLD, WHITE, Colour, side_style
from renderers.pieces.placement import Placement
from rules.view.model import Token, View

TEXT_SIZE = 20
# The edge is divided into slots of this many pixels. Pieces in one slot share a marker.
SLOT = (160, 90)
SHIFTS = (0, 25, -25, 50, -50, 80, -80, 110, -110)


def draw_edge_markers(
    image: Image.Image, view: View, viewport: Viewport, placements: Mapping[str, Placement]
) -> None:
    taken = [(x - half, y - half, x + half, y + half) for (x, y), half in placements.values()]
    taken = [box for box in taken if _overlap(box, (0, 0, *image.size))]
    for group in _groups(view, viewport):
        token = min(group, key=lambda t: (t.name not in view.active, t.form == "building"))
        x, y = placements[token.name].centre
        dx, dy = (x > image.width) - (x < 0), (y > image.height) - (y < 0)
        words = token.label + (f" +{len(group) - 1}" if len(group) > 1 else "")
        rim = GOLD if token.name in view.active else WHITE
        marker = _marker(words, side_style(view.sides, token.side).colour, rim, dx, dy)
        box = _clearest(image, marker, (x, y), bool(dy), taken)
        image.paste(marker, (round(box[0]), round(box[1])), marker)
        taken.append(box)


def _groups(view: View, viewport: Viewport) -> list[list[Token]]:
    groups: dict[tuple[int, ...], list[Token]] = {}
    for token in view.tokens:
        if token.centre and not token.defeated and not viewport.shows(token.centre):
            axes = zip(viewport.pixel(token.centre), viewport.size, SLOT, strict=True)
            slot = tuple(int(min(max(at, 0), length) // step) for at, length, step in axes)
            groups.setdefault(slot, []).append(token)
    return list(groups.values())


def _clearest(
    image: Image.Image, marker: Image.Image, toward: XY, horizontal: bool, taken: Sequence[Box]
) -> Box:
    """The nearest place along the edge where a marker covers no piece and no other marker."""

    def inside(x: float, y: float) -> XY:
        right, bottom = image.width - marker.width, image.height - marker.height
        return min(max(x, 0), right), min(max(y, 0), bottom)

    left, top = inside(toward[0] - marker.width / 2, toward[1] - marker.height / 2)
    covered = {}
    for step in SHIFTS:
        x, y = inside(left + step, top) if horizontal else inside(left, top + step)
        box = x, y, x + marker.width, y + marker.height
        covered[box] = sum(_overlap(box, other) for other in taken)
        if not covered[box]:
            break
    return min(covered, key=covered.__getitem__)


def _overlap(a: Box, b: Box) -> float:
    across = min(a[2], b[2]) - max(a[0], b[0])
    return across * max(0, min(a[3], b[3]) - max(a[1], b[1])) if across > 0 else 0


@SPRITES.keep
def _marker(words: str, colour: Colour, rim: Colour, dx: int, dy: int) -> Image.Image:
    label, tip = chip(words, TEXT_SIZE, colour, WHITE, rim), 14
    width, height = label.width + 2 * tip, label.height + 2 * tip
    length = math.hypot(dx, dy) or 1
    inset = 7 * bool(dx and dy)
    x, y = dx * (label.width / 2 - inset), dy * (label.height / 2 - inset)
    ux, uy = dx / length, dy / length
    far = 12 + inset
    corners = [(x + ux * far, y + uy * far), (x - uy * 8, y + ux * 8), (x + uy * 8, y - ux * 8)]
    pen = Pen(width, height, origin=(width / 2, height / 2))
    pen.line([*corners, corners[0]], 3, rim)
    pen.polygon(corners, colour)
    sprite = pen.finish()
    stamp(sprite, label, (width / 2, height / 2))
    return sprite.crop(sprite.getbbox())
