"""Text as cached sprites: plain, fitted to a width, wrapped, or in a chip."""

import io
import math
from functools import cache, lru_cache
from threading import Lock

import pymupdf_fonts
from PIL import Image, ImageDraw, ImageFont

from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, coloured, stamp
from renderers.paint.theme import WHITE, Colour
from rules.words import one_line

CAP_HEIGHT = 0.69
LONGEST_TEXT = 400
# A FreeType face must not be used by two threads at once.
_FONT_LOCK = Lock()


@cache
def _font_file(bold: bool) -> bytes:
    return bytes(pymupdf_fonts.myfont("figbo" if bold else "figo"))


# Each face holds its own 0.8 MB copy of the file.
@lru_cache(maxsize=20)
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(io.BytesIO(_font_file(bold)), max(1, size))


def _tidy(words: str) -> str:
    return one_line(words[:LONGEST_TEXT])


@lru_cache(maxsize=4096)
def text_width(words: str, size: int, bold: bool = True) -> int:
    with _FONT_LOCK:
        return math.ceil(_font(size, bold).getlength(_tidy(words)))


@SPRITES.keep
def text(
    words: str, size: int, colour: Colour, bold: bool = True, halo: Colour | None = None
) -> Image.Image:
    """A sprite centred vertically on the capital letters, so that stamped texts line up."""
    rim = max(1, round(size / 9)) if halo else 0
    box = text_width(words, size, bold) + 2 * rim + 2, 2 * (math.ceil(size * 0.7) + rim)
    baseline = rim + 1, round(box[1] / 2 + size * CAP_HEIGHT / 2)

    def layer(ink: Colour, spread: int) -> Image.Image:
        mask = Image.new("L", box)
        with _FONT_LOCK:
            font = _font(size, bold)
            ImageDraw.Draw(mask).text(baseline, _tidy(words), 255, font, "ls", stroke_width=spread)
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
    words: str, size: int, fill: Colour, ink: Colour = WHITE, rim: Colour = WHITE
) -> Image.Image:
    """Text in a rounded label that is legible on any background."""
    height = 2 * round(size * 0.66)
    width = max(height, text_width(words, size) + round(size * 0.62))
    edge = max(1, size / 13)
    pen = Pen(width, height)
    pen.box((0, 0, width - 0.25, height - 0.25), rim, height * 0.42)
    pen.box((edge, edge, width - 0.25 - edge, height - 0.25 - edge), fill, height * 0.42 - edge)
    sprite = pen.finish()
    stamp(sprite, text(words, size, ink), (width / 2, height / 2))
    return sprite
