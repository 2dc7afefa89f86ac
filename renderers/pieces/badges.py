"""What is written on a piece: its nameplate and health bar, conditions and badges."""

from collections.abc import Sequence

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.fonts import font_for
from renderers.paint.glyphs import glyph
from renderers.paint.pen import XY, Box, Pen, stamp, stamp_inside, with_opacity
from renderers.paint.text import chip, condensed, text_width
from renderers.paint.theme import GOLD, HEALTH_COLOURS, INK, MUTED, PLATE, WHITE, Colour
from renderers.pieces.style import PieceStyle
from rules.view.model import Health

CONDITION = (255, 240, 200)
EMPTY = (84, 90, 106)
# A whole name is drawn if it would fit when narrowed by this much.
SQUEEZE = 0.86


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


def condition_badges(symbols: Sequence[str], letters: int, most: int) -> list[Image.Image]:
    if len(symbols) > most:
        symbols = [*symbols[: most - 1], f"+{len(symbols) - most + 1}"]
    return [condition_badge(symbol, round(letters * 1.2)) for symbol in symbols]


def health_badge(health: Health, letters: int) -> Image.Image:
    hurt = health.left * 2 <= health.full
    return number_badge(str(health.number), letters, GOLD if hurt else WHITE, INK)


def draw_badges(image: Image.Image, style: PieceStyle, centre: XY) -> list[Box]:
    """Stance and badges go at the top left, and hit points and conditions at the top right.

    Any more go beneath those, on whichever side has fewer. Returns the boxes that they cover.
    """
    face, (x, y) = style.face, centre
    letters = round(face.letters * (0.88 if face.numbered else 0.94))
    left = [condition_badge(style.stance, round(letters * 1.36))] if style.stance else []
    right = []
    if face.numbered and style.health and style.health.number is not None:
        right.append(health_badge(style.health, letters))
    for words in style.badges:
        (right if left and not right else left).append(number_badge(words, letters))
    large = face.size > face.cell * 1.3
    room = max(1, (6 if large else 4) - len(left) - len(right))
    for badge in condition_badges(style.conditions, letters, room):
        (right if len(right) <= len(left) else left).append(badge)
    reach = face.size * 0.44 if large else face.size / 2 + face.cell * 0.09
    boxes = []
    for way, column in ((-1, left), (1, right)):
        for row, badge in reversed(list(enumerate(column))):
            across = max(reach - badge.width / 2 + row * letters * 0.2, badge.width * 0.4)
            down = letters * (0.55 + row * (1.15 if large else 0.92)) - reach
            if face.numbered and way < 0:
                # Keep clear of the icon, which the number has pushed this way.
                across, down = across + letters * 0.25, down - letters * 0.25
            boxes.append(stamp_inside(image, badge, (x + way * across, y + down)))
    return boxes
