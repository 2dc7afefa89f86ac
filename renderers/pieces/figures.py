"""A piece as its side's shape, bearing a label, a portrait or a unit's icon."""

import math

from PIL import Image, ImageChops, ImageEnhance
from shapely.geometry.base import BaseGeometry

from renderers.paint.artwork import ArtLoader, portrait
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, dashed, shadowed, stamp, with_opacity
from renderers.paint.text import chip, fitting_size, text
from renderers.paint.theme import GOLD, INK, WHITE, Colour, faded, mix
from renderers.pieces.badges import (
    SMALLEST_DETAILED_PIECE,
    bar,
    draw_chips,
    draw_health_number,
    health_gauge,
)
from renderers.pieces.icons import icon
from renderers.pieces.shapes import silhouette
from renderers.pieces.style import PieceStyle
from rules.geometry.grids import COMPASS

GREY = (124, 126, 134)


def figure(style: PieceStyle, load: ArtLoader | None) -> Image.Image:
    if load is None and style.art:
        style = style._replace(art=None)
    return SPRITES.get(("figure", style), lambda: _figure(style, load))


def fill_colour(style: PieceStyle) -> Colour:
    return mix(style.side.colour, GREY, 0.78 if style.defeated else 0.58 if style.spent else 0)


def _figure(style: PieceStyle, load: ArtLoader | None) -> Image.Image:
    sprite, face = _base(style)
    middle = sprite.width / 2
    if style.art and load:
        _draw_portrait(sprite, style, face, portrait(style.art, round(style.size * 1.05), load))
    elif style.icon:
        ink = mix(WHITE, GREY, 0.3 * style.spent)
        glyph = icon(style.icon, round(style.size * 0.72), ink)
        stamp(
            sprite,
            glyph,
            (middle, middle - style.size * 0.07 * (style.size >= SMALLEST_DETAILED_PIECE)),
        )
    if style.defeated:
        _cross_out(sprite, style)
    if style.size < SMALLEST_DETAILED_PIECE:
        if not style.icon and style.size >= 14:
            stamp(sprite, text(style.label[:1], round(style.size * 0.6), WHITE), (middle, middle))
    elif style.icon:
        _draw_unit_label_and_health(sprite, style)
    else:
        _draw_label_and_health(sprite, style)
    if style.progress is not None:
        gauge = bar(style.progress, round(style.size * 0.8), max(3, style.cell // 8), GOLD, INK)
        stamp(sprite, gauge, (middle, middle - style.size * 0.5))
    draw_chips(sprite, style)
    return with_opacity(sprite, 0.62) if style.hidden or style.defeated else sprite


def _base(style: PieceStyle) -> tuple[Image.Image, BaseGeometry]:
    """The blank piece with its rim, ring and shadow, and the shape of its face."""
    radius, rim = style.size / 2, max(1, min(style.size, style.cell * 1.2) / 26)
    outline = silhouette("circle" if style.round_base else style.side.shape, radius)
    face: BaseGeometry = outline.buffer(-rim)
    pen = Pen.centred(style.size * 1.16 + style.cell * 0.34)
    if style.active:
        ring = max(2, style.cell * (0.05 if style.icon else 0.08))
        pen.shape(outline.buffer(ring + rim / 2), mix(GOLD, INK, 0.6))
        pen.shape(outline.buffer(ring), GOLD)
    if style.facing in COMPASS:
        angle = math.atan2(*COMPASS[style.facing][::-1])
        nose = ((angle - 0.32, radius), (angle, radius + style.cell * 0.17), (angle + 0.32, radius))
        pen.polygon([(far * math.cos(a), far * math.sin(a)) for a, far in nose], style.side.dark)
    pen.shape(outline, style.side.dark if style.hidden else mix(WHITE, GREY, 0.4 * style.spent))
    if style.round_base and style.side.shape != "circle":
        pen.shape(face, INK)
        badge = silhouette(style.side.shape, radius * 0.88).intersection(face)
        pen.shape(badge, WHITE)
        face = badge.buffer(-rim * 0.6)
    pen.shape(face, fill_colour(style))
    if style.hidden:
        pen.lines(dashed(outline.buffer(-rim / 2).boundary, rim * 5), rim * 1.2, WHITE)
    flat = style.defeated or style.hidden
    return pen.finish() if flat else shadowed(pen.finish(), max(1, style.cell / 26)), face


def _draw_portrait(
    sprite: Image.Image, style: PieceStyle, face: BaseGeometry, art: Image.Image
) -> None:
    pen = Pen.centred(sprite.width)
    pen.shape(face.buffer(-max(1, style.cell / 20)), WHITE)
    layer = Image.new("RGBA", sprite.size)
    if style.spent or style.defeated:
        art = ImageEnhance.Color(art).enhance(0.15)
    stamp(layer, art, (sprite.width / 2, sprite.height / 2))
    layer.putalpha(ImageChops.multiply(layer.getchannel("A"), pen.finish().getchannel("A")))
    sprite.alpha_composite(layer)


def _cross_out(sprite: Image.Image, style: PieceStyle) -> None:
    pen = Pen.centred(sprite.width, style.size)
    for end in (-0.32, 0.32):
        pen.line([(-0.32, -end), (0.32, end)], 0.11, faded(INK, 0.85))
    sprite.alpha_composite(pen.finish())


def _draw_label_and_health(sprite: Image.Image, style: PieceStyle) -> None:
    middle, size = sprite.width / 2, style.size
    health = None if style.defeated else style.health
    if style.art:
        letters = fitting_size(style.label, min(size, style.cell) * 0.24, size * 0.75)
        label = chip(style.label, letters, fill_colour(style), WHITE, style.side.dark)
        stamp(sprite, label, (middle, middle + size * (0.17 if health else 0.32)))
    else:
        room = size * (0.74 if style.round_base and style.side.shape != "circle" else 0.82)
        letters = fitting_size(style.label, size * (0.36 if health and size > 60 else 0.41), room)
        label = text(style.label, letters, WHITE)
        stamp(sprite, label, (middle, middle - size * (0.045 if health else 0)))
    if not health:
        return
    gauge = health_gauge(health, size * 0.5, size * 0.105, style.side.dark)
    y = middle + size * (0.38 if style.art else 0.235)
    if style.art:
        backing = bar(0, gauge.width + 4, gauge.height + 2, WHITE, fill_colour(style))
        stamp(sprite, backing, (middle, y))
    stamp(sprite, gauge, (middle, y))
    if health.number is not None:
        number = chip(str(health.number), max(8, round(min(size, style.cell) * 0.22)), INK)
        draw_health_number(sprite, style, number)


def _draw_unit_label_and_health(sprite: Image.Image, style: PieceStyle) -> None:
    middle, size = sprite.width / 2, style.size
    letters = fitting_size(style.label, max(9, style.cell * 0.235), style.cell * 0.7)
    tag = chip(style.label, letters, style.side.dark, WHITE, style.side.dark)
    stamp(sprite, tag, (middle, middle + size * 0.4))
    if style.health and style.health.number is not None:
        hurt = style.health.left * 2 <= style.health.full
        fill = (255, 214, 120) if hurt else WHITE
        number = chip(str(style.health.number), max(9, round(style.cell * 0.21)), fill, INK, INK)
        stamp(sprite, number, (middle + size * 0.58 - number.width / 2, middle - size * 0.42))
    elif style.health:
        gauge = health_gauge(style.health, size * 0.5, size * 0.1, style.side.dark)
        stamp(sprite, gauge, (middle, middle - size * 0.38))
