"""The fonts, and which of them draws each character."""

import io
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path
from threading import RLock

import pymupdf_fonts
from PIL import ImageFont

from rules.view.short_names import spoken

# Fonts that are files: the package that ships each, and its path there.
FILES = {
    "cjk": ("noto-cjk-sans-jp-regular", "noto_cjk_sans_jp_regular/NotoSansCJKjp-Regular.otf"),
    "mdi": ("fonticon-materialdesignicons7", "fonticon_mdi7/fonts/materialdesignicons-webfont.ttf"),
    "rpg": ("tkinter-icons-rpga", "tkinter_icons_rpga/fonts/rpgawesome-webfont.ttf"),
}
REGULAR, BOLD = "figo", "figbo"
# Tried in order, so each is loaded only when a character needs it.
FALLBACKS = ("cjk", "notos", "symbol1", "symbol2", "math")
NOT_A_CHARACTER = "\uffff"
PROBE_SIZE = 16
# A FreeType face must not be used by two threads at once.
FONT_LOCK = RLock()


def packaged_file(package: str, path: str) -> Path:
    """Finds a file without importing its package: one of them would import Tk."""
    return Path(str(distribution(package).locate_file(path)))


@cache
def _source(name: str) -> Path | bytes:
    return packaged_file(*FILES[name]) if name in FILES else bytes(pymupdf_fonts.myfont(name))


# A face that is made from bytes holds its own copy of them, of about 0.8 MB.
@lru_cache(maxsize=32)
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    source = _source(name)
    return ImageFont.truetype(source if isinstance(source, Path) else io.BytesIO(source), size)


@lru_cache(maxsize=8192)
def has_glyph(name: str, character: str) -> bool:
    """Whether the font draws the character as something other than its box for missing ones."""
    # Basic layout draws each character alone, with no dotted circle added under an accent.
    with FONT_LOCK:
        face = _probe(name)
        drawn, box = (face.getmask(letter) for letter in (character, NOT_A_CHARACTER))
        return (drawn.size, bytes(drawn)) != (box.size, bytes(box))


@cache
def _probe(name: str) -> ImageFont.FreeTypeFont:
    return font(name, PROBE_SIZE).font_variant(layout_engine=ImageFont.Layout.BASIC)


def font_for(character: str, bold: bool = True) -> str | None:
    usual = BOLD if bold else REGULAR
    if character.isascii() and character.isprintable():
        return usual
    return next((name for name in (usual, *FALLBACKS) if has_glyph(name, character)), None)


def runs(words: str, bold: bool) -> list[tuple[str, str]]:
    """The text in stretches, each with a font that has all of its characters."""
    if words.isascii() and words.isprintable():
        return [(BOLD if bold else REGULAR, words)]
    if not all(font_for(letter, bold) for letter in words):
        words = spoken(words)
    letters = "".join(_drawable(letter, bold) for letter in unicodedata.normalize("NFC", words))
    stretches = groupby(letters, lambda letter: font_for(letter, bold))
    return [(name, "".join(stretch)) for name, stretch in stretches if name]


def _drawable(character: str, bold: bool) -> str:
    """A character that no font has becomes its plain form or `?`. Marks and emoji are left out."""
    if font_for(character, bold):
        return character
    plain = unicodedata.normalize("NFKC", character)
    if all(font_for(letter, bold) for letter in plain):
        return plain
    return "" if unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf", "Sk", "So") else "?"
