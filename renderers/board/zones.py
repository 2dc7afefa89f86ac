"""Threatened areas and other regions, on cells or as polygons."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image

from renderers.board.zone_styles import (
    BLEED,
    PATCH,
    ZoneStyle,
    painted,
    zone_style,
    zone_tile,
)
from renderers.grid.pixel_grid import Neighbours, PixelGrid
from renderers.grid.tiles import Inked, simplified
from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Box, PixelBox, dashed
from renderers.paint.spacing import overlap
from rules.geometry.cells import as_array
from rules.geometry.walls import TOUCHING
from rules.view.model import Ring, View, Zone

# In pixels: how far a drawn edge may stray from the true one.
SMOOTH_ENOUGH = 0.35
BOTTOM_FIRST = ("tint", "zone", "safe", "risky", "threat", "outline", "blast")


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
        tiles: dict[Neighbours, Inked] = {}
        for cell in viewport.visible_cells(cells - view.fog):
            near = viewport.grid.neighbours(cell, cells)
            if near not in tiles:
                tiles[near] = _inked_tile(viewport.grid, style, simplified(near, open_side=True))
            tiles[near].paste_on(image, viewport.corner(cell))
        if rings := [ring for zone in zones for ring in zone.rings if len(ring) > 2]:
            _draw_rings(image, viewport, style, rings)


@SPRITES.keep
def _inked_tile(grid: PixelGrid, style: ZoneStyle, near: Neighbours) -> Inked:
    return Inked.of(zone_tile(grid, style, near))


def _draw_rings(
    image: Image.Image, viewport: Viewport, style: ZoneStyle, rings: Sequence[Ring]
) -> None:
    """Draws polygon zones in cached patches, which serve wherever the same shape comes again."""
    (origin_x, origin_y), (width, height) = viewport.origin, viewport.size
    for group in _touching(rings, viewport):
        # Measured from its own corner, a shape is the same wherever it is, to half a pixel.
        corner = np.min([ring.min(axis=0) for ring in group], axis=0)
        shapes = sorted(np.round(ring - corner, 2).tobytes() for ring in group)
        part = _part(tuple(shapes), viewport.scale[1] / 3 if style.dashed else None)
        x, y = origin_x - round(corner[0]), origin_y - round(corner[1])
        left, top, right, bottom = part.bounds
        for x0, x1 in _spans(left, right, x, x + width):
            for y0, y1 in _spans(top, bottom, y, y + height):
                patch = _ring_patch(viewport.grid, style, (x0, y0, x1, y1), part.region, part.edge)
                patch.paste_on(image, (x0 - x, y0 - y))


def _touching(rings: Sequence[Ring], viewport: Viewport) -> list[list[NDArray[np.float64]]]:
    """The rings that are in the picture, in pixels, in groups whose boxes overlap."""
    groups: list[tuple[list[Box], list[Ring]]] = []
    for ring in rings:
        xs, ys = zip(*ring, strict=True)
        box = min(xs), min(ys), max(xs), max(ys)
        boxes, members = [box], [ring]
        padded = box[0] - TOUCHING, box[1] - TOUCHING, box[2] + TOUCHING, box[3] + TOUCHING
        for group in [g for g in groups if any(overlap(padded, other) for other in g[0])]:
            groups.remove(group)
            boxes, members = boxes + group[0], members + group[1]
        groups.append((boxes, members))
    (left, top), (width, height), (across, down) = viewport.origin, viewport.size, viewport.scale
    shown = left / across, top / down, (left + width) / across, (top + height) / down
    in_picture = (members for boxes, members in groups if any(overlap(shown, b) for b in boxes))
    return [[as_array(ring) * viewport.scale for ring in members] for members in in_picture]


def _spans(low: int, high: int, first: int, last: int) -> list[tuple[int, int]]:
    """The patches that cover one axis of a shape, where that is in the picture."""
    starts = range(low - BLEED, min(high + BLEED, last), PATCH)
    return [(start, min(start + PATCH, high + BLEED)) for start in starts if start + PATCH > first]


class Part(NamedTuple):
    """A region and its edge, as WKB, in pixels from the corner of its box."""

    region: bytes
    edge: bytes
    bounds: tuple[int, ...]


@SPRITES.keep
def _part(rings: tuple[bytes, ...], dash: float | None) -> Part:
    shapes = [shapely.Polygon(np.frombuffer(ring).reshape(-1, 2)) for ring in rings]
    shapes = shapely.simplify(shapes, SMOOTH_ENOUGH, preserve_topology=False).tolist()
    region = shapely.union_all([shape if shape.is_valid else shape.buffer(0) for shape in shapes])
    if region.is_empty:
        return Part(region.wkb, region.wkb, (0, 0, 0, 0))
    edge = dashed(region.boundary, dash) if dash else region.boundary
    return Part(region.wkb, edge.wkb, tuple(map(round, region.bounds)))


@SPRITES.keep
def _ring_patch(grid: PixelGrid, style: ZoneStyle, box: PixelBox, *shapes: bytes) -> Inked:
    padded = box[0] - BLEED, box[1] - BLEED, box[2] + BLEED, box[3] + BLEED
    region, edge = shapely.clip_by_rect(shapely.from_wkb(list(shapes)), *padded)
    return Inked.of(painted(grid, style, box, region, edge))
