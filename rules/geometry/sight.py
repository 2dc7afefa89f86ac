"""Lines of sight, and the ground that a line passes over."""

import math
from collections import Counter
from collections.abc import Sequence

import shapely

from rules.caching import MEGABYTE, Cache
from rules.geometry.cells import Cell, Point
from rules.geometry.grids import Tiling
from rules.geometry.walls import Barrier

# Well inside the space, so that a line along a wall does not graze it.
LEAN = 0.35
SAMPLES_PER_CELL = 8
ROUND_SEGMENTS = 24
VANTAGES = Cache(2 * MEGABYTE)
OUTLINES = Cache(2 * MEGABYTE)
DISCS = Cache(8 * MEGABYTE)


def vantage_points(walls: Barrier, centre: Point, span: int = 1) -> tuple[Point, ...]:
    """A space's centre, then each of its corners that has no wall between it and the centre."""
    key = walls.fingerprint, centre, span
    return VANTAGES.get(key, lambda: _vantage_points(walls, centre, span))


def _vantage_points(walls: Barrier, centre: Point, span: int) -> tuple[Point, ...]:
    lean = LEAN * span
    corners = [Point(centre.x + x, centre.y + y) for x in (-lean, lean) for y in (-lean, lean)]
    cut_off = walls.touches_each([(centre, corner) for corner in corners])
    return centre, *(c for c, blocked in zip(corners, cut_off, strict=True) if not blocked)


def screened(walls: Barrier, eyes: Sequence[Point], target: Sequence[Point]) -> float:
    """The share of a target that walls hide, from whichever eye sees the most.

    It is 1 only when every line is blocked, so total cover is the same in both directions.
    """
    blocked = walls.blocks_each([(eye, point) for eye in eyes for point in target])
    by_eye = (blocked[i : i + len(target)] for i in range(0, len(blocked), len(target)))
    return min(map(sum, by_eye)) / len(target)


def tiles_along(tiles: Tiling, a: Point, b: Point) -> dict[Cell, float]:
    """Roughly how much of the line lies in each tile."""
    length = math.dist(a, b)
    count = max(1, math.ceil(length * SAMPLES_PER_CELL))
    shares = ((index + 0.5) / count for index in range(count))
    crossed = Counter(tiles.at(Point(a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t)) for t in shares)
    return {tile: samples * length / count for tile, samples in crossed.items()}


def stretches_in(region: shapely.Geometry, a: Point, b: Point) -> list[tuple[float, float]]:
    """Where the line enters and leaves the region, as distances from its start."""
    if a == b or shapely.is_empty(region):
        return []
    line = shapely.LineString([a, b])
    if not shapely.intersects(region, line):
        return []
    parts = (part for part in shapely.get_parts(line.intersection(region)) if part.length > 1e-9)
    reaches = ([math.dist(a, point) for point in part.coords] for part in parts)
    return sorted((min(reach), max(reach)) for reach in reaches)


def disc(centre: Point, radius: float, walls: Barrier | None = None) -> shapely.Geometry:
    """A circle, less whatever the walls hide from its centre."""
    key = walls and walls.fingerprint, centre, radius
    return DISCS.get(key, lambda: _disc(centre, radius, walls))


def _disc(centre: Point, radius: float, walls: Barrier | None) -> shapely.Geometry:
    whole = shapely.Point(centre).buffer(radius, quad_segs=ROUND_SEGMENTS)
    if walls is None or not (near := stretches_near(walls, centre, radius)):
        return whole
    inside = shapely.get_parts(shapely.intersection(near, whole))
    shadows = [_shadow(centre, line, radius) for line in inside if line.length]
    return whole.difference(shapely.union_all(shadows))


def stretches_near(walls: Barrier, centre: Point, radius: float) -> list[shapely.Geometry]:
    found = walls.index.query(shapely.Point(centre), "dwithin", radius)
    return list(walls.index.geometries[sorted(found)])


def _shadow(centre: Point, wall: shapely.LineString, radius: float) -> shapely.Geometry:
    (ax, ay), (bx, by) = wall.coords[0], wall.coords[-1]
    first = math.atan2(ay - centre.y, ax - centre.x)
    sweep = (math.atan2(by - centre.y, bx - centre.x) - first + math.pi) % math.tau - math.pi
    angles = (first + sweep, first + sweep / 2, first)
    beyond = 2 * radius
    far = [(centre.x + beyond * math.cos(t), centre.y + beyond * math.sin(t)) for t in angles]
    return shapely.Polygon([(ax, ay), (bx, by), *far]).buffer(0)


@OUTLINES.keep
def rings(shape: shapely.Geometry) -> tuple[tuple[Point, ...], ...]:
    """The outer edge of each part of a shape."""
    parts = (part for part in shapely.get_parts(shape) if isinstance(part, shapely.Polygon))
    return tuple(
        tuple(Point(x, y) for x, y in shapely.get_coordinates(part.exterior)[:-1].tolist())
        for part in parts
        if part.area > 1e-6
    )
