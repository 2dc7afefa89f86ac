"""Threatened areas and other regions. Each side's hatching and inset keep overlaps legible."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image
from shapely.geometry.base import BaseGeometry

from renderers.grid.pixel_grid import Neighbours, PixelGrid, rounded
from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Box, Pen, PixelBox, coloured, dashed, mask_of
from renderers.paint.theme import INK, WHITE, Colour, faded, mix, side_style
from rules.view.model import Ring, View, Zone

STYLE_COLOURS = {
    "blast": (255, 208, 40),
    "safe": (36, 156, 88),
    "risky": (226, 120, 10),
    "zone": (132, 78, 220),
}
FILL_OPACITY = {
    "threat": 0.11,
    "outline": 0,
    "tint": 0.2,
    "blast": 0.55,
    "safe": 0.24,
    "risky": 0.24,
    "zone": 0.2,
}
EDGE_SCALE = {"tint": 0.8, "blast": 1.5, "zone": 1.4}
BOTTOM_FIRST = ("tint", "zone", "safe", "risky", "threat", "outline", "blast")
HATCHES_PER_CELL = 3
PATCH = 256
# How many pixels the widest border extends beyond its region.
BLEED = 8
SUPERSAMPLING = 3


class ZoneStyle(NamedTuple):
    kind: str
    colour: Colour
    rank: int
    over_art: bool = False
    dashed: bool = False


def zone_style(view: View, zone: Zone, over_art: bool = False) -> ZoneStyle:
    side = side_style(view.sides, zone.side)
    colour = STYLE_COLOURS.get(zone.style, side.colour)
    return ZoneStyle(
        zone.style, colour, side.rank, over_art, zone.hidden or zone.style == "outline"
    )


def is_shown(view: View, viewport: Viewport, zone: Zone) -> bool:
    """Whether any of the zone is in the picture, and out of the fog."""
    if any(cell not in view.fog for cell in viewport.visible_cells(zone.cells)):
        return True
    points = (point for ring in zone.rings for point in ring if viewport.shows(point))
    if any(view.board.tiles.at(point) not in view.fog for point in points):
        return True
    # A region can also cover the picture and have no corner in it.
    middles = (
        [viewport.middle(c) for c in viewport.cells() if c not in view.fog] if zone.rings else []
    )
    shapes = (shapely.Polygon(list(map(viewport.pixel, r))) for r in zone.rings if len(r) > 2)
    return bool(middles) and any(shapely.contains_xy(shape, middles).any() for shape in shapes)


def draw_zones(image: Image.Image, view: View, viewport: Viewport, over_art: bool) -> None:
    # Merge zones of the same style, so that a side's threat is no darker where two overlap.
    alike: dict[tuple[ZoneStyle, str], list[Zone]] = {}
    for zone in sorted(view.overlay.zones, key=lambda zone: BOTTOM_FIRST.index(zone.style)):
        alike.setdefault((zone_style(view, zone, over_art), zone.legend), []).append(zone)
    for (style, _), zones in alike.items():
        cells = frozenset().union(*(zone.cells for zone in zones))
        tiles: dict[Neighbours, Image.Image] = {}
        for cell in viewport.visible_cells(cells):
            near = viewport.grid.neighbours(cell, cells)
            if near not in tiles:
                tiles[near] = zone_tile(viewport.grid, style, near)
            if FILL_OPACITY[style.kind] or not all(near):
                viewport.paste_tile(image, tiles[near], cell)
        if rings := [ring for zone in zones for ring in zone.rings if len(ring) > 2]:
            _draw_rings(image, viewport, style, rings)


@SPRITES.keep
def zone_tile(grid: PixelGrid, style: ZoneStyle, near: Neighbours) -> Image.Image:
    lane = style.rank % 3 if style.kind in ("threat", "outline") else 0
    inset = 0.5 + _edge_width(grid, style) * (1.3 + 1.8 * lane if style.over_art else 0.5 + lane)
    inset += 3 * (style.kind == "blast")
    region = rounded(grid.region(near), inset, grid.size * 0.08)
    edge: BaseGeometry = region.boundary
    if style.dashed:
        edge = dashed(shapely.line_merge(edge.intersection(grid.outline())), grid.size / 3)
    width, height = grid.tile_width, grid.size
    edge = shapely.clip_by_rect(edge, -BLEED, -BLEED, width + BLEED, height + BLEED)
    return grid.clip_to_cell(_painted(grid, style, (0, 0, width, height), region, edge))


def _draw_rings(
    image: Image.Image, viewport: Viewport, style: ZoneStyle, rings: Sequence[Ring]
) -> None:
    """Draws polygon zones in cached patches aligned to the board, so a move redraws only a few."""
    (x, y), (width, height) = viewport.origin, viewport.size
    for part, edge in _ring_parts(tuple(rings), viewport.scale, style.dashed):
        left, top, right, bottom = (round(bound) for bound in part.bounds)
        for x0, x1 in _spans(left, right, x, x + width):
            for y0, y1 in _spans(top, bottom, y, y + height):
                box = x0 - BLEED, y0 - BLEED, x1 + BLEED, y1 + BLEED
                inside, outline = shapely.to_wkb(shapely.clip_by_rect([part, edge], *box))
                patch = _ring_patch(viewport.grid, style, (x0, y0, x1, y1), inside, outline)
                image.paste(patch, (x0 - x, y0 - y), patch)


def _spans(low: int, high: int, first: int, last: int) -> list[tuple[int, int]]:
    """The patches that cover one axis of a shape, where that is in the picture."""
    starts = range(low - BLEED, min(high + BLEED, last), PATCH)
    return [(start, min(start + PATCH, high + BLEED)) for start in starts if start + PATCH > first]


@SPRITES.keep
def _ring_parts(
    rings: tuple[Ring, ...], scale: XY, dashes: bool
) -> list[tuple[BaseGeometry, BaseGeometry]]:
    """Each connected part of the region, with its edge, in pixels from the board's corner."""
    shapes = [shapely.polygons(np.array(ring) * scale) for ring in rings]
    region = shapely.union_all(shapely.make_valid(shapes)).buffer(0)
    parts = [part for part in shapely.get_parts(region.normalize()) if not part.is_empty]
    return [(p, dashed(p.boundary, scale[1] / 3) if dashes else p.boundary) for p in parts]


@SPRITES.keep
def _ring_patch(
    grid: PixelGrid, style: ZoneStyle, box: PixelBox, region: bytes, edge: bytes
) -> Image.Image:
    return _painted(grid, style, box, shapely.from_wkb(region), shapely.from_wkb(edge))


def _painted(
    grid: PixelGrid, style: ZoneStyle, box: PixelBox, region: BaseGeometry, edge: BaseGeometry
) -> Image.Image:
    """Paints through masks, which anti-alias several times faster than a `Pen` does."""
    left, top, right, bottom = box
    patch = Image.new("RGBA", (right - left, bottom - top))
    if FILL_OPACITY[style.kind]:
        x, y = left % (2 * grid.pitch), top % grid.size
        fill = _fill_pattern(grid, style).crop((x, y, x + patch.width, y + patch.height))
        # The region's own outline need not be smooth: the edge covers it.
        patch.paste(fill, mask=mask_of(region, box, zoom=1))
    if not edge.is_empty:
        lines = edge.simplify(0.1)
        for width, colour in _edge_strokes(grid, style):
            # A mask includes every pixel that the outline touches, so narrow the band by one.
            band = lines.buffer((width - 1 / SUPERSAMPLING) / 2, quad_segs=2)
            patch.alpha_composite(coloured(mask_of(band, box, SUPERSAMPLING), colour))
    return patch


def _edge_width(grid: PixelGrid, style: ZoneStyle) -> float:
    return max(1.2, min(3.2, grid.size / 22)) * EDGE_SCALE.get(style.kind, 1)


@SPRITES.keep
def _fill_pattern(grid: PixelGrid, style: ZoneStyle) -> Image.Image:
    """A zone's fill, one hatching period larger than a patch so it can be cropped anywhere."""
    width, colour, fill = _edge_width(grid, style), style.colour, FILL_OPACITY[style.kind]
    across, down = 2 * grid.pitch, grid.size
    pen = Pen(across, down)
    veil = faded(mix(colour, WHITE, 0.25), max(fill, min(0.36, fill * 2)))
    pen.box((0, 0, across, down), veil if style.over_art else faded(colour, fill))
    # Art can be any shade, so over it each line is dark with a pale rim.
    inks = [(1.5, faded(mix(colour, WHITE, 0.6), 0.55)), (0.6, faded(mix(colour, INK, 0.3), 0.8))]
    if style.kind == "blast":
        inks = [(0.7, faded(mix(colour, INK, 0.7), 0.9))]
    elif not style.over_art:
        inks = [(0.6, faded(colour, 0.42))]
    for scale, ink in inks:
        for lines in _pattern(grid, style, (0, 0, across, down)):
            pen.lines(lines, width * scale, ink)
    pattern, tiled = pen.finish(), Image.new("RGBA", (PATCH + across, PATCH + down))
    for corner in product(range(0, tiled.width, across), range(0, tiled.height, down)):
        tiled.paste(pattern, corner)
    return tiled


def _pattern(grid: PixelGrid, style: ZoneStyle, box: Box) -> list[BaseGeometry]:
    """What tells the styles apart without colour: stripes, a net, or a field of stars."""
    if grid.size < 20:
        return []
    if style.kind in ("threat", "risky"):
        rank = style.rank if style.kind == "threat" else 2
        return [_hatching(grid, rank, box, HATCHES_PER_CELL - (grid.size < 48))]
    if style.kind == "zone":
        return [_hatching(grid, rank, box, 2) for rank in (0, 1)]
    if style.kind == "blast":
        arm = grid.size * 0.09
        stars = [((n + 0.5) * grid.pitch / 2, (n % 2 + 0.5) * grid.size / 2) for n in range(4)]
        arms = [
            (arm * math.sin(n * math.pi / 3), arm * math.cos(n * math.pi / 3)) for n in range(3)
        ]
        lines = [[(x - dx, y - dy), (x + dx, y + dy)] for x, y in stars for dx, dy in arms]
        return [shapely.MultiLineString(lines)]
    return []


def _edge_strokes(grid: PixelGrid, style: ZoneStyle) -> list[tuple[float, Colour]]:
    """The width and colour of each line along an edge, bottom first."""
    width = _edge_width(grid, style)
    casing = [(width * 2.6, faded(INK, 0.6)), (width * 2.1, WHITE)] if style.over_art else []
    if style.kind == "blast":
        return [(width * 2.1, INK), (width, style.colour)]
    return [*casing, (width, faded(style.colour, 0.6) if style.kind == "tint" else style.colour)]


def _hatching(grid: PixelGrid, rank: int, box: Box, count: int) -> BaseGeometry:
    """Hatching lines aligned to the grid, so that they join up from one tile to the next."""
    left, top, right, bottom = box[0] - 4, box[1] - 4, box[2] + 4, box[3] + 4
    if rank % 4 == 3:
        gap = grid.pitch / count
        places = range(math.floor(left / gap), math.ceil(right / gap))
        return shapely.MultiLineString(
            [[((n + 0.5) * gap, top), ((n + 0.5) * gap, bottom)] for n in places]
        )
    slope = (1, -1, 0)[rank % 4] * (grid.size / 2 / grid.pitch if grid.hexes else 1)
    gap = grid.size / count
    heights = [(y - slope * x) / gap for x in (left, right) for y in (top, bottom)]
    return shapely.MultiLineString(
        [
            [(x, (n + 0.5) * gap + slope * x) for x in (left, right)]
            for n in range(math.floor(min(heights)), math.ceil(max(heights)))
        ]
    )
