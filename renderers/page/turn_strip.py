"""The strip under the map: a card for each turn to come, with its piece's health."""

import math
from functools import partial
from typing import NamedTuple

from PIL import Image

from renderers.page.dimensions import Page, stamp_from_left
from renderers.page.turns import Turn, stem, turns
from renderers.paint.artwork import ArtLoader
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen, stamp
from renderers.paint.text import chip, condensed, shortened
from renderers.paint.theme import BRIGHT, CARD, GOLD, INK, MUTED, PAGE, Colour, side_style
from renderers.pieces.badges import health_colour, name_that_fits
from renderers.pieces.figures import figure
from renderers.pieces.style import Face
from rules.view.model import View

NARROWEST_CARD, CAPTIONED_CARD, WIDEST_CARD = 144, 240, 342
HEIGHT, LINE, CUE, GAP, ICON, TEXT = 84, 30, 12, 6, 36, 27
MOST_LINES = 2
CUE_COLOURS = {"now": GOLD, "next": BRIGHT}


class Card(NamedTuple):
    """`lines` go under the name, each with its colour."""

    face: Face | None
    name: str
    short_name: str
    lines: tuple[tuple[str, Colour], ...]
    cue: str = ""


def turn_strips(
    view: View, page: Page, load: ArtLoader | None, lines: int = 0
) -> list[Image.Image]:
    captions = any(token.caption for token in view.tokens)
    across = max(1, page.inner // page.px(CAPTIONED_CARD if captions else NARROWEST_CARD))
    party = sum(token.in_party for token in view.tokens)
    # A large party gets a third line, since everyone's health is wanted.
    lines = lines or MOST_LINES + (party + 3 > across * MOST_LINES)
    cards = [_card(view, turn, page.px(ICON)) for turn in turns(view, across * lines)]
    if not cards:
        return []
    across = math.ceil(len(cards) / math.ceil(len(cards) / across))
    step = min((page.inner + page.px(GAP)) // across, page.px(WIDEST_CARD))
    size = step - page.px(GAP), page.px(HEIGHT + LINE * captions)
    strips = []
    for first in range(0, len(cards), across):
        line = tuple(cards[first : first + across])
        key = "turn strip", line, size, page, bool(load)
        strips.append(SPRITES.get(key, partial(_line, line, size, page, load)))
    return strips


def _card(view: View, turn: Turn, icon_size: int) -> Card:
    if not turn.tokens:
        return Card(None, f"+{turn.skipped}", f"+{turn.skipped}", (("more", MUTED),))
    token = turn.tokens[0]
    side = side_style(view.sides, token.side)
    face = Face(side, icon_size, icon_size, token.icon, token.art)
    face = face._replace(defeated=token.defeated, hidden=token.hidden)
    name, short_name = token.name, token.short_name or token.label
    lines: list[tuple[str, Colour]] = []
    if len(turn.tokens) > 1:
        name, short_name = stem(name), stem(short_name)
        lines.append((f"×{len(turn.tokens)}", MUTED))
    elif (health := token.health) and health.number is not None:
        out_of = f"/{health.full}" * (health.number == health.left)
        lines.append((f"{health.number}{out_of}", health_colour(health)))
    elif health:
        lines.append((health.words, health_colour(health) if token.in_party else MUTED))
    lines += [(token.caption, MUTED)] * bool(token.caption)
    return Card(face, name, short_name, tuple(lines), turn.cue)


def _line(
    cards: tuple[Card, ...], size: tuple[int, int], page: Page, load: ArtLoader | None
) -> Image.Image:
    top = page.px(CUE) if any(card.cue for card in cards) else 0
    strip = Image.new("RGB", (page.inner, top + size[1] + page.px(GAP + 1)), PAGE)
    for index, card in enumerate(cards):
        left = index * (size[0] + page.px(GAP))
        key = "turn card", card, size, page, bool(load)
        strip.paste(SPRITES.get(key, partial(_drawn, card, size, page, load)), (left, top))
        if card.cue:
            colour = CUE_COLOURS[card.cue]
            tab = chip(card.cue, page.px(23), colour, INK, colour, snug=True)
            stamp(strip, tab, (left + size[0] - page.px(10) - tab.width / 2, tab.height / 2))
    return strip


def _drawn(card: Card, size: tuple[int, int], page: Page, load: ArtLoader | None) -> Image.Image:
    image = _blank(size, CUE_COLOURS.get(card.cue, CARD), page).copy()
    letters, pad = page.px(TEXT), page.px(7)
    icon = figure(card.face, load, plated=False) if card.face else None
    taken = page.px(ICON + 4) * bool(icon)
    room = size[0] - 2 * pad - taken
    name = condensed(
        name_that_fits(card.name, card.short_name, letters, room), letters, room, BRIGHT
    )
    left, y = (size[0] - taken - name.width) / 2, page.px(30)
    if icon:
        stamp(image, icon, (left + page.px(ICON) / 2, y))
    stamp_from_left(image, name, left + taken, y)
    for words, colour in card.lines:
        y += page.px(LINE + 2)
        room, bold = size[0] - 2 * pad, colour != MUTED
        words = shortened(words, letters - 1, room * 1.45, bold)
        stamp(image, condensed(words, letters - 1, room, colour, bold), (size[0] / 2, y))
    return image


@SPRITES.keep
def _blank(size: tuple[int, int], rim: Colour, page: Page) -> Image.Image:
    pen, edge = Pen(*size), page.px(3)
    pen.box((0, 0, *size), rim, page.px(11))
    pen.box((edge, edge, size[0] - edge, size[1] - edge), CARD, page.px(8))
    image = Image.new("RGB", size, PAGE)
    stamp(image, pen.finish(), (size[0] / 2, size[1] / 2))
    return image
