"""A piece as its side's shape, bearing an icon or a portrait, over its nameplate."""

import math

from PIL import Image, ImageChops, ImageEnhance
from shapely.geometry.base import BaseGeometry

from renderers.paint.artwork import ArtLoader, portrait
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Box, Pen, dashed, shadowed, stamp, stamp_inside, with_opacity
from renderers.paint.theme import GOLD, INK, WHITE, faded, mix
from renderers.pieces.badges import bar, draw_badges, nameplate
from renderers.pieces.icons import icon
from renderers.pieces.shapes import silhouette
from renderers.pieces.style import GREY, SMALLEST_DETAILED_PIECE, Face, PieceStyle
from rules.geometry.grids import COMPASS

# In a shared cell, a nameplate is at most this many times as wide as its piece.
SHARED_PLATE = 1.24


def figure(style: Face, load: ArtLoader | None, plated: bool = True) -> Image.Image:
    """With `plated`, the icon sits high, to leave room for the nameplate."""
    if load is None and style.art:
        style = style._replace(art=None)
    plated = plated and style.size >= SMALLEST_DETAILED_PIECE
    return SPRITES.get(("figure", style, plated), lambda: _figure(style, load, plated))


def draw_writing(image: Image.Image, style: PieceStyle, centre: XY, widest: int = 0) -> list[Box]:
    """Draws the nameplate and badges, and returns the boxes that they cover."""
    face, (x, y) = style.face, centre
    if face.size < SMALLEST_DETAILED_PIECE:
        return []
    room = face.size * (SHARED_PLATE if style.outward else 1.5)
    widest = max(widest, min(face.cell - 2, round(room)), round(face.size * 0.9))
    plate = nameplate(
        style.name, style.short_name, style.health, face.letters, widest, face.defeated
    )
    bottom = y + face.size / 2 + face.cell * 0.06
    boxes = draw_badges(image, style, centre)
    box = stamp_inside(image, plate, (x, bottom - plate.height / 2))
    if style.progress is not None:
        gauge = bar(style.progress, round(face.size * 0.8), max(3, face.cell // 8), GOLD, INK)
        stamp(image, gauge, (x, y - face.size * 0.5))
    return [box, *boxes]


def _figure(style: Face, load: ArtLoader | None, plated: bool) -> Image.Image:
    blank, inside = _base(style._replace(icon=None, art=None))
    sprite = blank.copy()
    middle = sprite.width / 2
    if style.art and load:
        _draw_portrait(sprite, style, inside, portrait(style.art, round(style.size * 1.05), load))
    elif style.icon:
        covered = (style.letters * 1.45 - style.cell * 0.06) * plated
        size = min(style.size * 0.62, max(style.cell * 0.36, (style.size - covered) * 0.82))
        aside = style.cell * 0.15 * (plated and style.numbered)
        ink = mix(WHITE, GREY, 0.3 * style.spent)
        stamp(sprite, icon(style.icon, round(size), ink), (middle - aside, middle - covered * 0.44))
    if style.defeated:
        _cross_out(sprite, style)
    sprite = with_opacity(sprite, 0.62) if style.hidden or style.defeated else sprite
    # Blending empty pixels is slow, so trim the margin, evenly to keep the centre.
    left, top, right, bottom = sprite.getbbox() or (0, 0, *sprite.size)
    spare = min(left, top, sprite.width - right, sprite.height - bottom)
    return sprite.crop((spare, spare, sprite.width - spare, sprite.height - spare))


@SPRITES.keep
def _base(style: Face) -> tuple[Image.Image, BaseGeometry]:
    """The blank piece with its rim, ring and shadow, and the shape within its rim."""
    radius, rim = style.size / 2, max(1, min(style.size, style.cell * 1.2) / 26)
    outline = silhouette("circle" if style.round_base else style.side.shape, radius)
    inside: BaseGeometry = outline.buffer(-rim)
    pen = Pen.centred(style.size * 1.16 + style.cell * 0.34)
    if style.active:
        ring = max(2, style.cell * 0.07)
        pen.shape(outline.buffer(ring + rim / 2), mix(GOLD, INK, 0.6))
        pen.shape(outline.buffer(ring), GOLD)
    if style.facing in COMPASS:
        angle = math.atan2(*COMPASS[style.facing][::-1])
        nose = ((angle - 0.32, radius), (angle, radius + style.cell * 0.17), (angle + 0.32, radius))
        pen.polygon([(far * math.cos(a), far * math.sin(a)) for a, far in nose], style.side.dark)
    pen.shape(outline, style.side.dark if style.hidden else mix(WHITE, GREY, 0.4 * style.spent))
    if style.round_base and style.side.shape != "circle":
        pen.shape(inside, INK)
        badge = silhouette(style.side.shape, radius * 0.88).intersection(inside)
        pen.shape(badge, WHITE)
        inside = badge.buffer(-rim * 0.6)
    pen.shape(inside, style.fill)
    if style.hidden:
        pen.lines(dashed(outline.buffer(-rim / 2).boundary, rim * 5), rim * 1.2, WHITE)
    flat = style.defeated or style.hidden
    return pen.finish() if flat else shadowed(pen.finish(), max(1, style.cell / 26)), inside


def _draw_portrait(
    sprite: Image.Image, style: Face, inside: BaseGeometry, art: Image.Image
) -> None:
    pen = Pen.centred(sprite.width)
    pen.shape(inside.buffer(-max(1, style.cell / 20)), WHITE)
    layer = Image.new("RGBA", sprite.size)
    if style.spent or style.defeated:
        art = ImageEnhance.Color(art).enhance(0.15)
    stamp(layer, art, (sprite.width / 2, sprite.height / 2))
    layer.putalpha(ImageChops.multiply(layer.getchannel("A"), pen.finish().getchannel("A")))
    sprite.alpha_composite(layer)


def _cross_out(sprite: Image.Image, style: Face) -> None:
    pen = Pen.centred(sprite.width, style.size)
    for end in (-0.32, 0.32):
        pen.line([(-0.32, -end), (0.32, end)], 0.11, faded(INK, 0.85))
    sprite.alpha_composite(pen.finish())
