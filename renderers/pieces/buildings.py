"""Buildings: pale plots with an icon in their owner's colour, so that units stand out on them."""

import math

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, ghosted, stamp
from renderers.paint.text import chip, fitting_size, text
from renderers.paint.theme import GOLD, INK, WHITE, mix
from renderers.pieces.figures import body_colour
from renderers.pieces.icons import icon
from renderers.pieces.look import Look
from renderers.pieces.shapes import silhouette
from renderers.pieces.trimmings import SMALLEST_TRIMMED, bar, pin_chips


@SPRITES.keep
def building(look: Look, occupied: bool) -> Image.Image:
    size = look.size
    pen = Pen.centred(size * 1.2, size)
    pen.box((-0.5, -0.5, 0.5, 0.5), body_colour(look), 0.1)
    pen.box((-0.455, -0.455, 0.455, 0.455), mix(look.side.colour, WHITE, 0.82), 0.07)
    if not occupied:
        # The owner's shape, for those who cannot tell by colour.
        seal = silhouette(look.side.shape, 0.085)
        pen.polygon([(x - 0.33, y - 0.33) for x, y in seal.boundary.coords], look.side.deep)
    sprite = pen.finish()
    if not occupied:
        _furnish(sprite, look)
    return ghosted(sprite, 0.55) if look.hidden or look.defeated else sprite


@SPRITES.keep
def building_sign(look: Look) -> Image.Image:
    """What goes over a unit that stands on the building: its icon, hit points and capture gauge."""
    size = look.size
    pen = Pen.centred(size * 1.2, size)
    pen.box((-0.54, -0.54, -0.06, -0.06), body_colour(look), 0.09)
    pen.box((-0.51, -0.51, -0.09, -0.09), mix(look.side.colour, WHITE, 0.88), 0.07)
    sprite = pen.finish()
    middle = sprite.width / 2
    glyph = icon(look.icon or "", round(size * 0.37), look.side.colour)
    stamp(sprite, glyph, (middle - size * 0.3, middle - size * 0.3))
    _show_progress(sprite, look)
    if size >= SMALLEST_TRIMMED:
        _show_health(sprite, look, -0.54, 0.07)
    return sprite


def _furnish(sprite: Image.Image, look: Look) -> None:
    middle, size = sprite.width / 2, look.size
    glyph = icon(look.icon or "", round(size * 0.6), body_colour(look))
    stamp(sprite, glyph, (middle, middle - size * 0.1 * (size >= SMALLEST_TRIMMED)))
    if size < SMALLEST_TRIMMED:
        return
    letters = fitting_size(look.label, size * 0.24, size * 0.8)
    stamp(sprite, text(look.label, letters, look.side.deep), (middle, middle + size * 0.325))
    _show_health(sprite, look, 0.54, -0.39)
    _show_progress(sprite, look)
    pin_chips(sprite, look)


def _show_health(sprite: Image.Image, look: Look, edge: float, down: float) -> None:
    """`edge` and `down` are in cells from the centre. The number lies inside that edge."""
    if look.health and look.health.number is not None:
        size, middle = look.size, sprite.width / 2
        number = chip(str(look.health.number), max(9, round(size * 0.2)), WHITE, INK, INK)
        across = size * edge - math.copysign(number.width / 2, edge)
        stamp(sprite, number, (middle + across, middle + size * down))


def _show_progress(sprite: Image.Image, look: Look) -> None:
    if look.progress is not None:
        size, middle = look.size, sprite.width / 2
        gauge = bar(look.progress, round(size * 0.56), max(3, round(size * 0.16)), GOLD, INK)
        upright = gauge.transpose(Image.Transpose.ROTATE_90)
        stamp(sprite, upright, (middle - size * 0.44, middle + size * 0.23))
