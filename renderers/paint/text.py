"""Text as cached sprites: plain, fitted to a width, wrapped, or in a chip."""

import math
import re
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from renderers.paint.cache import SPRITES
from renderers.paint.fonts import BOLD, FONT_LOCK, font, runs
from renderers.paint.pen import Pen, coloured, stamp
from renderers.paint.theme import WHITE, Colour
from rules.words import one_line

CAP_HEIGHT = 0.69
LONGEST_TEXT = 400
NARROWEST = 0.78
# Text that runs from left to right, with no letters that join across a space.
PLAIN = re.compile(r"[ -~·×]*")
# The fallback fonts have no bold, so their strokes are thickened by this share of the size.
EMBOLDEN = 1 / 55


def _face(name: str, size: int) -> ImageFont.FreeTypeFont:
    """Chinese characters fill their whole square, so they are set a little smaller."""
    return font(name, max(1, round(size * (0.9 if name == "cjk" else 1))))


def _tidy(words: str) -> str:
    return one_line(words[:LONGEST_TEXT])


def _parts(words: str, bold: bool) -> list[tuple[str, str]]:
    """Pieces that can be drawn apart, each with its font. Plain words recur, so they are split."""
    return [
        (name, part)
        for name, run in runs(_tidy(words), bold)
        for part in (re.findall(r"\S+ ?| ", run) if PLAIN.fullmatch(run) else [run])
    ]


@lru_cache(maxsize=8192)
def _advance(name: str, size: int, part: str) -> int:
    with FONT_LOCK:
        return round(_face(name, size).getlength(part))


@lru_cache(maxsize=4096)
def text_width(words: str, size: int, bold: bool = True) -> int:
    return sum(_advance(name, size, part) for name, part in _parts(words, bold))


@SPRITES.keep
def _mask(name: str, size: int, part: str, weight: float) -> Image.Image:
    """With a margin of `size` at each side, and its baseline `size` above its bottom."""
    mask = Image.new("L", (_advance(name, size, part) + 2 * size, 3 * size))
    with FONT_LOCK:
        face = _face(name, size)
        ImageDraw.Draw(mask).text((size, 2 * size), part, 255, face, "ls", stroke_width=weight)
    return mask


@SPRITES.keep
def text(
    words: str, size: int, colour: Colour, bold: bool = True, halo: Colour | None = None
) -> Image.Image:
    """A sprite centred vertically on the capital letters, so that stamped texts line up."""
    rim = max(1, round(size / 9)) if halo else 0
    box = text_width(words, size, bold) + 2 * rim + 2, 2 * (math.ceil(size * 0.7) + rim)
    baseline = round(box[1] / 2 + size * CAP_HEIGHT / 2)

    def layer(ink: Colour, spread: int) -> Image.Image:
        mask, x = Image.new("L", box), rim + 1
        for name, part in _parts(words, bold):
            weight = spread + size * EMBOLDEN * (bold and name != BOLD)
            mask.paste(255, (x - size, baseline - 2 * size), _mask(name, size, part, weight))
            x += _advance(name, size, part)
        return coloured(mask, ink)

    letters = layer(colour, 0)
    return Image.alpha_composite(layer(halo, rim), letters) if halo else letters


def fitting_size(words: str, size: float, width: float, bold: bool = True) -> int:
    """The largest size, up to the one given, at which the words are no wider than `width`."""
    largest = max(1, round(size))
    return max(1, min(largest, int(largest * width / (text_width(words, largest, bold) or 1))))


def shortened(words: str, size: int, width: float, bold: bool = True) -> str:
    full = text_width(words, size, bold)
    if full <= width:
        return words
    words = _tidy(words)
    kept = int(len(words) * width / full)
    while kept > 0 and text_width(words[:kept].rstrip() + "…", size, bold) > width:
        kept -= 1
    return words[: max(kept, 0)].rstrip() + "…"


def fitted(words: str, size: int, width: float, colour: Colour, bold: bool = True) -> Image.Image:
    """Text that fits `width`: shrunk by up to a fifth, then truncated if still too wide."""
    size = max(fitting_size(words, size, width - 4, bold), round(size * 0.8))
    return text(shortened(words, size, width, bold), size, colour, bold)


@SPRITES.keep
def condensed(words: str, size: int, width: int, colour: Colour, bold: bool = True) -> Image.Image:
    """Text that fits `width`, narrowed before it is shrunk, since height keeps it legible."""
    sprite = text(words, fitting_size(words, size, width / NARROWEST, bold), colour, bold)
    if sprite.width <= width:
        return sprite
    return sprite.resize((max(1, width), sprite.height), Image.Resampling.LANCZOS)


def wrapped(words: str, size: int, width: float, most_lines: int, bold: bool = False) -> list[str]:
    if text_width(words, size, bold) <= width:
        return [words]
    lines: list[str] = []
    for word in _tidy(words).split():
        if lines and (
            len(lines) == most_lines or text_width(f"{lines[-1]} {word}", size, bold) <= width
        ):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, size, width, bold) for line in lines]


@SPRITES.keep
def chip(
    words: str,
    size: int,
    fill: Colour,
    ink: Colour = WHITE,
    rim: Colour = WHITE,
    snug: bool = False,
) -> Image.Image:
    """Text in a rounded label that is legible on any background."""
    height = 2 * round(size * (0.55 if snug else 0.66))
    width = max(height, (text_width(words, size) + round(size * (0.3 if snug else 0.62))) // 2 * 2)
    sprite = _lozenge(width, height, max(1, size / 13), fill, rim).copy()
    stamp(sprite, text(words, size, ink), (width / 2, height / 2))
    return sprite


@SPRITES.keep
def _lozenge(width: int, height: int, edge: float, fill: Colour, rim: Colour) -> Image.Image:
    pen = Pen(width, height)
    pen.box((0, 0, width - 0.25, height - 0.25), rim, height * 0.42)
    pen.box((edge, edge, width - 0.25 - edge, height - 0.25 - edge), fill, height * 0.42 - edge)
    return pen.finish()
