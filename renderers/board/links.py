"""Engagements, and who holds advantage over whom."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Box, Pen, between, stamp, stroke, toward
from renderers.paint.spacing import stamp_clear
from renderers.paint.theme import GOLD, INK, WHITE
from renderers.pieces.placement import Placement
from rules.view.model import Link

# In cells.
SHIFTS = (0, 0.15, -0.15, 0.3, -0.3, 0.5, -0.5, 0.62, -0.62)


def draw_link_lines(
    image: Image.Image, links: Sequence[Link], placements: Mapping[str, Placement], cell: int
) -> None:
    """Draws a bar for each engagement, and a dotted line for advantage over a distant piece."""
    engaged = {frozenset((link.source, link.target)) for link in links if not link.strength}
    for link, source, target in _placed(links, placements):
        if not link.strength:
            stroke(image, source.centre, target.centre, max(3, round(cell * 0.09)), INK)
            stroke(image, source.centre, target.centre, max(1, round(cell * 0.04)), WHITE)
        elif _gap(source, target) > cell * 0.6 and {link.source, link.target} not in engaged:
            start = toward(source.centre, target.centre, source.radius)
            end = toward(target.centre, source.centre, target.radius)
            count = max(1, round(math.dist(start, end) / max(11, cell * 0.3)))
            dot = _dot(max(4, round(cell * 0.12)))
            for index in range(count):
                stamp(image, dot, between(start, end, (index + 0.5) / count))


def draw_chevrons(
    image: Image.Image,
    links: Sequence[Link],
    placements: Mapping[str, Placement],
    cell: int,
    taken: list[Box],
) -> None:
    size = max(10, min(36, round(cell * 0.38)))
    for link, source, target in _placed(links, placements):
        if not link.strength:
            continue
        angle = math.atan2(*(target.centre[axis] - source.centre[axis] for axis in (1, 0)))
        x, y = _clear_place(source, target, size, placements.values())
        if 0 <= x <= image.width and 0 <= y <= image.height:
            # Shift sideways, as far as it takes to clear names, badges and other chevrons.
            dx, dy = math.sin(angle) * cell, -math.cos(angle) * cell
            spots = ((x + dx * aside, y + dy * aside) for aside in SHIFTS)
            heading = round(math.degrees(angle) / 15) * 15
            stamp_clear(image, chevrons(link.strength, size, heading), spots, taken)


def _clear_place(
    source: Placement, target: Placement, size: int, others: Collection[Placement]
) -> XY:
    """A point next to the target, or further back along the line if a piece is in the way."""
    gap = _gap(source, target)
    backs = [min(gap / 2, size * 0.9)]
    backs += [size * n for n in range(2, 8) if size * (n + 0.5) < gap]
    places = [toward(target.centre, source.centre, target.radius + back) for back in backs]
    clear = (
        place
        for place in places
        if all(math.dist(place, other.centre) > other.radius + size / 3 for other in others)
    )
    return next(clear, places[0])


@SPRITES.keep
def chevrons(strength: int, size: int, heading: int = 0) -> Image.Image:
    pen = Pen.centred(size + 2, size / 2)
    pen.disc((0, 0), 1, INK)
    pen.disc((0, 0), 0.88, GOLD)
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    count = max(1, min(strength, 3))
    depth = 0.25 if count == 1 else 0.17
    for index in range(count):
        at = (index - (count - 1) / 2) * 0.41 + 0.03
        corners = (at - depth, -0.36), (at + depth, 0), (at - depth, 0.36)
        pen.line([(x * cos - y * sin, x * sin + y * cos) for x, y in corners], 0.19, INK)
    return pen.finish()


@SPRITES.keep
def _dot(size: int) -> Image.Image:
    pen = Pen.centred(size + 2, size / 2)
    pen.disc((0, 0), 1, INK)
    pen.disc((0, 0), 0.68, GOLD)
    return pen.finish()


def _gap(a: Placement, b: Placement) -> float:
    return math.dist(a.centre, b.centre) - a.radius - b.radius


def _placed(
    links: Sequence[Link], placements: Mapping[str, Placement]
) -> Iterator[tuple[Link, Placement, Placement]]:
    for link in links:
        if link.source in placements and link.target in placements:
            yield link, placements[link.source], placements[link.target]
