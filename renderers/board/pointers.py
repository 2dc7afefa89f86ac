"""Signs at the picture's edge for the pieces beyond it."""

import math

from PIL import Image

from renderers.board.frame import Frame
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Pen, stamp, stamp_inside
from renderers.paint.text import chip
from renderers.paint.theme import GOLD, WHITE, Colour, livery
from rules.core.view import Token, View

TEXT_SIZE = 19
# Pieces beyond one slot of the edge share a sign, so that signs never overlap.
SLOT = (140, 56)


def draw_pointers(image: Image.Image, view: View, frame: Frame) -> None:
    counts = [max(1, length // slot) for length, slot in zip(image.size, SLOT, strict=True)]
    groups: dict[tuple[int, ...], list[tuple[Token, XY]]] = {}
    for token in view.tokens:
        if token.centre and not token.out and not frame.shows(token.centre):
            at = frame.pixel(token.centre)
            slot = tuple(
                min(max(int(at[axis] / image.size[axis] * counts[axis]), 0), counts[axis] - 1)
                for axis in (0, 1)
            )
            groups.setdefault(slot, []).append((token, at))
    for slot, group in groups.items():
        token, at = min(
            group, key=lambda p: (p[0].name not in view.active, p[0].form == "building")
        )
        outward = [(at[axis] > image.size[axis]) - (at[axis] < 0) for axis in (0, 1)]
        words = token.label + (f" +{len(group) - 1}" if len(group) > 1 else "")
        rim = GOLD if token.name in view.active else WHITE
        sign = _sign(words, livery(view.sides, token.side).colour, rim, outward[0], outward[1])
        x, y = (
            at[axis] if outward[axis] else (slot[axis] + 0.5) * image.size[axis] / counts[axis]
            for axis in (0, 1)
        )
        stamp_inside(image, sign, (x, y))


@SPRITES.keep
def _sign(words: str, colour: Colour, rim: Colour, dx: int, dy: int) -> Image.Image:
    label, tip = chip(words, TEXT_SIZE, colour, WHITE, rim), 14
    width, height = label.width + 2 * tip, label.height + 2 * tip
    length = math.hypot(dx, dy) or 1
    inset = 5 * bool(dx and dy)
    x, y = dx * (label.width / 2 - inset), dy * (label.height / 2 - inset)
    ux, uy = dx / length, dy / length
    corners = [(x + ux * 12, y + uy * 12), (x - uy * 8, y + ux * 8), (x + uy * 8, y - ux * 8)]
    pen = Pen(width, height, origin=(width / 2, height / 2))
    pen.line([*corners, corners[0]], 3, rim)
    pen.polygon(corners, colour)
    sprite = pen.finish()
    stamp(sprite, label, (width / 2, height / 2))
    return sprite.crop(sprite.getbbox())
