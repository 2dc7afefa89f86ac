"""Numbers and features on cells."""

from PIL import Image

from renderers.grid.pixel_grid import CellXY
from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, side_by_side, stamp, stamp_inside
from renderers.paint.text import chip, fitting_size
from renderers.paint.theme import INK, WHITE, Colour, faded, side_style
from rules.view.model import Mark, View

PAPER = (250, 246, 234)
STEEL = (206, 210, 218)


def draw_features(image: Image.Image, view: View, viewport: Viewport) -> None:
    for mark in view.overlay.marks:
        if mark.symbol and viewport.visible_cells([mark.cell]):
            colour = side_style(view.sides, mark.side).colour
            stamp(image, feature(mark.symbol, viewport.cell, colour), viewport.middle(mark.cell))


def draw_mark_texts(image: Image.Image, view: View, viewport: Viewport) -> None:
    """Text goes in the middle of an empty cell, and at the top of an occupied one."""
    by_cell: dict[CellXY, list[Mark]] = {}
    for mark in view.overlay.marks:
        if mark.text and mark.cell.x in viewport.columns and mark.cell.y in viewport.rows:
            by_cell.setdefault(mark.cell, []).append(mark)
    if not by_cell:
        return
    busy = {mark.cell for mark in view.overlay.marks if mark.symbol}
    for token in view.tokens:
        busy.update(token.cells or ([view.board.tiles.at(token.centre)] if token.centre else []))
    for cell, marks in by_cell.items():
        (x, y), crowded = viewport.middle(cell), cell in busy
        words = "  ".join(mark.text[:12] for mark in marks[:3])
        size = fitting_size(
            words, viewport.cell * (0.28 if crowded else 0.34), viewport.cell * 0.85
        )
        chips = [mark_chip(view, mark, max(7, size)) for mark in marks[:3]]
        sprite = side_by_side(chips, 1) if len(chips) > 1 else chips[0]
        stamp_inside(image, sprite, (x, y - viewport.cell * 0.44 * crowded))


def mark_chip(view: View, mark: Mark, size: int) -> Image.Image:
    if mark.side is None:
        return chip(mark.text[:12], size, PAPER, INK, faded(INK, 0.45))
    return chip(mark.text[:12], size, side_style(view.sides, mark.side).colour)


@SPRITES.keep
def feature(symbol: str, size: int, colour: Colour) -> Image.Image:
    pen = Pen.centred(size, size / 100)
    {"barrier": _barrier, "spikes": _spikes, "trap": _trap}[symbol](pen, colour)
    return pen.finish()


def _barrier(pen: Pen, colour: Colour) -> None:
    for x in (-22, 22):
        pen.line([(x, -26), (x, 28)], 7, INK)
    for y in (-20, 3):
        pen.box((-36, y, 36, y + 17), INK, 3)
        pen.box((-33, y + 3, 33, y + 14), WHITE)
        for x in (-31, -9, 13):
            pen.polygon([(x + 6, y + 3), (x + 18, y + 3), (x + 12, y + 14), (x, y + 14)], colour)


def _spikes(pen: Pen, colour: Colour) -> None:
    for y, places in ((-6, (-24, 0, 24)), (32, (-12, 12))):
        for x in places:
            spike = [(x - 8, y), (x, y - 26), (x + 8, y)]
            pen.polygon(spike, STEEL)
            pen.line(spike, 3, INK)
        pen.line([(places[0] - 11, y), (places[-1] + 11, y)], 6, colour)


def _trap(pen: Pen, colour: Colour) -> None:
    pen.disc((0, 0), 34, WHITE)
    pen.disc((0, 0), 31, colour)
    pen.disc((0, 0), 24, INK)
    for x, root in ((-12, 17), (0, 22), (12, 17)):
        for jaw in (-1, 1):
            pen.polygon([(x - 6, root * jaw), (x + 6, root * jaw), (x, 3 * jaw)], STEEL)
