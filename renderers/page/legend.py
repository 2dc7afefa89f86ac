"""The key to what is in the picture, and the scale."""

from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from renderers.board.contents import Contents
from renderers.board.marks import feature, mark_chip
from renderers.board.textures import motif, texture
from renderers.board.zone_styles import ZoneStyle, zone_style, zone_tile
from renderers.board.zones import is_shown
from renderers.grid.pixel_grid import PixelGrid
from renderers.grid.viewport import Viewport
from renderers.page.dimensions import Page, stamp_from_left
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, stamp
from renderers.paint.text import fitted
from renderers.paint.theme import MUTED, PAGE, PARCHMENT, WHITE, Colour, mix, side_style
from renderers.pieces.badges import condition_badge
from renderers.pieces.buildings import building_icon
from renderers.pieces.placement import occupants, shown_tokens
from renderers.pieces.style import Face, condition_symbols
from rules.view.model import View

LINE, SWATCH, TEXT, GAP = 42, 32, 26, 24
MOST_LINES = 4


class Entry(NamedTuple):
    words: str
    swatch: Image.Image


def legend_strip(
    view: View, viewport: Viewport | None, contents: Contents, note: str, page: Page
) -> Image.Image:
    """Entries flow from the left; the note, such as the scale, ends the last line."""
    size, gap, space = page.px(TEXT), page.px(GAP), page.px(8)

    def label(words: str, share: float = 0.7) -> Image.Image:
        return fitted(words, size, page.inner * share, MUTED, bold=False)

    entries = legend_entries(view, viewport, contents, page.px(SWATCH))
    placed, x, line = [], 0, 0
    for index, (words, swatch) in enumerate(entries):
        name = label(words)
        width = swatch.width + space + name.width
        if line == MOST_LINES - 1 and x + width > page.inner - page.px(130):
            more = label(f"+{len(entries) - index} more")
            placed.append((more, x, line))
            x += more.width + gap
            break
        if x + width > page.inner:
            x, line = 0, line + 1
        placed += [(swatch, x, line), (name, x + swatch.width + space, line)]
        x += width + gap
    if note:
        name = label(note, 1)
        line += x > 0 and x + name.width > page.inner
        placed.append((name, page.inner - name.width, line))
    strip = Image.new("RGB", (page.inner, (line + bool(placed)) * page.px(LINE)), PAGE)
    for sprite, left, line in placed:
        stamp_from_left(strip, sprite, left, (line + 0.55) * page.px(LINE))
    return strip


def legend_entries(
    view: View, viewport: Viewport | None, contents: Contents, size: int
) -> list[Entry]:
    """Only what is in the picture. `viewport` is None for a fight with no map."""
    return list({e.words: e for e in _entries(view, viewport, contents, size)}.values())


def _entries(
    view: View, viewport: Viewport | None, contents: Contents, size: int
) -> Iterator[Entry]:
    for name, symbol in condition_symbols(view).items():
        if symbol in contents.symbols:
            yield Entry(name, condition_badge(symbol, size + 2))
    if viewport is None:
        return
    tokens = shown_tokens(view, viewport)
    inside = occupants(tokens)
    for token in (token for token in tokens if token.name in inside):
        face = Face(side_style(view.sides, token.side), size, size, token.icon)
        yield Entry(f"{inside[token.name].name} is in {token.name}", building_icon(face))
    for zone in view.overlay.zones:
        if zone.legend and is_shown(view, viewport, zone):
            yield Entry(zone.legend, _zone_swatch(zone_style(view, zone), size))
    marks = (m for m in view.overlay.marks if m.legend and viewport.visible_cells([m.cell]))
    for words, mark in {mark.legend: mark for mark in marks}.items():
        if mark.symbol:
            colour = side_style(view.sides, mark.side).colour
            yield Entry(words, _feature_swatch(mark.symbol, colour, size))
        else:
            yield Entry(words, mark_chip(view, mark, round(size * 0.7)))
    for kind in contents.terrain:
        yield Entry(kind, _terrain_swatch(kind, size))


def _swatch(size: int, fill: Colour, sprite: Image.Image) -> Image.Image:
    pen = Pen(size, size)
    pen.box((0, 0, size, size), mix(fill, WHITE, 0.3), size / 7)
    pen.box((1.5, 1.5, size - 1.5, size - 1.5), fill[:3], size / 9)
    swatch = pen.finish()
    stamp(swatch, sprite, (size / 2, size / 2))
    return swatch


@SPRITES.keep
def _zone_swatch(style: ZoneStyle, size: int) -> Image.Image:
    tile = zone_tile(PixelGrid(False, 46), style._replace(heavy=True), (False,) * 8)
    tile = tile.crop(tile.getbbox()).resize((size - 2, size - 2), Image.Resampling.LANCZOS)
    return _swatch(size, PARCHMENT, tile)


@SPRITES.keep
def _feature_swatch(symbol: str, colour: Colour, size: int) -> Image.Image:
    return _swatch(size, PARCHMENT, feature(symbol, size, colour))


@SPRITES.keep
def _terrain_swatch(kind: str, size: int) -> Image.Image:
    return _swatch(size, texture(kind).fill, motif(kind, size))
