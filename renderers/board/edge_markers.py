"""Markers at the picture's edge that point to pieces outside the viewport."""

import math
from collections.abc import Mapping

from PIL import Image

from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Box, Pen, stamp
from renderers.paint.spacing import stamp_clear
from renderers.paint.text import chip
from renderers.paint.theme import GOLD, WHITE, Colour, side_style
from renderers.pieces.placement import Placement
from renderers.pieces.style import LEGIBLE
from rules.view.model import Token, View

# The edge is divided into slots of this many pixels. Pieces in one slot share a marker.
SLOT = (200, 120)
SHIFTS = (0, 25, -25, 50, -50, 80, -80, 110, -110, 150, -150)


def draw_edge_markers(
    image: Image.Image,
    view: View,
    viewport: Viewport,
    placements: Mapping[str, Placement],
    taken: list[Box],
) -> None:
    size = max(13, min(LEGIBLE, round(image.width / 42)))
    for group in _groups(view, viewport):
        token = min(group, key=lambda t: (t.name not in view.active, t.form == "building"))
        x, y = placements[token.name].centre
        dx, dy = (x > image.width) - (x < 0), (y > image.height) - (y < 0)
        words = (token.short_name or token.label) + (
            f" +{len(group) - 1}" if len(group) > 1 else ""
        )
        rim = GOLD if token.name in view.active else WHITE
        marker = _marker(words, side_style(view.sides, token.side).colour, rim, dx, dy, size)
        x, y = min(max(x, 0), image.width), min(max(y, 0), image.height)
        spots = ((x + step, y) if dy else (x, y + step) for step in SHIFTS)
        stamp_clear(image, marker, spots, taken)


def _groups(view: View, viewport: Viewport) -> list[list[Token]]:
    groups: dict[tuple[int, ...], list[Token]] = {}
    for token in view.tokens:
        matters = token.in_party or not token.defeated
        if token.centre and matters and not viewport.shows(token.centre):
            axes = zip(viewport.pixel(token.centre), viewport.size, SLOT, strict=True)
            slot = tuple(int(min(max(at, 0), length) // step) for at, length, step in axes)
            groups.setdefault(slot, []).append(token)
    return list(groups.values())


@SPRITES.keep
def _marker(words: str, colour: Colour, rim: Colour, dx: int, dy: int, size: int) -> Image.Image:
    label, tip = chip(words, size, colour, WHITE, rim), 14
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
