"""What any kind of piece may carry: health, progress, and chips for conditions and badges."""

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, side_by_side, stamp
from renderers.paint.theme import WHITE, Colour
from renderers.pieces.look import Look, badge_chip, condition_chip
from rules.view.model import Health

MOST_PIPS = 6
SMALLEST_TRIMMED = 20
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


def chip_size(look: Look) -> int:
    return max(9, round(min(look.size * 0.26, look.cell * 0.27)))


def _codes(look: Look, most: int) -> list[str]:
    codes = list(look.conditions)
    if len(codes) > most:
        codes[most - 1 :] = [f"+{len(codes) - most + 1}"]
    return codes


def condition_strip(look: Look, most: int) -> Image.Image:
    return side_by_side([condition_chip(code, chip_size(look)) for code in _codes(look, most)], -1)


def badge_strip(look: Look) -> Image.Image:
    strip = side_by_side([badge_chip(words, chip_size(look)) for words in look.badges], -1)
    strip.thumbnail((round(look.size * 1.25), strip.height), Image.Resampling.LANCZOS)
    return strip


def pin_number(sprite: Image.Image, look: Look, number: Image.Image) -> None:
    """At the lower right, and above the badges if they reach that far."""
    across, down = look.size * 0.42, look.size * 0.3
    if look.badges and (strip := badge_strip(look)).width / 2 > across - number.width / 2:
        across = look.size * 0.46
        down = min(down, look.size * BADGES_DOWN - (strip.height + number.height) / 2 + 1)
    stamp(sprite, number, (sprite.width / 2 + across, sprite.height / 2 + down))


def pin_chips(sprite: Image.Image, look: Look) -> None:
    """Conditions along the top of a sprite, and badges along the bottom."""
    if look.size < SMALLEST_TRIMMED:
        return
    if look.icon:
        _pin_at_the_sides(sprite, look)
        return
    x, y = sprite.width / 2, sprite.height / 2
    if look.conditions:
        most = 4 if look.size > look.cell else 2
        stamp(sprite, condition_strip(look, most), (x, y - look.size * 0.44))
    if look.badges:
        stamp(sprite, badge_strip(look), (x, y + look.size * BADGES_DOWN))


def _pin_at_the_sides(sprite: Image.Image, look: Look) -> None:
    """A unit's top is taken by its hit points, and its foot by its label."""
    x, y, size = sprite.width / 2, sprite.height / 2, chip_size(look)
    for row, code in enumerate(_codes(look, 2)):
        chip = condition_chip(code, size)
        down = y - look.size * 0.13 + row * chip.height * 0.85
        stamp(sprite, chip, (x + look.size * 0.58 - chip.width / 2, down))
    for row, words in enumerate(look.badges):
        chip = badge_chip(words, size)
        down = y - look.size * 0.42 + row * chip.height * 0.85
        stamp(sprite, chip, (x - look.size * 0.58 + chip.width / 2, down))
