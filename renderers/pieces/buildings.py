"""Buildings: pale squares with an icon in their owner's colour, so that units stand out on them."""

import math

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, stamp, with_opacity
from renderers.paint.text import chip, fitting_size, text
from renderers.paint.theme import GOLD, INK, WHITE, mix
from renderers.pieces.badges import SMALLEST_DETAILED_PIECE, bar, draw_chips
from renderers.pieces.figures import fill_colour
from renderers.pieces.icons import icon
from renderers.pieces.shapes import silhouette
from renderers.pieces.style import PieceStyle


@SPRITES.keep
def building(style: PieceStyle, occupied: bool) -> Image.Image:
    size = style.size
    pen = Pen.centred(size * 1.2, size)
    pen.box((-0.5, -0.5, 0.5, 0.5), fill_colour(style), 0.1)
    pen.box((-0.455, -0.455, 0.455, 0.455), mix(style.side.colour, WHITE, 0.82), 0.07)
    if not occupied:
        # Show the owner's shape too, for colour-blind players.
        seal = silhouette(style.side.shape, 0.085)
        pen.polygon([(x - 0.33, y - 0.33) for x, y in seal.boundary.coords], style.side.dark)
    sprite = pen.finish()
    if not occupied:
        _draw_details(sprite, style)
    return with_opacity(sprite, 0.55) if style.hidden or style.defeated else sprite


@SPRITES.keep
def occupied_building_badge(style: PieceStyle) -> Image.Image:
    """The building's icon, hit points and capture gauge, drawn over the unit that stands on it."""
    size = style.size
    pen = Pen.centred(size * 1.2, size)
    pen.box((-0.54, -0.54, -0.06, -0.06), fill_colour(style), 0.09)
    pen.box((-0.51, -0.51, -0.09, -0.09), mix(style.side.colour, WHITE, 0.88), 0.07)
    sprite = pen.finish()
    middle = sprite.width / 2
    glyph = icon(style.icon or "", round(size * 0.37), style.side.colour)
    stamp(sprite, glyph, (middle - size * 0.3, middle - size * 0.3))
    _show_progress(sprite, style)
    if size >= SMALLEST_DETAILED_PIECE:
        _show_health(sprite, style, -0.54, 0.07)
    return sprite


def _draw_details(sprite: Image.Image, style: PieceStyle) -> None:
    middle, size = sprite.width / 2, style.size
    glyph = icon(style.icon or "", round(size * 0.6), fill_colour(style))
    stamp(sprite, glyph, (middle, middle - size * 0.1 * (size >= SMALLEST_DETAILED_PIECE)))
    if size < SMALLEST_DETAILED_PIECE:
        return
    letters = fitting_size(style.label, size * 0.24, size * 0.8)
    stamp(sprite, text(style.label, letters, style.side.dark), (middle, middle + size * 0.325))
    _show_health(sprite, style, 0.54, -0.39)
    _show_progress(sprite, style)
    draw_chips(sprite, style)


def _show_health(sprite: Image.Image, style: PieceStyle, edge: float, down: float) -> None:
    """`edge` and `down` are offsets from the centre in piece widths. The number ends at `edge`."""
    if style.health and style.health.number is not None:
        size, middle = style.size, sprite.width / 2
        number = chip(str(style.health.number), max(9, round(size * 0.2)), WHITE, INK, INK)
        across = size * edge - math.copysign(number.width / 2, edge)
        stamp(sprite, number, (middle + across, middle + size * down))


def _show_progress(sprite: Image.Image, style: PieceStyle) -> None:
    if style.progress is not None:
        size, middle = style.size, sprite.width / 2
        gauge = bar(style.progress, round(size * 0.56), max(3, round(size * 0.16)), GOLD, INK)
        upright = gauge.transpose(Image.Transpose.ROTATE_90)
        stamp(sprite, upright, (middle - size * 0.44, middle + size * 0.23))
