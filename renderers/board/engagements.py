"""A fight with no map: one card for each melee, and one for the unengaged pieces."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from renderers.board.contents import Contents
from renderers.board.links import draw_chevrons, draw_link_lines
from renderers.paint.artwork import ArtLoader
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Box, Pen, stamp
from renderers.paint.text import fitted, text
from renderers.paint.theme import MUTED, PAGE, PARCHMENT, Colour
from renderers.pieces.badges import shown_symbols
from renderers.pieces.figures import draw_writing, figure
from renderers.pieces.placement import Placement
from renderers.pieces.style import condition_symbols, piece_style
from rules.view.model import Token, View

WIDTH = 1008
MOST_SHOWN = 60
# Lengths are in units of one piece's width.
ACROSS, DOWN, TITLE, GAP = 1.65, 1.75, 0.45, 0.12
UNENGAGED_FILL = (203, 206, 212)


class Card(NamedTuple):
    title: str
    width: float
    height: float
    places: list[tuple[Token, XY]]


def draw_engagements(
    view: View, load: ArtLoader | None, width: int = WIDTH
) -> tuple[Image.Image, Contents]:
    melees, unengaged = _groups(view)
    cards = [_melee_card(melee) for melee in melees]
    count = sum(map(len, melees)) + len(unengaged)
    span = max([9 if count <= 12 else 12 if count <= 30 else 16, *(card.width for card in cards)])
    if unengaged or not cards:
        cards.append(_unengaged_card(unengaged, span))
    cell, card_rows = int(width / span), _card_rows(cards, span)
    height = sum(max(card.height for card in card_row) + GAP for card_row in card_rows) - GAP
    left_out = len(view.tokens) - count
    image = Image.new("RGB", (width, math.ceil(height * cell) + 40 * bool(left_out)), PAGE)
    placements = _draw_cards(image, card_rows, cell)
    draw_link_lines(image, view.overlay.links, placements, cell)
    symbols = condition_symbols(view)
    taken: list[Box] = []
    drawn: set[str] = set()
    for card in cards:
        for token, _ in card.places:
            centre, radius = placements[token.name][:2]
            style = piece_style(view, token, radius * 2, cell, symbols)
            stamp(image, figure(style.face, load), centre)
            taken += draw_writing(image, style, centre, widest=round(cell * (ACROSS - 0.1)))
            drawn.update(shown_symbols(style))
    draw_chevrons(image, view.overlay.links, placements, cell, taken)
    if left_out:
        stamp(image, text(f"+{left_out} more", 24, MUTED), (width / 2, image.height - 18))
    return image, Contents((), drawn)


def _groups(view: View) -> tuple[list[list[Token]], list[Token]]:
    pairs = [(link.source, link.target) for link in view.overlay.links if not link.strength]
    engaged = {name for pair in pairs for name in pair}
    first = sorted(view.tokens, key=lambda t: (t.name not in view.active, t.name not in engaged))
    group = {token.name: {token.name} for token in first[:MOST_SHOWN]}
    for a, b in pairs:
        if a in group and b in group and group[a] is not group[b]:
            joined = group[a] | group[b]
            group.update(dict.fromkeys(joined, joined))
    melees: dict[str, list[Token]] = {}
    rank = {side: index for index, side in enumerate(view.sides)}
    for token in sorted(view.tokens, key=lambda token: rank.get(token.side, len(rank))):
        if token.name in group:
            melees.setdefault(min(group[token.name]), []).append(token)
    unengaged = [melee[0] for melee in melees.values() if len(melee) == 1]
    return [melee for melee in melees.values() if len(melee) > 1], unengaged


def _melee_card(tokens: Sequence[Token]) -> Card:
    """Two small sides face each other in rows; any other melee forms a ring.

    Positions are relative to the card's centre.
    """
    sides = list(dict.fromkeys(token.side for token in tokens))
    ranks = [[token for token in tokens if token.side == side] for side in sides]
    longest = max(map(len, ranks))
    if len(ranks) == 2 and longest <= 7:
        places = [
            (token, ((index - (len(rank) - 1) / 2) * ACROSS, y))
            for rank, y in zip(ranks, (-DOWN / 2, DOWN / 2), strict=True)
            for index, token in enumerate(rank)
        ]
        return Card("Engaged", longest * ACROSS + 0.3, TITLE + DOWN + 1.3, places)
    radius, turn = max(1.1, len(tokens) * ACROSS / math.tau), math.tau / len(tokens)
    places = [
        (token, (radius * math.sin(n * turn), -radius * math.cos(n * turn)))
        for n, token in enumerate(tokens)
    ]
    return Card("Engaged", 2 * radius + ACROSS + 0.3, TITLE + 2 * radius + DOWN, places)


def _unengaged_card(tokens: Sequence[Token], span: float) -> Card:
    columns = max(1, min(len(tokens), int((span - 0.3) / ACROSS)))
    rows = max(1, math.ceil(len(tokens) / columns))
    places = [
        (token, ((n % columns - (columns - 1) / 2) * ACROSS, (n // columns - rows / 2) * 1.3 + 0.6))
        for n, token in enumerate(tokens)
    ]
    title = "Not engaged" if tokens else "No pieces yet"
    return Card(title, columns * ACROSS + 0.3, TITLE + rows * 1.3 + 0.1, places)


def _card_rows(cards: Sequence[Card], span: float) -> list[list[Card]]:
    card_rows: list[list[Card]] = []
    for card in cards:
        if card_rows and sum(other.width + GAP for other in card_rows[-1]) + card.width <= span:
            card_rows[-1].append(card)
        else:
            card_rows.append([card])
    return card_rows


def _draw_cards(
    image: Image.Image, card_rows: Sequence[Sequence[Card]], cell: int
) -> dict[str, Placement]:
    placements, top = {}, 0.0
    for card_row in card_rows:
        stretch = (image.width - GAP * cell * (len(card_row) - 1)) / sum(
            card.width for card in card_row
        )
        left, height = 0.0, max(card.height for card in card_row) * cell
        for card in card_row:
            width = card.width * stretch
            colour = PARCHMENT if card.title == "Engaged" else UNENGAGED_FILL
            x, y = left + width / 2, top + height / 2
            stamp(image, _card(round(width), round(height), colour), (x, y))
            title = fitted(card.title, max(24, round(cell * 0.25)), width - 24, (98, 96, 96))
            stamp(image, title, (left + 14 + title.width / 2, top + cell * 0.27))
            for token, (dx, dy) in card.places:
                centre = x + dx * cell, y + (dy + TITLE / 2 - 0.05) * cell
                placements[token.name] = Placement(centre, cell * 0.46)
            left += width + GAP * cell
        top += height + GAP * cell
    return placements


@SPRITES.keep
def _card(width: int, height: int, colour: Colour) -> Image.Image:
    pen = Pen(width, height)
    pen.box((0, 0, width, height), colour, 14)
    return pen.finish()
