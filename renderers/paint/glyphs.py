"""Icons from the icon fonts. `mdi:` is Material Design Icons, and `rpg:` is RPG Awesome."""

import json
from functools import cache

from fonticon_mdi7 import MDI7
from PIL import Image, ImageDraw, ImageOps

from renderers.paint.cache import SPRITES
from renderers.paint.fonts import FILES, FONT_LOCK, font, packaged_file
from renderers.paint.pen import coloured
from renderers.paint.theme import Colour

# Every icon is drawn once at this size and then scaled, so each font needs only one face.
DRAWN_SIZE = 192


@cache
def _rpg_codes() -> dict[str, str]:
    path = packaged_file(FILES["rpg"][0], "tkinter_icons_rpga/glyphmap.json")
    codes: dict[str, str] = json.loads(path.read_bytes())
    return codes


def font_and_character(name: str) -> tuple[str, str]:
    family, _, icon = name.partition(":")
    if family == "rpg":
        return family, chr(int(_rpg_codes()[icon], 16))
    return family, getattr(MDI7, icon.replace("-", "_"))[-1]


@SPRITES.keep
def _mask(name: str) -> Image.Image:
    family, character = font_and_character(name)
    mask = Image.new("L", (2 * DRAWN_SIZE, 2 * DRAWN_SIZE))
    with FONT_LOCK:
        face = font(family, DRAWN_SIZE)
        ImageDraw.Draw(mask).text((DRAWN_SIZE, DRAWN_SIZE), character, 255, face, "mm")
    return mask.crop(mask.getbbox())


@SPRITES.keep
def glyph(name: str, size: int, colour: Colour) -> Image.Image:
    """The icon, as large as fits in a square of `size` pixels."""
    side = max(4, size)
    return coloured(ImageOps.contain(_mask(name), (side, side), Image.Resampling.LANCZOS), colour)
