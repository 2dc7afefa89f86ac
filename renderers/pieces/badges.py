"""Indicators drawn on a piece: health and progress bars, conditions and badges."""

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, side_by_side, stamp
from renderers.paint.theme import WHITE, Colour
from renderers.pieces.style import PieceStyle, badge_chip, condition_chip
from rules.view.model import Health

MOST_PIPS = 6
SMALLEST_DETAILED_PIECE = 20
# How far below the middle of a piece its badges lie, as a share of its size.
BADGES_DOWN = 0.5


def health_gauge(health: Health, width: float, height: float, empty: Colour) -> Image.Image:
    if not 0 < health.full <= MOST_PIPS:
        share = health.left / health.full if health.full > 0 else 0
        return bar(share, round(width), max(3, round(height * 0.85)), WHITE, empty)
    step = min(height * 1.25, width * 1.15 / health.full)
    pen = Pen(step * health.full + 1, height + 1)
    for pip in range(health.full):
        pen.disc(
            ((pip + 0.5) * step, height / 2), step * 0.4, WHITE if pip < health.left else empty
        )
    return pen.finish()


@SPRITES.keep
def bar(share: float, width: int, height: int, full: Colour, empty: Colour) -> Image.Image:
    pen, rim = Pen(width, height), height / 7
    pen.box((0, 0, width, height), empty, height / 2)
    if share > 0:
        end = max(height * 0.6, min(share, 1) * (width - rim))
        pen.box((rim, rim, end, height - rim), full, height / 2 - rim)
    return pen.finish()


def chip_size(style: PieceStyle) -> int:
    return max(9, round(min(style.size * 0.26, style.cell * 0.27)))


def _codes(style: PieceStyle, most: int) -> list[str]:
    codes = list(style.conditions)
    if len(codes) > most:
        codes[most - 1 :] = [f"+{len(codes) - most + 1}"]
    return codes


def condition_strip(style: PieceStyle, most: int) -> Image.Image:
    return side_by_side(
        [condition_chip(code, chip_size(style)) for code in _codes(style, most)], -1
    )


def badge_strip(style: PieceStyle) -> Image.Image:
    strip = side_by_side([badge_chip(words, chip_size(style)) for words in style.badges], -1)
    strip.thumbnail((round(style.size * 1.25), strip.height), Image.Resampling.LANCZOS)
    return strip


def draw_health_number(sprite: Image.Image, style: PieceStyle, number: Image.Image) -> None:
    """Puts the number at the lower right, raised if it would overlap the badges."""
    across, down = style.size * 0.42, style.size * 0.3
    if style.badges and (strip := badge_strip(style)).width / 2 > across - number.width / 2:
        across = style.size * 0.46
        down = min(down, style.size * BADGES_DOWN - (strip.height + number.height) / 2 + 1)
    stamp(sprite, number, (sprite.width / 2 + across, sprite.height / 2 + down))


def draw_chips(sprite: Image.Image, style: PieceStyle) -> None:
    """Conditions along the top of a sprite, and badges along the bottom."""
    if style.size < SMALLEST_DETAILED_PIECE:
        return
    if style.icon:
        _draw_chips_at_sides(sprite, style)
        return
    x, y = sprite.width / 2, sprite.height / 2
    if style.conditions:
        most = 4 if style.size > style.cell else 2
        stamp(sprite, condition_strip(style, most), (x, y - style.size * 0.44))
    if style.badges:
        stamp(sprite, badge_strip(style), (x, y + style.size * BADGES_DOWN))


def _draw_chips_at_sides(sprite: Image.Image, style: PieceStyle) -> None:
    """A unit has hit points at the top and a label at the bottom, so chips go at the sides."""
    x, y, size = sprite.width / 2, sprite.height / 2, chip_size(style)
    for row, code in enumerate(_codes(style, 2)):
        chip = condition_chip(code, size)
        down = y - style.size * 0.13 + row * chip.height * 0.85
        stamp(sprite, chip, (x + style.size * 0.58 - chip.width / 2, down))
    for row, words in enumerate(style.badges):
        chip = badge_chip(words, size)
        down = y - style.size * 0.42 + row * chip.height * 0.85
        stamp(sprite, chip, (x - style.size * 0.58 + chip.width / 2, down))
