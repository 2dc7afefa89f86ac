"""Walls, windows and doors. Limited-sight walls are dashed, and foliage is dotted."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from PIL import Image, ImageDraw

from renderers.grid.viewport import Viewport
from renderers.paint.cache import LAYERS, SPRITES
from renderers.paint.pen import XY, Pen, PixelXY, coloured, stamp, stroke
from renderers.paint.text import chip
from renderers.paint.theme import GOLD, INK, WHITE, Colour, faded
from rules.geometry.walls import Wall

STONE = (112, 100, 84)
WOOD = (190, 128, 56)
DOOR_AND_WINDOW_COLOURS = {
    "door": WOOD,
    "open": WOOD,
    "locked": (150, 56, 40),
    "secret": (150, 96, 214),
    "window": (166, 218, 244),
}
LIMITED_BAND = (236, 214, 150)
LEAF = (38, 120, 52)
DASHES_PER_CELL = 4
CHUNK = 128
SUPERSAMPLING = 3
Segment = tuple[str, XY, XY]
LONGEST_DOOR_SPRITE = 4


class Stroke(NamedTuple):
    """One pass over the walls of a kind. A dashed stroke covers `dash_share` of their length."""

    kind: str
    thickness: float
    colour: Colour
    dash_share: float = 0


class WallLayer(NamedTuple):
    """`chunks` are only the squares with a wall in them: blending empty pixels is slow."""

    chunks: list[tuple[Image.Image, PixelXY]]
    doors_and_windows: list[Wall]


def wall_layer(walls: tuple[Wall, ...], viewport: Viewport, over_art: bool) -> WallLayer:
    return LAYERS.get(
        ("walls", walls, viewport, over_art), lambda: _layer(walls, viewport, over_art)
    )


def draw_walls(image: Image.Image, layer: WallLayer) -> None:
    for chunk, corner in layer.chunks:
        image.paste(chunk, corner, chunk)


def draw_doors_and_windows(
    image: Image.Image, viewport: Viewport, doors_and_windows: Sequence[Wall]
) -> None:
    for wall in doors_and_windows:
        start, end = viewport.pixel(wall.start), viewport.pixel(wall.end)
        if math.dist(start, end) <= LONGEST_DOOR_SPRITE * viewport.cell:
            run = round(end[0] - start[0]), round(end[1] - start[1])
            stamp(image, door_or_window(wall.kind, run, viewport.cell), viewport.pixel(wall.middle))
        elif wall.kind != "open":
            stroke(image, start, end, viewport.cell * 0.16, INK)
            stroke(image, start, end, viewport.cell * 0.1, DOOR_AND_WINDOW_COLOURS[wall.kind])


def _layer(walls: tuple[Wall, ...], viewport: Viewport, over_art: bool) -> WallLayer:
    """Chunks align to the board, so they stay cached when a door opens or the viewport moves."""
    near = [wall for wall in walls if _may_show(wall, viewport)]
    crossing: dict[PixelXY, list[Segment]] = {}
    for wall in near:
        # Furniture is not outlined over map art, which already shows it.
        if wall.kind not in DOOR_AND_WINDOW_COLOURS and not (wall.kind == "object" and over_art):
            a, b = (
                (x * viewport.scale[0], y * viewport.scale[1]) for x, y in (wall.start, wall.end)
            )
            for corner in _chunks_along(a, b, viewport):
                crossing.setdefault(corner, []).append((wall.kind, a, b))
    chunks = []
    for (left, top), segments in crossing.items():
        if inked := _chunk(left, top, tuple(segments), viewport.cell, over_art):
            sprite, (x, y) = inked
            chunks.append((sprite, (left + x - viewport.origin[0], top + y - viewport.origin[1])))
    return WallLayer(chunks, [wall for wall in near if wall.kind in DOOR_AND_WINDOW_COLOURS])


def _may_show(wall: Wall, viewport: Viewport) -> bool:
    return viewport.shows(wall.middle, math.dist(wall.start, wall.end) / 2 + 0.5)


def _chunks_along(a: XY, b: XY, viewport: Viewport) -> Iterator[PixelXY]:
    pad = viewport.cell // 12 + 3

    def starts(axis: int) -> range:
        low = max(min(a[axis], b[axis]) - pad, viewport.origin[axis])
        high = min(max(a[axis], b[axis]) + pad, viewport.origin[axis] + viewport.size[axis])
        return range(int(low) // CHUNK * CHUNK, math.ceil(high), CHUNK)

    reach = (CHUNK * 0.71 + pad) * math.dist(a, b)
    for left, top in product(starts(0), starts(1)):
        x, y = left + CHUNK / 2 - a[0], top + CHUNK / 2 - a[1]
        if abs(x * (b[1] - a[1]) - y * (b[0] - a[0])) <= reach:
            yield left, top


@LAYERS.keep
def _chunk(
    left: int, top: int, segments: tuple[Segment, ...], cell: int, over_art: bool
) -> tuple[Image.Image, PixelXY] | None:
    width = max(1.5, cell * (0.045 if over_art else 0.115))
    under = ("wall", width + 2, faded(WHITE, 0.45)) if over_art else ("object", width * 0.4, STONE)
    dash = max(2.0, cell * 0.07)
    strokes = (
        Stroke("foliage", dash + 2, faded(WHITE, 0.7), dash_share=0.1),
        Stroke("foliage", dash, LEAF, dash_share=0.1),
        Stroke("limited", dash + 2, LIMITED_BAND),
        Stroke("limited", dash, INK, dash_share=0.35),
        Stroke(*under),
        Stroke("wall", width, INK),
    )
    chunk, middle = Image.new("RGBA", (CHUNK, CHUNK)), (left + CHUNK / 2, top + CHUNK / 2)
    for kind, thickness, colour, dash_share in strokes:
        lines = [(a, b) for this, a, b in segments if this == kind]
        if dash_share:
            period = max(6, cell / DASHES_PER_CELL)
            lines = [part for line in lines for part in _dashes(*line, period, dash_share, middle)]
        if lines:
            mask = Image.new("L", (CHUNK * SUPERSAMPLING, CHUNK * SUPERSAMPLING))
            draw = ImageDraw.Draw(mask)
            for line in lines:
                ends = [
                    (round((x - left) * SUPERSAMPLING), round((y - top) * SUPERSAMPLING))
                    for x, y in line
                ]
                draw.line(ends, 255, round(thickness * SUPERSAMPLING))
                for end in ends:
                    draw.circle(end, max(0, thickness * SUPERSAMPLING / 2 - 0.5), 255)
            chunk.alpha_composite(coloured(mask.reduce(SUPERSAMPLING), colour))
    inked = chunk.getbbox()
    return (chunk.crop(inked), inked[:2]) if inked else None


def _dashes(a: XY, b: XY, period: float, share: float, near: XY) -> Iterator[tuple[XY, XY]]:
    """Evenly spaced dashes along a line, but only those within a chunk's width of `near`."""
    length = math.dist(a, b)
    count = max(1, round(length / period))
    dx, dy = (b[0] - a[0]) / count, (b[1] - a[1]) / count
    nearest = round(((near[0] - a[0]) * dx + (near[1] - a[1]) * dy) / (dx * dx + dy * dy or 1))
    reach = math.ceil(CHUNK * count / max(length, 1))
    for number in range(max(0, nearest - reach), min(count, nearest + reach)):
        start, end = number + (1 - share) / 2, number + (1 + share) / 2
        yield (a[0] + dx * start, a[1] + dy * start), (a[0] + dx * end, a[1] + dy * end)


@SPRITES.keep
def door_or_window(kind: str, run: PixelXY, cell: int) -> Image.Image:
    """A sprite centred on the door or window. `run` is its end minus its start, in pixels."""
    length = math.hypot(*run) or 1
    half, thick = length / 2, max(2.0, cell * (0.065 if kind == "window" else 0.095))
    rim = max(0.8, cell / 40)
    swing = min(length, cell) * 0.62
    pad = 2 * math.ceil(cell * 0.25 + (swing if kind == "open" else 0))
    width, height = abs(run[0]) + pad, abs(run[1]) + pad
    pen = Pen(width, height, origin=(width / 2, height / 2))

    def at(along: float, across: float) -> XY:
        return (
            (along * run[0] - across * run[1]) / length,
            (along * run[1] + across * run[0]) / length,
        )

    def slab(start: float, end: float, depth: float, colour: Colour) -> None:
        pen.polygon([at(start, -depth), at(end, -depth), at(end, depth), at(start, depth)], colour)

    if kind == "open":
        hinge, turns = thick - half, [n * math.pi / 24 for n in range(10)]
        arc = [at(hinge + swing * math.cos(turn), swing * math.sin(turn)) for turn in turns]
        pen.polygon([at(hinge, 0), *arc], faded(WOOD, 0.3))
        pen.line([at(hinge, 0), arc[-1]], thick + 2 * rim, INK)
        pen.line([at(hinge, 0), arc[-1]], thick, WOOD)
        for end in (-half, half - thick):
            slab(end, end + thick, thick, INK)
        return pen.finish()
    slab(-half, half, thick * 0.6, INK)
    leaf = max(half - thick * 0.8, half * 0.7)
    slab(-leaf - rim / 2, leaf + rim / 2, thick + rim / 2, faded(WHITE, 0.7))
    slab(-leaf, leaf, thick, INK)
    slab(rim - leaf, leaf - rim, thick - rim, DOOR_AND_WINDOW_COLOURS[kind])
    if kind == "window":
        slab(-rim / 2, rim / 2, thick, INK)
    if kind == "locked":
        _padlock(pen, cell / 100)
    sprite = pen.finish()
    if kind == "secret":
        mark = chip("S", max(7, round(cell * 0.24)), DOOR_AND_WINDOW_COLOURS[kind])
        stamp(sprite, mark, (width / 2, height / 2))
    return sprite


def _padlock(pen: Pen, unit: float) -> None:
    pen.disc((0, 0), 18 * unit, INK)
    pen.disc((0, -5 * unit), 7.5 * unit, GOLD)
    pen.disc((0, -5 * unit), 4 * unit, INK)
    pen.box((-9 * unit, -3 * unit, 9 * unit, 11 * unit), GOLD, 2 * unit)
