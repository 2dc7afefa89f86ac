"""What is written on a piece: its nameplate and health bar, conditions and badges."""

import math
from collections.abc import Sequence

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.fonts import font_for
from renderers.paint.glyphs import glyph
from renderers.paint.pen import XY, Box, Pen, stamp, stamp_inside, with_opacity
from renderers.paint.text import chip, condensed, text_width
from renderers.paint.theme import GOLD, HEALTH_COLOURS, INK, MUTED, PLATE, WHITE, Colour
from renderers.pieces.style import SMALLEST_DETAILED_PIECE, Face, PieceStyle
from rules.view.model import Health

CONDITION = (255, 240, 200)
EMPTY = (84, 90, 106)
# A whole name is drawn if it would fit when narrowed by this much.
SQUEEZE = 0.86
# The size of a unit's hit points, where its cell has room: over 10 pixels on a phone.
HIT_POINTS = 30


@SPRITES.keep
def bar(share: float, width: int, height: int, full: Colour, empty: Colour) -> Image.Image:
    pen = Pen(width, height)
    pen.box((0, 0, width, height), empty, height / 2)
    if share > 0:
        pen.box((0, 0, max(height, min(share, 1) * width), height), full, height / 2)
    return pen.finish()


def health_colour(health: Health) -> Colour:
    return HEALTH_COLOURS[(health.left * 4 > health.full) + (health.left * 2 > health.full)]


def health_bar(health: Health, width: int, height: int) -> Image.Image:
    share = health.left / health.full if health.full > 0 else 0
    return bar(share, max(height, width), height, health_colour(health), EMPTY)


def name_that_fits(name: str, short_name: str, letters: int, width: float) -> str:
    fits = text_width(name, letters) * SQUEEZE <= width and all(map(font_for, name))
    return name if fits else short_name


@SPRITES.keep
def plate(width: int, height: int, radius: float, fill: Colour = PLATE) -> Image.Image:
    pen = Pen(width, height)
    pen.box((0, 0, width - 0.25, height - 0.25), fill, radius)
    return pen.finish()


@SPRITES.keep
def nameplate(
    name: str, short_name: str, health: Health | None, letters: int, widest: int, faint: bool
) -> Image.Image:
    pad = max(1, letters // 8)
    room = widest - pad
    words = name_that_fits(name, short_name, letters, room)
    label = condensed(words, letters, room, MUTED if faint else WHITE)
    line, thick = round(letters * 1.06), max(3, round(letters * 0.27))
    width = min(widest, max(label.width + 2 * pad, round(letters * 2.2)))
    sprite = plate(width, line + (thick + pad) * bool(health), letters / 4).copy()
    stamp(sprite, label, (width / 2, line / 2))
    if health:
        stamp(sprite, health_bar(health, width - 2 * pad - 2, thick), (width / 2, line + thick / 2))
    return with_opacity(sprite, 0.9) if faint else sprite


@SPRITES.keep
def condition_badge(symbol: str, size: int) -> Image.Image:
    """A disc `size` pixels wide, with a glyph or a few characters."""
    pen = Pen.centred(size, size / 2)
    pen.disc((0, 0), 1, INK)
    pen.disc((0, 0), 0.89, CONDITION)
    sprite = pen.finish()
    if ":" in symbol:
        sign = glyph(symbol, round(size * 0.64), INK)
    else:
        sign = condensed(symbol, round(size * 0.7), round(size * 0.82), INK)
    stamp(sprite, sign, (sprite.width / 2, sprite.height / 2))
    return sprite


def number_badge(words: str, letters: int, fill: Colour = INK, ink: Colour = WHITE) -> Image.Image:
    return chip(words[:8], letters, fill, ink, ink, snug=True)


def folded(symbols: Sequence[str], most: int) -> Sequence[str]:
    """At most that many symbols, of which the last counts any that are left out."""
    if len(symbols) <= most:
        return symbols
    return [*symbols[: most - 1], f"+{len(symbols) - most + 1}"]


def condition_badges(symbols: Sequence[str], letters: int) -> list[Image.Image]:
    return [condition_badge(symbol, round(letters * 1.2)) for symbol in symbols]


@SPRITES.keep
def health_badge(number: int, hurt: bool, letters: int) -> Image.Image:
    """Tall, narrow digits, which can be read on a phone and leave room for the icon."""
    words = str(number)
    digits = condensed(words, letters, round(letters * (0.44 * len(words) + 0.2)), INK)
    width, height = max(digits.width + 4, round(letters * 0.8)), round(letters * 0.69) + 8
    sprite = plate(width, height, letters / 4, INK).copy()
    inside = plate(width - 2, height - 2, letters / 4 - 1, GOLD if hurt else WHITE)
    for layer in (inside, digits):
        stamp(sprite, layer, (width / 2, height / 2))
    return sprite


def shown_conditions(style: PieceStyle) -> Sequence[str]:
    """The symbols that a piece has room for, after its hit points, stance and badges."""
    if len(style.conditions) < 2:
        return style.conditions
    numbered = style.face.numbered and style.health is not None and style.health.number is not None
    taken = numbered + bool(style.stance) + len(style.badges)
    return folded(style.conditions, max(1, len(_slots(style)) - taken))


def shown_symbols(style: PieceStyle) -> Sequence[str]:
    """The stance and conditions that are drawn on a piece, for the legend."""
    if style.face.size < SMALLEST_DETAILED_PIECE or not (style.stance or style.conditions):
        return ()
    return style.stance, *shown_conditions(style)


def draw_badges(image: Image.Image, style: PieceStyle, centre: XY) -> list[Box]:
    """Draws hit points, stance, badges and conditions around the top. Returns their boxes."""
    face, (x, y), letters = style.face, centre, _letters(style.face)
    badges = [number_badge(words, letters) for words in style.badges]
    if face.numbered and (health := style.health) and health.number is not None:
        tall = max(face.letters, min(HIT_POINTS, round(face.cell * 0.47)))
        badges.insert(0, health_badge(health.number, health.left * 2 <= health.full, tall))
    if style.stance:
        badges.insert(min(1, len(badges)), condition_badge(style.stance, round(letters * 1.36)))
    badges += condition_badges(shown_conditions(style), letters)
    if not badges:
        return []
    boxes = []
    for badge, (across, down) in reversed(list(zip(badges, _slots(style), strict=False))):
        # A wide badge grows toward the middle, not into the next cell.
        inward = math.copysign(min(abs(across), badge.width / 2), across)
        boxes.append(stamp_inside(image, badge, (x + across - inward, y + down)))
    return boxes


def _letters(face: Face) -> int:
    return round(face.letters * (0.88 if face.numbered else 0.94))


def _slots(style: PieceStyle) -> list[XY]:
    """The outer edge and the height of each place for a badge, from the piece's centre."""
    face, letters = style.face, _letters(style.face)
    if style.outward and not (face.numbered or style.stance):
        # In a shared cell, badges go on the outer side, clear of the other pieces.
        edge = style.outward * (face.size / 2 + letters * 0.6)
        return [
            (edge, -letters * (0.65 + 1.1 * row)) for row in range(max(2, len(style.badges) + 1))
        ]
    large = face.size > face.cell * 1.3
    reach = max(letters, face.size * 0.44 if large else face.size / 2 + face.cell * 0.09)
    top = letters * 0.55 - reach
    # A numbered piece's icon is at its left, so a badge there stands further out.
    out = letters * 0.25 * face.numbered
    slots = [(reach, top), (-reach - out, top - out)]
    if large:
        rows = (top + row * letters * 1.15 for row in (1, 2))
        return slots + [(way * face.size * 0.5, down) for down in rows for way in (1, -1)]
    if face.size >= letters * 3.1 and not face.numbered:
        return slots + [(way * (reach + letters * 0.2), top + letters) for way in (1, -1)]
    return [*slots, (0, top - letters * 0.3)]
