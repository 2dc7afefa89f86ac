"""Moves: where a piece came from, its path and its cost."""

import math
from collections.abc import Sequence
from itertools import pairwise

import shapely
from PIL import Image

from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Box, Pen, between, stamp, stroke, toward
from renderers.paint.spacing import stamp_clear
from renderers.paint.text import chip
from renderers.paint.theme import WHITE, Colour, SideStyle, side_style
from renderers.pieces.placement import is_army
from renderers.pieces.shapes import silhouette
from rules.view.model import Arrow, View


def draw_arrows(image: Image.Image, view: View, viewport: Viewport) -> None:
    for arrow in view.overlay.arrows:
        path = _path(arrow, viewport)
        if len(path) < 2:
            continue
        side, cell = side_style(view.sides, arrow.side), viewport.cell
        path = _up_to_its_piece(path, arrow, view, viewport)
        if arrow.style != "planned":
            stamp(image, _footprint(side, round(cell * 0.3)), path[0])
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
        stamp(
            image, _head(head, round(heading / 5) * 5, side.colour, arrow.style == "stopped"), tip
        )


def draw_arrow_labels(image: Image.Image, view: View, viewport: Viewport, taken: list[Box]) -> None:
    """Puts each label beside its path, as clear of pieces and other labels as possible."""
    size = max(13, min(25, round(viewport.cell * 0.42)))
    for arrow in (arrow for arrow in view.overlay.arrows if arrow.label):
        label = chip(arrow.label[:40], size, side_style(view.sides, arrow.side).colour)
        legs = sorted(pairwise(_path(arrow, viewport)), key=lambda leg: -math.dist(*leg))[:3]
        spots = (
            (x, y)
            for gap in (0.14, 0.55)
            for leg in legs
            for x, y in _beside(*leg, label, viewport.cell * gap)
            if 0 <= x <= image.width and 0 <= y <= image.height
        )
        stamp_clear(image, label, spots, taken)


def _up_to_its_piece(path: list[XY], arrow: Arrow, view: View, viewport: Viewport) -> list[XY]:
    """The path as far as the edge of the piece that stands at its end, if one does."""
    there = (t for t in view.tokens if t.centre and math.dist(t.centre, arrow.points[-1]) < 0.3)
    if (token := next(there, None)) is None:
        return path
    if not is_army(token):
        return _cut_short(path, viewport.cell * (arrow.span / 2 - 0.02))
    half = viewport.cell / 2
    middles = map(viewport.middle, token.cells)
    ground = shapely.union_all(
        [shapely.Point(at).buffer(half, cap_style="square") for at in middles]
    )
    # After a short move the whole path is under the army, so the arrow starts from further back.
    if ground.buffer(half).contains(shapely.Point(path[0])):
        left, top, right, bottom = ground.bounds
        behind = toward(path[1], path[0], math.dist((left, top), (right, bottom)) + half)
        clear = shapely.LineString([behind, path[1]]).intersection(ground.buffer(half * 1.6))
        path = [toward(path[1], path[0], max(clear.length, 1)), *path[1:]]
    return _cut_short(path, shapely.LineString(path).intersection(ground).length)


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
    pen.shape(shape, WHITE)
    pen.shape(shape.buffer(-max(1, size / 10)), side.colour)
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
