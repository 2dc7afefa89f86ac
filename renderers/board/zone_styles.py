"""How each style of region is painted. Patterns and insets keep overlapping ones legible."""

import math
from itertools import product
from typing import NamedTuple

import shapely
from PIL import Image
from shapely.geometry.base import BaseGeometry

from renderers.grid.pixel_grid import Neighbours, PixelGrid, rounded, transposed_shape
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Box, Pen, PixelBox, coloured, dashed, line_mask, mask_of
from renderers.paint.theme import INK, WHITE, Colour, faded, mix, side_style
from rules.view.model import View, Zone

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
HATCHES_PER_CELL = 3
PATCH = 448
# How many pixels the widest border extends beyond its region.
BLEED = 8
SUPERSAMPLING = 2


class ZoneStyle(NamedTuple):
    kind: str
    colour: Colour
    rank: int
    over_art: bool = False
    dashed: bool = False
    # For the legend, where a thin edge would be lost.
    heavy: bool = False


def zone_style(view: View, zone: Zone, over_art: bool = False) -> ZoneStyle:
    side = side_style(view.sides, zone.side)
    colour = STYLE_COLOURS.get(zone.style, side.colour)
    return ZoneStyle(
        zone.style, colour, side.rank, over_art, zone.hidden or zone.style == "outline"
    )


@SPRITES.keep
def zone_tile(grid: PixelGrid, style: ZoneStyle, near: Neighbours) -> Image.Image:
    lane = style.rank % 3 if style.kind in ("threat", "outline") else 0
    inset = 0.5 + _edge_width(grid, style) * (1.3 + 1.8 * lane if style.over_art else 0.5 + lane)
    inset += 3 * (style.kind == "blast")
    region = rounded(grid.region(near), inset, grid.size * 0.08)
    edge: BaseGeometry = region.boundary
    if style.dashed:
        edge = dashed(
            shapely.line_merge(edge.intersection(grid.outline())),
            grid.size / (2.2 if style.heavy else 3),
        )
    width, height = grid.tile_width, grid.tile_height
    edge = shapely.clip_by_rect(edge, -BLEED, -BLEED, width + BLEED, height + BLEED)
    return grid.clip_to_cell(painted(grid, style, (0, 0, width, height), region, edge))


def painted(
    grid: PixelGrid, style: ZoneStyle, box: PixelBox, region: BaseGeometry, edge: BaseGeometry
) -> Image.Image:
    """Paints through masks, which anti-alias several times faster than a `Pen` does."""
    left, top, right, bottom = box
    patch = Image.new("RGBA", (right - left, bottom - top))
    if FILL_OPACITY[style.kind]:
        x, y = left % grid.period[0], top % grid.period[1]
        fill = _fill_pattern(grid, style).crop((x, y, x + patch.width, y + patch.height))
        # The region's own outline need not be smooth: the edge covers it.
        patch.paste(fill, mask=mask_of(region, box, zoom=1))
    if not edge.is_empty:
        for width, colour in _edge_strokes(grid, style):
            patch.alpha_composite(coloured(line_mask(edge, width, box, SUPERSAMPLING), colour))
    return patch


def _edge_width(grid: PixelGrid, style: ZoneStyle) -> float:
    if style.heavy:
        return grid.size / 11
    return max(1.2, min(3.2, grid.size / 22)) * EDGE_SCALE.get(style.kind, 1)


@SPRITES.keep
def _fill_pattern(grid: PixelGrid, style: ZoneStyle) -> Image.Image:
    """A zone's fill, one hatching period larger than a patch so it can be cropped anywhere."""
    width, colour, fill = _edge_width(grid, style), style.colour, FILL_OPACITY[style.kind]
    across, down = grid.period
    pen = Pen(across, down)
    veil = faded(mix(colour, WHITE, 0.25), max(fill, min(0.36, fill * 2)))
    pen.box((0, 0, across, down), veil if style.over_art else faded(colour, fill))
    # Art can be any shade, so over it each line is dark with a pale rim.
    inks = [(1.5, faded(mix(colour, WHITE, 0.6), 0.55)), (0.6, faded(mix(colour, INK, 0.3), 0.8))]
    if style.kind == "blast":
        inks = [(0.9, faded(mix(colour, INK, 0.7), 0.9))]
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
    if style.kind == "blast" and grid.pointy:
        return [transposed_shape(stars) for stars in _pattern(grid.flat, style, box)]
    if style.kind == "blast":
        arm = grid.size * 0.1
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
    if grid.pointy:
        # Transposing turns level hatching upright, so ask for the other one of the two.
        mirror, turned = (0, 1, 3, 2)[rank % 4], (box[1], box[0], box[3], box[2])
        return transposed_shape(_hatching(grid.flat, mirror, turned, count))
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
