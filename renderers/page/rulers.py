"""Coordinates on all four sides. On a gridless board, the top and left show distances in feet."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from renderers.grid.viewport import Viewport
from renderers.page.dimensions import Page
from renderers.paint.cache import SPRITES
from renderers.paint.pen import PixelXY, stamp, stamp_inside
from renderers.paint.text import chip, fitting_size, text, text_width
from renderers.paint.theme import GOLD, INK, MUTED, PAGE
from rules.geometry.cells import CELL_FEET, Cell, column_name
from rules.geometry.hexes import transposed
from rules.view.model import View

THICKNESS = 42
OVERHANG = 20


class Ruler(NamedTuple):
    """`labels` pairs each name with its pixel along the board's edge."""

    upright: bool
    labels: tuple[tuple[str, float], ...]
    ticks: bool = False


def draw_rulers(
    image: Image.Image, view: View, viewport: Viewport, page: Page, corner: PixelXY
) -> None:
    (left, top), (width, height), thick = corner, viewport.size, page.px(THICKNESS)
    # Hexes are staggered, so each ruler lines up with the row or column beside it.
    above, below = (
        Ruler(
            False, tuple((column_name(x), viewport.middle((x, row))[0]) for x in viewport.columns)
        )
        for row in (viewport.rows[0], viewport.rows[-1])
    )
    first, last = (
        Ruler(True, tuple((str(y + 1), viewport.middle((column, y))[1]) for y in viewport.rows))
        for column in (viewport.columns[0], viewport.columns[-1])
    )
    if view.board.grid_kind == "gridless":
        above, first = (
            _feet(viewport.columns, viewport.cell, False),
            _feet(viewport.rows, viewport.cell, True),
        )
    cells = _active_cells(view)
    lit = frozenset({column_name(cell.x) for cell in cells} | {str(cell.y + 1) for cell in cells})
    longest = max(column_name(viewport.columns[-1]), str(viewport.rows.stop), key=len)
    size = min(
        max(page.px(17), min(page.px(28), round(viewport.grid.flat.pitch * 0.56))),
        fitting_size("0" * len(longest), 99, thick - 8),
    )
    for ruler, at in (
        (above, (left - OVERHANG, top - thick)),
        (below, (left - OVERHANG, top + height)),
        (first, (left - thick, top)),
        (last, (left + width, top)),
    ):
        start = 0 if ruler.upright else OVERHANG
        image.paste(_strip(ruler, height if ruler.upright else width, thick, size), at)
        for words, place in () if ruler.ticks else ruler.labels:
            if words in lit:
                x, y = (thick / 2, place) if ruler.upright else (place + start, thick / 2)
                stamp(image, chip(words, size, GOLD, INK, GOLD), (at[0] + x, at[1] + y))


def _active_cells(view: View) -> Sequence[Cell]:
    """The cell whose coordinates are highlighted. There is none when several pieces are active."""
    centres = [t for t in view.tokens if t.name in view.active]
    if len(centres) != 1 or centres[0].centre is None:
        return ()
    if centres[0].cells and view.board.grid_kind != "gridless":
        return [min(centres[0].cells, key=transposed if view.board.pointy else tuple)]
    return [view.board.tiles.at(centres[0].centre)]


def _feet(cells: range, size: int, upright: bool) -> Ruler:
    lines = range(cells.start, cells.stop + 1)
    labels = tuple((str(n * CELL_FEET), float((n - cells.start) * size)) for n in lines)
    return Ruler(upright, labels, ticks=True)


@SPRITES.keep
def _strip(ruler: Ruler, length: int, thick: int, size: int) -> Image.Image:
    """Where labels would touch, only every second, fifth or tenth is drawn."""
    labels = ruler.labels
    if ruler.ticks:
        size = fitting_size(labels[-1][0], size * 0.85, thick - 12)
    needed = size if ruler.upright else text_width(labels[-1][0], size) + size / 5
    pitch = labels[1][1] - labels[0][1] if len(labels) > 1 else needed
    every = next((n for n in (1, 2, 5) if n * pitch >= needed), 10)
    box = (thick, length) if ruler.upright else (length + 2 * OVERHANG, thick)
    strip = Image.new("RGB", box, PAGE)
    for words, place in labels[::every]:
        along, across = round(place) + OVERHANG * (not ruler.upright), thick / 2 - 3 * ruler.ticks
        label = text(words, size, MUTED)
        stamp_inside(strip, label, (across, along) if ruler.upright else (along, across))
        if ruler.ticks and ruler.upright:
            strip.paste(MUTED, (thick - 6, along - 1, thick, along + 1))
        elif ruler.ticks:
            strip.paste(MUTED, (along - 1, thick - 7, along + 1, thick))
    return strip
