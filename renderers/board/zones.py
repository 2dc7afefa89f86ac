"""Threatened areas and other regions. Sides differ in hatching and inset, so overlaps read."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import shapely
from PIL import Image
from shapely.geometry.base import BaseGeometry

from renderers.board.frame import Frame
from renderers.board.lattice import Lattice, Neighbours, rounded
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Box, Pen, dashed
from renderers.paint.theme import INK, WHITE, Colour, faded, livery, mix
from rules.core.view import Ring, View, Zone

STYLE_COLOURS = {"blast": (244, 92, 12), "safe": (36, 156, 88), "risky": (226, 146, 10)}
WASH = {"threat": 0.11, "outline": 0, "tint": 0.2, "blast": 0.36, "safe": 0.24, "risky": 0.24}
EDGE = {"tint": 0.8, "blast": 1.5}
BOTTOM_FIRST = ("tint", "safe", "risky", "threat", "outline", "blast")
HATCHES_PER_CELL = 5
PATCH = 144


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
    pen = lattice.pen()
    _paint(pen, lattice, look, region, edge, (0, 0, lattice.tile_width, lattice.size))
    return lattice.trimmed(pen.finish())


def _draw_rings(image: Image.Image, frame: Frame, look: ZoneLook, rings: Sequence[Ring]) -> None:
    """In square patches cached by their contents, so that a move redraws only those it touches."""
    shapes = [shapely.Polygon([frame.pixel(point) for point in ring]) for ring in rings]
    region = shapely.union_all(shapely.make_valid(shapes)).buffer(0)
    edge: BaseGeometry = region.boundary
    if look.style == "outline":
        edge = dashed(edge, frame.cell / 3)
    for top in range(0, image.height, PATCH):
        for left in range(0, image.width, PATCH):
            box = left - 8, top - 8, left + PATCH + 8, top + PATCH + 8
            inside = shapely.clip_by_rect(region, *box)
            if not inside.is_empty:
                outline = shapely.clip_by_rect(edge, *box)
                parts = inside.normalize().wkb, outline.normalize().wkb
                patch = _ring_patch(frame.lattice, look, left, top, *parts)
                image.paste(patch, (left, top), patch)


@SPRITES.keep
def _ring_patch(
    lattice: Lattice, look: ZoneLook, left: int, top: int, region: bytes, edge: bytes
) -> Image.Image:
    pen = Pen(PATCH, PATCH, origin=(-left, -top))
    box = left, top, left + PATCH, top + PATCH
    _paint(pen, lattice, look, shapely.from_wkb(region).buffer(0), shapely.from_wkb(edge), box)
    return pen.finish()


def _edge_width(lattice: Lattice, look: ZoneLook) -> float:
    return max(1.2, min(3.2, lattice.size / 22)) * EDGE.get(look.style, 1)


def _paint(
    pen: Pen, lattice: Lattice, look: ZoneLook, region: BaseGeometry, edge: BaseGeometry, box: Box
) -> None:
    width, colour, wash = _edge_width(lattice, look), look.colour, WASH[look.style]
    # Art can be any colour, so over it the wash is a pale veil and the edge is cased twice.
    veil = faded(mix(colour, WHITE, 0.4), min(0.45, wash * 3))
    pen.shape(region, veil if look.over_art else faded(colour, wash))
    if look.style in ("threat", "risky") and lattice.size >= 20:
        hatching = _hatching(lattice, look.rank, box).intersection(region)
        pen.lines(hatching, width * 0.6, faded(colour, 0.6 if look.over_art else 0.32))
    if look.over_art:
        pen.lines(edge, width * 2.6, faded(INK, 0.6))
        pen.lines(edge, width * 2.1, WHITE)
    pen.lines(edge, width, faded(colour, 0.6) if look.style == "tint" else colour)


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
