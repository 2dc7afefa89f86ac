"""Signs at the picture's edge for the pieces beyond it."""

import math
from collections.abc import Mapping, Sequence

from PIL import Image

from renderers.board.frame import Frame
from renderers.board.links import Spot
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Box, Pen, stamp
from renderers.paint.text import chip
from renderers.paint.theme import GOLD, WHITE, Colour, livery
from rules.view.model import Token, View

TEXT_SIZE = 20
# Pieces beyond one slot of the edge share a sign.
SLOT = (160, 90)
SIDESTEPS = (0, 25, -25, 50, -50, 80, -80, 110, -110)


def draw_pointers(image: Image.Image, view: View, frame: Frame, spots: Mapping[str, Spot]) -> None:
    taken = [(x - half, y - half, x + half, y + half) for (x, y), half in spots.values()]
    taken = [box for box in taken if _overlap(box, (0, 0, *image.size))]
    for group in _groups(view, frame):
        token = min(group, key=lambda t: (t.name not in view.active, t.form == "building"))
        x, y = spots[token.name].centre
        dx, dy = (x > image.width) - (x < 0), (y > image.height) - (y < 0)
        words = token.label + (f" +{len(group) - 1}" if len(group) > 1 else "")
        rim = GOLD if token.name in view.active else WHITE
        sign = _sign(words, livery(view.sides, token.side).colour, rim, dx, dy)
        box = _clearest(image, sign, (x, y), bool(dy), taken)
        image.paste(sign, (round(box[0]), round(box[1])), sign)
        taken.append(box)


def _groups(view: View, frame: Frame) -> list[list[Token]]:
    groups: dict[tuple[int, ...], list[Token]] = {}
    for token in view.tokens:
        if token.centre and not token.defeated and not frame.shows(token.centre):
            axes = zip(frame.pixel(token.centre), frame.size, SLOT, strict=True)
            slot = tuple(int(min(max(at, 0), length) // step) for at, length, step in axes)
            groups.setdefault(slot, []).append(token)
    return list(groups.values())


def _clearest(
    image: Image.Image, sign: Image.Image, toward: XY, level: bool, taken: Sequence[Box]
) -> Box:
    """The nearest place along the edge where a sign covers no piece and no other sign."""

    def inside(x: float, y: float) -> XY:
        right, bottom = image.width - sign.width, image.height - sign.height
        return min(max(x, 0), right), min(max(y, 0), bottom)

    left, top = inside(toward[0] - sign.width / 2, toward[1] - sign.height / 2)
    covered = {}
    for step in SIDESTEPS:
        x, y = inside(left + step, top) if level else inside(left, top + step)
        box = x, y, x + sign.width, y + sign.height
        covered[box] = sum(_overlap(box, other) for other in taken)
        if not covered[box]:
            break
    return min(covered, key=covered.__getitem__)


def _overlap(a: Box, b: Box) -> float:
    across = min(a[2], b[2]) - max(a[0], b[0])
    return across * max(0, min(a[3], b[3]) - max(a[1], b[1])) if across > 0 else 0


@SPRITES.keep
def _sign(words: str, colour: Colour, rim: Colour, dx: int, dy: int) -> Image.Image:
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
