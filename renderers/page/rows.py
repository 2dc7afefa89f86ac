"""The panel under the map: one card for each row, in aligned columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PIL import Image

from renderers.board.links import chevrons
from renderers.page.dimensions import Page, stamp_from_left
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, side_by_side, stamp
from renderers.paint.text import fitted, text, text_width, wrapped
from renderers.paint.theme import BRIGHT, CARD, INK, MUTED, PAGE, Colour, side_style
from rules.view.model import Row, View

MOST_ROWS = 6
MOST_DICE = 14
LONGEST_PAIR = 20
TEXT, HEIGHT, LINE, PAD, GAP = 29, 48, 34, 18, 22


class Columns(NamedTuple):
    """The widths that the rows share."""

    subject: int
    target: int
    text: int


def row_strips(view: View, page: Page) -> list[Image.Image]:
    sides = {token.name: token.side for token in view.tokens}
    rows = list(view.overlay.rows)
    if len(rows) > MOST_ROWS:
        rows.sort(key=lambda row: row.subject not in view.active and row.target not in view.active)
    rows = _merged(rows, sides)
    shown, size = rows[:MOST_ROWS], page.px(TEXT)

    def colour(name: str | None) -> Colour:
        return side_style(view.sides, sides.get(name or "", name)).light

    def widest(texts: Sequence[str], share: float) -> int:
        widths = [text_width(words, size) + 4 for words in texts if words]
        return min(max(widths, default=0), round(page.inner * share))

    columns = Columns(
        widest([row.subject for row in shown], 0.3),
        widest([row.target or "" for row in shown], 0.21),
        widest([row.text for row in shown if row.detail], 0.3),
    )
    strips = [_strip(row, colour(row.subject), colour(row.target), columns, page) for row in shown]
    if len(rows) > len(shown):
        more = Image.new("RGB", (page.inner, page.px(LINE)), PAGE)
        words = text(f"+{len(rows) - len(shown)} more", page.px(25), MUTED, bold=False)
        stamp_from_left(more, words, page.px(PAD), more.height / 2)
        strips.append(more)
    return strips


def _merged(rows: Sequence[Row], sides: dict[str, str]) -> list[Row]:
    """Two allies who do the same to one target share a row. Its subject is added to `sides`."""
    merged: list[Row] = []
    alone: dict[tuple[Row, str], int] = {}
    for row in rows:
        key = replace(row, subject=""), sides.get(row.subject, "")
        if row.target and key in alone:
            first = merged[index := alone.pop(key)]
            both = f"{first.subject}, {row.subject}"
            if len(both) <= LONGEST_PAIR:
                merged[index], sides[both] = replace(row, subject=both), key[1]
                continue
        alone[key] = len(merged)
        merged.append(row)
    return merged


@SPRITES.keep
def _strip(row: Row, subject: Colour, target: Colour, columns: Columns, page: Page) -> Image.Image:
    size, gap, right = page.px(TEXT), page.px(GAP), page.inner - page.px(PAD)
    x = page.px(PAD)
    placed = [(fitted(row.subject, size, columns.subject, subject), x, 0)]
    x += columns.subject + gap * bool(columns.subject)
    if row.strength or row.target:
        sign = chevrons(row.strength, page.px(34)) if row.strength else text("→", size, MUTED)
        placed.append((sign, x - gap // 3, 0))
        x += page.px(42)
    if row.target:
        placed.append((fitted(row.target, size, columns.target, target), x, 0))
        x += columns.target + gap
    start, line = x, 0
    for line, words in enumerate(wrapped(row.text, size, right - start, 2, bold=True)):
        placed.append((text(words, size, BRIGHT), start, line))
        x = start + max(text_width(words, size), columns.text * bool(row.detail))
    x += gap * (x > start)
    if row.dice:
        dice = _dice(row.dice, page)
        if x + dice.width > right:
            x, line = max(page.px(PAD), min(start, right - dice.width)), line + 1
        placed.append((dice, x, line))
        x += dice.width + gap
    if row.detail:
        small = page.px(27)
        if text_width(row.detail, small, False) > right - x and right - x < page.inner * 0.4:
            x, line = page.px(PAD), line + 1
        for offset, words in enumerate(wrapped(row.detail, small, right - x, 2)):
            placed.append((text(words, small, MUTED, bold=False), x, line + offset))
    strip = _card(page, placed[-1][2]).copy()
    for sprite, left, line in placed:
        stamp_from_left(strip, sprite, left, page.px(HEIGHT) / 2 + line * page.px(LINE))
    return strip


@SPRITES.keep
def _card(page: Page, extra_lines: int) -> Image.Image:
    height = page.px(HEIGHT) + extra_lines * page.px(LINE)
    pen = Pen(page.inner, height)
    pen.box((0, 0, page.inner, height), CARD, page.px(10))
    strip = Image.new("RGB", (page.inner, height + page.px(7)), PAGE)
    stamp(strip, pen.finish(), (page.inner / 2, height / 2))
    return strip


def _dice(faces: Sequence[int], page: Page) -> Image.Image:
    dice = [_die(face, page.px(32)) for face in faces[:MOST_DICE]]
    if len(faces) > MOST_DICE:
        dice.append(text(f"+{len(faces) - MOST_DICE}", page.px(25), MUTED))
    return side_by_side(dice, page.px(5))


@SPRITES.keep
def _die(face: int, size: int) -> Image.Image:
    pen = Pen(size, size)
    pen.box((0, 0, size, size), BRIGHT, size / 5)
    die = pen.finish()
    stamp(die, fitted(str(face), round(size * 0.74), size, INK), (size / 2, size / 2))
    return die
