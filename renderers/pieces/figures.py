"""A piece as its side's shape, bearing a label, a portrait or a unit's icon."""

import math

from PIL import Image, ImageChops, ImageEnhance
from shapely.geometry.base import BaseGeometry

from renderers.board.artwork import ArtLoader, portrait
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, dashed, ghosted, shadowed, stamp
from renderers.paint.text import chip, fitting_size, text
from renderers.paint.theme import GOLD, INK, WHITE, Colour, faded, mix
from renderers.pieces.icons import icon
from renderers.pieces.look import Look
from renderers.pieces.shapes import silhouette
from renderers.pieces.trimmings import SMALLEST_TRIMMED, bar, health_gauge, pin_chips, pin_number
from rules.geometry.grids import COMPASS

ASH = (124, 126, 134)


def figure(look: Look, load: ArtLoader | None) -> Image.Image:
    if load is None and look.art:
        look = look._replace(art=None)
    return SPRITES.get(("figure", look), lambda: _figure(look, load))


def body_colour(look: Look) -> Colour:
    return mix(look.side.colour, ASH, 0.78 if look.defeated else 0.58 if look.spent else 0)


def _figure(look: Look, load: ArtLoader | None) -> Image.Image:
    sprite, face = _plate(look)
    middle = sprite.width / 2
    if look.art and load:
        _lay_portrait(sprite, look, face, portrait(look.art, round(look.size * 1.05), load))
    elif look.icon:
        ink = mix(WHITE, ASH, 0.3 * look.spent)
        glyph = icon(look.icon, round(look.size * 0.72), ink)
        stamp(sprite, glyph, (middle, middle - look.size * 0.07 * (look.size >= SMALLEST_TRIMMED)))
    if look.defeated:
        _cross_out(sprite, look)
    if look.size < SMALLEST_TRIMMED:
        if not look.icon and look.size >= 14:
            stamp(sprite, text(look.label[:1], round(look.size * 0.6), WHITE), (middle, middle))
    elif look.icon:
        _tag_unit(sprite, look)
    else:
        _inscribe(sprite, look)
    if look.progress is not None:
        gauge = bar(look.progress, round(look.size * 0.8), max(3, look.cell // 8), GOLD, INK)
        stamp(sprite, gauge, (middle, middle - look.size * 0.5))
    pin_chips(sprite, look)
    return ghosted(sprite, 0.62) if look.hidden or look.defeated else sprite


def _plate(look: Look) -> tuple[Image.Image, BaseGeometry]:
    """The blank piece with its rim, ring and shadow, and the shape of its face."""
    radius, rim = look.size / 2, max(1, min(look.size, look.cell * 1.2) / 26)
    outline = silhouette("circle" if look.round_base else look.side.shape, radius)
    face: BaseGeometry = outline.buffer(-rim)
    pen = Pen.centred(look.size * 1.16 + look.cell * 0.34)
    if look.active:
        ring = max(2, look.cell * (0.05 if look.icon else 0.08))
        pen.shape(outline.buffer(ring + rim / 2), mix(GOLD, INK, 0.6))
        pen.shape(outline.buffer(ring), GOLD)
    if look.facing in COMPASS:
        angle = math.atan2(*COMPASS[look.facing][::-1])
        nose = ((angle - 0.32, radius), (angle, radius + look.cell * 0.17), (angle + 0.32, radius))
        pen.polygon([(far * math.cos(a), far * math.sin(a)) for a, far in nose], look.side.deep)
    pen.shape(outline, look.side.deep if look.hidden else mix(WHITE, ASH, 0.4 * look.spent))
    if look.round_base and look.side.shape != "circle":
        pen.shape(face, INK)
        badge = silhouette(look.side.shape, radius * 0.88).intersection(face)
        pen.shape(badge, WHITE)
        face = badge.buffer(-rim * 0.6)
    pen.shape(face, body_colour(look))
    if look.hidden:
        pen.lines(dashed(outline.buffer(-rim / 2).boundary, rim * 5), rim * 1.2, WHITE)
    flat = look.defeated or look.hidden
    return pen.finish() if flat else shadowed(pen.finish(), max(1, look.cell / 26)), face


def _lay_portrait(sprite: Image.Image, look: Look, face: BaseGeometry, art: Image.Image) -> None:
    pen = Pen.centred(sprite.width)
    pen.shape(face.buffer(-max(1, look.cell / 20)), WHITE)
    layer = Image.new("RGBA", sprite.size)
    if look.spent or look.defeated:
        art = ImageEnhance.Color(art).enhance(0.15)
    stamp(layer, art, (sprite.width / 2, sprite.height / 2))
    layer.putalpha(ImageChops.multiply(layer.getchannel("A"), pen.finish().getchannel("A")))
    sprite.alpha_composite(layer)


def _cross_out(sprite: Image.Image, look: Look) -> None:
    pen = Pen.centred(sprite.width, look.size)
    for end in (-0.32, 0.32):
        pen.line([(-0.32, -end), (0.32, end)], 0.11, faded(INK, 0.85))
    sprite.alpha_composite(pen.finish())


def _inscribe(sprite: Image.Image, look: Look) -> None:
    middle, size = sprite.width / 2, look.size
    health = None if look.defeated else look.health
    if look.art:
        letters = fitting_size(look.label, min(size, look.cell) * 0.24, size * 0.75)
        label = chip(look.label, letters, body_colour(look), WHITE, look.side.deep)
        stamp(sprite, label, (middle, middle + size * (0.17 if health else 0.32)))
    else:
        room = size * (0.74 if look.round_base and look.side.shape != "circle" else 0.82)
        letters = fitting_size(look.label, size * (0.36 if health and size > 60 else 0.41), room)
        label = text(look.label, letters, WHITE)
        stamp(sprite, label, (middle, middle - size * (0.045 if health else 0)))
    if not health:
        return
    gauge = health_gauge(health, size * 0.5, size * 0.105, look.side.deep)
    y = middle + size * (0.38 if look.art else 0.235)
    if look.art:
        backing = bar(0, gauge.width + 4, gauge.height + 2, WHITE, body_colour(look))
        stamp(sprite, backing, (middle, y))
    stamp(sprite, gauge, (middle, y))
    if health.number is not None:
        number = chip(str(health.number), max(8, round(min(size, look.cell) * 0.22)), INK)
        pin_number(sprite, look, number)


def _tag_unit(sprite: Image.Image, look: Look) -> None:
    middle, size = sprite.width / 2, look.size
    letters = fitting_size(look.label, max(9, look.cell * 0.235), look.cell * 0.7)
    tag = chip(look.label, letters, look.side.deep, WHITE, look.side.deep)
    stamp(sprite, tag, (middle, middle + size * 0.4))
    if look.health and look.health.number is not None:
        hurt = look.health.left * 2 <= look.health.full
        fill = (255, 214, 120) if hurt else WHITE
        number = chip(str(look.health.number), max(9, round(look.cell * 0.21)), fill, INK, INK)
        stamp(sprite, number, (middle + size * 0.58 - number.width / 2, middle - size * 0.42))
    elif look.health:
        gauge = health_gauge(look.health, size * 0.5, size * 0.1, look.side.deep)
        stamp(sprite, gauge, (middle, middle - size * 0.38))
