"""Walls, windows and doors."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from renderers.board.frame import Frame
from renderers.board.lattice import Step
from renderers.paint.cache import LAYERS, SPRITES
from renderers.paint.pen import XY, Pen, coloured, stamp, stroke
from renderers.paint.text import chip
from renderers.paint.theme import GOLD, INK, WHITE, Colour, faded
from rules.geometry.walls import Wall

WOOD = (190, 128, 56)
FIXTURE_COLOURS = {
    "door": WOOD,
    "open": WOOD,
    "locked": (150, 56, 40),
    "secret": (150, 96, 214),
    "window": (166, 218, 244),
}
CHUNK = 64
LONGEST_LEAF = 4


class WallLayer(NamedTuple):
    """Only the `chunks` that have ink, since blending a whole empty layer is slow."""

    chunks: list[tuple[Image.Image, Step]]
    fixtures: list[Wall]


def wall_layer(walls: tuple[Wall, ...], frame: Frame, over_art: bool) -> WallLayer:
    return LAYERS.get(("walls", walls, frame, over_art), lambda: _layer(walls, frame, over_art))


def draw_walls(image: Image.Image, layer: WallLayer) -> None:
    for chunk, corner in layer.chunks:
        image.paste(chunk, corner, chunk)


def draw_fixtures(image: Image.Image, frame: Frame, fixtures: Sequence[Wall]) -> None:
    for wall in fixtures:
        start, end = frame.pixel(wall.start), frame.pixel(wall.end)
        if math.dist(start, end) <= LONGEST_LEAF * frame.cell:
            run = round(end[0] - start[0]), round(end[1] - start[1])
            stamp(image, fixture(wall.kind, run, frame.cell), frame.pixel(wall.middle))
        elif wall.kind != "open":
            stroke(image, start, end, frame.cell * 0.16, INK)
            stroke(image, start, end, frame.cell * 0.1, FIXTURE_COLOURS[wall.kind])


def _layer(walls: tuple[Wall, ...], frame: Frame, over_art: bool) -> WallLayer:
    near = [wall for wall in walls if _may_show(wall, frame)]
    width = max(1.5, frame.cell * (0.045 if over_art else 0.115))
    # Art already shows its furniture.
    strokes: list[tuple[str, float, Colour]] = (
        [("wall", width + 2, faded(WHITE, 0.45)), ("wall", width, INK)]
        if over_art
        else [("object", width * 0.4, (112, 100, 84)), ("wall", width, INK)]
    )
    layer = Image.new("RGBA", frame.size)
    for kind, thickness, colour in strokes:
        if chosen := [wall for wall in near if wall.kind == kind]:
            layer.alpha_composite(coloured(_mask(chosen, frame, thickness), colour))
    chunks = []
    for top in range(0, layer.height if near else 0, CHUNK):
        for left in range(0, layer.width, CHUNK):
            chunk = layer.crop((left, top, left + CHUNK, top + CHUNK))
            if inked := chunk.getbbox():
                chunks.append((chunk.crop(inked), (left + inked[0], top + inked[1])))
    return WallLayer(chunks, [wall for wall in near if wall.kind in FIXTURE_COLOURS])


def _may_show(wall: Wall, frame: Frame) -> bool:
    return frame.shows(wall.middle, math.dist(wall.start, wall.end) / 2 + 0.5)


def _mask(walls: Sequence[Wall], frame: Frame, width: float) -> Image.Image:
    zoom = 3 if frame.size[0] * frame.size[1] < 1.5e6 else 2
    mask = Image.new("L", (frame.size[0] * zoom, frame.size[1] * zoom))
    draw = ImageDraw.Draw(mask)
    for wall in walls:
        ends = [(x * zoom, y * zoom) for x, y in (frame.pixel(wall.start), frame.pixel(wall.end))]
        draw.line(ends, 255, round(width * zoom))
        for end in ends:
            draw.circle(end, max(0, width * zoom / 2 - 0.5), 255)
    return mask.reduce(zoom)


@SPRITES.keep
def fixture(kind: str, run: Step, cell: int) -> Image.Image:
    """A door or window about its middle. `run` is the pixels from its start to its end."""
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
    slab(rim - leaf, leaf - rim, thick - rim, FIXTURE_COLOURS[kind])
    if kind == "window":
        slab(-rim / 2, rim / 2, thick, INK)
    if kind == "locked":
        _padlock(pen, cell / 100)
    sprite = pen.finish()
    if kind == "secret":
        mark = chip("S", max(7, round(cell * 0.24)), FIXTURE_COLOURS[kind])
        stamp(sprite, mark, (width / 2, height / 2))
    return sprite


def _padlock(pen: Pen, unit: float) -> None:
    pen.disc((0, 0), 18 * unit, INK)
    pen.disc((0, -5 * unit), 7.5 * unit, GOLD)
    pen.disc((0, -5 * unit), 4 * unit, INK)
    pen.box((-9 * unit, -3 * unit, 9 * unit, 11 * unit), GOLD, 2 * unit)
