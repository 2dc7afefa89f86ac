"""Threatened areas and other regions. Sides differ in hatching and inset, so overlaps read."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image
from shapely.geometry.base import BaseGeometry

from renderers.board.frame import Frame
from renderers.board.lattice import Lattice, Neighbours, rounded
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Box, Pen, PixelBox, coloured, dashed, mask_of
from renderers.paint.theme import INK, WHITE, Colour, faded, livery, mix
from rules.view.model import Ring, View, Zone

STYLE_COLOURS = {"blast": (244, 92, 12), "safe": (36, 156, 88), "risky": (226, 146, 10)}
WASH = {"threat": 0.11, "outline": 0, "tint": 0.2, "blast": 0.36, "safe": 0.24, "risky": 0.24}
EDGE = {"tint": 0.8, "blast": 1.5}
BOTTOM_FIRST = ("tint", "safe", "risky", "threat", "outline", "blast")
HATCHES_PER_CELL = 5
PATCH = 256
# Pixels by which the widest edge stands out from its region.
BLEED = 8
ZOOM = 3


class ZoneLook(NamedTuple):
    style: str
    colour: Colour
    rank: int
    over_art: bool = False


def zone_look(view: View, zone: Zone, over_art: bool = False) -> ZoneLook:
    side = livery(view.sides, zone.side)
    colour = STYLE_COLOURS.get(zone.style, side.colour)
    return ZoneLook(zone.style, colour, side.rank, over_art)


def draw_zones(image: Image.Image, view: View, frame: Frame, over_art: bool) -> None:
    # Zones that look alike are one region: a side's threat does not darken where it doubles.
    alike: dict[tuple[ZoneLook, str], list[Zone]] = {}
    for zone in sorted(view.overlay.zones, key=lambda zone: BOTTOM_FIRST.index(zone.style)):
        alike.setdefault((zone_look(view, zone, over_art), zone.legend), []).append(zone)
    for (look, _), zones in alike.items():
        cells = frozenset().union(*(zone.cells for zone in zones))
        tiles: dict[Neighbours, Image.Image] = {}
        for cell in frame.among(cells):
            near = frame.lattice.neighbours(cell, cells)
            if near not in tiles:
                tiles[near] = zone_tile(frame.lattice, look, near)
            if WASH[look.style] or not all(near):
                frame.lay(image, tiles[near], cell)
        if rings := [ring for zone in zones for ring in zone.rings if len(ring) > 2]:
            _draw_rings(image, frame, look, rings)


@SPRITES.keep
def zone_tile(lattice: Lattice, look: ZoneLook, near: Neighbours) -> Image.Image:
    lane = look.rank % 3 if look.style in ("threat", "outline") else 0
    inset = 0.5 + _edge_width(lattice, look) * (1.3 + 1.8 * lane if look.over_art else 0.5 + lane)
    region = rounded(lattice.region(near), inset, lattice.size * 0.08)
    edge: BaseGeometry = region.boundary
    if look.style == "outline":
        edge = dashed(shapely.line_merge(edge.intersection(lattice.outline())), lattice.size / 3)
    width, height = lattice.tile_width, lattice.size
    edge = shapely.clip_by_rect(edge, -BLEED, -BLEED, width + BLEED, height + BLEED)
    return lattice.trimmed(_painted(lattice, look, (0, 0, width, height), region, edge))


def _draw_rings(image: Image.Image, frame: Frame, look: ZoneLook, rings: Sequence[Ring]) -> None:
    """In patches cached by their contents and fixed to the board, so that a move redraws few."""
    (x, y), (width, height) = frame.origin, frame.size
    for part, edge in _ring_parts(tuple(rings), frame.scale, look.style == "outline"):
        left, top, right, bottom = (round(bound) for bound in part.bounds)
        for x0, x1 in _spans(left, right, x, x + width):
            for y0, y1 in _spans(top, bottom, y, y + height):
                box = x0 - BLEED, y0 - BLEED, x1 + BLEED, y1 + BLEED
                inside, outline = shapely.to_wkb(shapely.clip_by_rect([part, edge], *box))
                patch = _ring_patch(frame.lattice, look, (x0, y0, x1, y1), inside, outline)
                image.paste(patch, (x0 - x, y0 - y), patch)


def _spans(low: int, high: int, first: int, last: int) -> list[tuple[int, int]]:
    """The patches that cover one axis of a shape, where that is in the picture."""
    starts = range(low - BLEED, min(high + BLEED, last), PATCH)
    return [(start, min(start + PATCH, high + BLEED)) for start in starts if start + PATCH > first]


@SPRITES.keep
def _ring_parts(
    rings: tuple[Ring, ...], scale: XY, dashes: bool
) -> list[tuple[BaseGeometry, BaseGeometry]]:
    """Each separate stretch of the region, with its edge, in pixels from the board's corner."""
    shapes = [shapely.polygons(np.array(ring) * scale) for ring in rings]
    region = shapely.union_all(shapely.make_valid(shapes)).buffer(0)
    parts = [part for part in shapely.get_parts(region.normalize()) if not part.is_empty]
    return [(p, dashed(p.boundary, scale[1] / 3) if dashes else p.boundary) for p in parts]


@SPRITES.keep
def _ring_patch(
    lattice: Lattice, look: ZoneLook, box: PixelBox, region: bytes, edge: bytes
) -> Image.Image:
    return _painted(lattice, look, box, shapely.from_wkb(region), shapely.from_wkb(edge))


def _painted(
    lattice: Lattice, look: ZoneLook, box: PixelBox, region: BaseGeometry, edge: BaseGeometry
) -> Image.Image:
    """From masks, which are several times quicker to smooth than a pen's colours."""
    left, top, right, bottom = box
    patch = Image.new("RGBA", (right - left, bottom - top))
    if WASH[look.style]:
        x, y = left % (2 * lattice.pitch), top % lattice.size
        wash = _wash(lattice, look).crop((x, y, x + patch.width, y + patch.height))
        # The region's own outline need not be smooth: the edge covers it.
        patch.paste(wash, mask=mask_of(region, box, zoom=1))
    if not edge.is_empty:
        lines = edge.simplify(0.1)
        for width, colour in _edge_coats(lattice, look):
            # A mask takes in every pixel that the outline touches.
            band = lines.buffer((width - 1 / ZOOM) / 2, quad_segs=2)
            patch.alpha_composite(coloured(mask_of(band, box, ZOOM), colour))
    return patch


def _edge_width(lattice: Lattice, look: ZoneLook) -> float:
    return max(1.2, min(3.2, lattice.size / 22)) * EDGE.get(look.style, 1)


@SPRITES.keep
def _wash(lattice: Lattice, look: ZoneLook) -> Image.Image:
    """A patch of a zone's inside, and as much more as it takes for the hatching to repeat."""
    width, colour, wash = _edge_width(lattice, look), look.colour, WASH[look.style]
    across, down = 2 * lattice.pitch, lattice.size
    pen = Pen(across, down)
    # Art can be any colour, so over it the wash is a pale veil and the edge is cased twice.
    veil = faded(mix(colour, WHITE, 0.4), min(0.45, wash * 3))
    pen.box((0, 0, across, down), veil if look.over_art else faded(colour, wash))
    if look.style in ("threat", "risky") and lattice.size >= 20:
        hatching = _hatching(lattice, look.rank, (0, 0, across, down))
        pen.lines(hatching, width * 0.6, faded(colour, 0.6 if look.over_art else 0.32))
    pattern, sheet = pen.finish(), Image.new("RGBA", (PATCH + across, PATCH + down))
    for corner in product(range(0, sheet.width, across), range(0, sheet.height, down)):
        sheet.paste(pattern, corner)
    return sheet


def _edge_coats(lattice: Lattice, look: ZoneLook) -> list[tuple[float, Colour]]:
    """The width and colour of each line along an edge, bottom first."""
    width = _edge_width(lattice, look)
    casing = [(width * 2.6, faded(INK, 0.6)), (width * 2.1, WHITE)] if look.over_art else []
    return [*casing, (width, faded(look.colour, 0.6) if look.style == "tint" else look.colour)]


def _hatching(lattice: Lattice, rank: int, box: Box) -> BaseGeometry:
    """Lines that run along the lattice, and so meet up from one tile to the next."""
    left, top, right, bottom = box[0] - 4, box[1] - 4, box[2] + 4, box[3] + 4
    count = HATCHES_PER_CELL if lattice.size >= 48 else 3
    if lattice.hexes:
        count -= 1
    if rank % 4 == 3:
        gap = lattice.pitch / count
        places = range(math.floor(left / gap), math.ceil(right / gap))
        return shapely.MultiLineString(
            [[((n + 0.5) * gap, top), ((n + 0.5) * gap, bottom)] for n in places]
        )
    slope = (1, -1, 0)[rank % 4] * (lattice.size / 2 / lattice.pitch if lattice.hexes else 1)
    gap = lattice.size / count
    heights = [(y - slope * x) / gap for x in (left, right) for y in (top, bottom)]
    return shapely.MultiLineString(
        [
            [(x, (n + 0.5) * gap + slope * x) for x in (left, right)]
            for n in range(math.floor(min(heights)), math.ceil(max(heights)))
        ]
    )
