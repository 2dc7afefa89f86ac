"""Moves: where a piece came from, its path and its cost."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PIL import Image

from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Pen, between, stamp, stamp_inside, stroke, toward
from renderers.paint.text import chip
from renderers.paint.theme import WHITE, Colour, SideStyle, faded, mix, side_style
from renderers.pieces.shapes import silhouette
from rules.view.model import Arrow, View


def draw_arrows(image: Image.Image, view: View, viewport: Viewport) -> None:
    for arrow in view.overlay.arrows:
        path = _path(arrow, viewport)
        if len(path) < 2:
            continue
        side, cell = side_style(view.sides, arrow.side), viewport.cell
        if arrow.style != "planned":
            stamp(image, _footprint(side, round(cell * (arrow.span - 0.42))), path[0])
        ends = (token.centre for token in view.tokens if token.centre)
        if any(math.dist(centre, arrow.points[-1]) < 0.3 for centre in ends):
            path = _cut_short(path, cell * (arrow.span / 2 - 0.02))
        head = max(6, round(cell * 0.26))
        tip, shaft = path[-1], _cut_short(path, head * 0.7)
        legs = list(pairwise(shaft))
        if arrow.style == "planned":
            legs = [dash for leg in legs for dash in _dashes(*leg, cell / 3.5)]
        width = max(2, round(cell * 0.08))
        for thickness, colour in ((width + max(2, cell // 24), WHITE), (width, side.colour)):
            for start, end in legs:
                stroke(image, start, end, thickness, colour)
        heading = round(math.degrees(math.atan2(tip[1] - shaft[-1][1], tip[0] - shaft[-1][0])))
        stamp(image, _head(head, heading, side.colour, arrow.style == "stopped"), tip)


def draw_arrow_labels(image: Image.Image, view: View, viewport: Viewport) -> None:
    """Puts each label beside its path, as clear of pieces and other labels as possible."""
    arrows = [arrow for arrow in view.overlay.arrows if arrow.label]
    taken = [(viewport.pixel(t.centre), t.span) for t in view.tokens if t.centre and arrows]
    for arrow in arrows:
        size = max(14, min(24, round(viewport.cell * 0.3)))
        label = chip(arrow.label[:40], size, side_style(view.sides, arrow.side).colour)
        legs = sorted(pairwise(_path(arrow, viewport)), key=lambda leg: -math.dist(*leg))[:3]
        spots = [
            (x, y)
            for leg in legs
            for x, y in _beside(*leg, label, viewport.cell * 0.14)
            if 0 <= x <= image.width and 0 <= y <= image.height
        ]
        if spots:
            enough = label.width / 2
            spot = max(spots, key=lambda at: min(enough, _clearance(at, taken, viewport.cell)))
            stamp_inside(image, label, spot)
            taken.append((spot, 1))


def _clearance(spot: XY, taken: Sequence[tuple[XY, int]], cell: int) -> float:
    return min((math.dist(spot, at) - span * cell / 2 for at, span in taken), default=math.inf)


def _beside(start: XY, end: XY, label: Image.Image, gap: float) -> list[XY]:
    length = math.dist(start, end)
    nx, ny = (start[1] - end[1]) / length, (end[0] - start[0]) / length
    reach = gap + abs(nx) * label.width / 2 + abs(ny) * label.height / 2
    along = [between(start, end, share) for share in (0.45, 0.25, 0.65, 0)]
    return [(x + nx * off, y + ny * off) for x, y in along for off in (reach, -reach)]


def _path(arrow: Arrow, viewport: Viewport) -> list[XY]:
    """The arrow's corners in pixels, without repeats or the points along straight stretches."""
    path: list[XY] = []
    for point in map(viewport.pixel, arrow.points):
        if path and math.dist(path[-1], point) < 1:
            continue
        if len(path) > 1:
            detour = math.dist(path[-2], path[-1]) + math.dist(path[-1], point)
            if detour - math.dist(path[-2], point) < 0.01:
                path.pop()
        path.append(point)
    return path


def _cut_short(path: Sequence[XY], distance: float) -> list[XY]:
    kept = list(path)
    while len(kept) > 2 and math.dist(kept[-1], kept[-2]) <= distance:
        distance -= math.dist(kept.pop(), kept[-1])
    kept[-1] = toward(kept[-1], kept[-2], min(distance, math.dist(kept[-1], kept[-2]) * 0.9))
    return kept


def _dashes(start: XY, end: XY, period: float) -> list[tuple[XY, XY]]:
    count = max(1, round(math.dist(start, end) / period))
    return [
        (between(start, end, n / count), between(start, end, (n + 0.45) / count))
        for n in range(count)
    ]


@SPRITES.keep
def _footprint(side: SideStyle, size: int) -> Image.Image:
    pen, shape = Pen.centred(size * 1.2 + 4), silhouette(side.shape, size / 2)
    pen.shape(shape, side.colour)
    pen.shape(shape.buffer(-max(1, size / 26)), faded(mix(side.colour, WHITE, 0.6), 0.6))
    return pen.finish()


@SPRITES.keep
def _head(size: int, heading: int, colour: Colour, stopped: bool) -> Image.Image:
    pen = Pen.centred(size * 2.8, size)
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    bar = [(-0.35, -0.7), (-0.35, 0.7), (-0.62, 0.7), (-0.62, -0.7)]
    corners = bar if stopped else [(-0.1, 0), (-0.95, 0.52), (-0.95, -0.52)]
    turned = [(x * cos - y * sin, x * sin + y * cos) for x, y in corners]
    pen.line([*turned, turned[0]], 0.2, WHITE)
    pen.polygon(turned, colour)
    return pen.finish()
