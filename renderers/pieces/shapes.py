"""The outlines that tell sides apart without colour."""

import math
from functools import lru_cache

import shapely
from shapely.affinity import scale
from shapely.geometry.base import BaseGeometry


def _regular(corners: int, radius: float, turn: float, drop: float = 0) -> shapely.Polygon:
    angles = (math.radians(turn + 360 * n / corners) for n in range(corners))
    return shapely.Polygon([(radius * math.sin(a), drop - radius * math.cos(a)) for a in angles])


def _softened(shape: BaseGeometry, radius: float) -> BaseGeometry:
    return shape.buffer(-radius).buffer(radius)


_SHIELD = [(-0.95, -0.88), (0, -1), (0.95, -0.88), (0.95, 0.3), (0.6, 0.8), (0, 1.1), (-0.6, 0.8)]
SHAPES = {
    "circle": _regular(64, 1, 0),
    "octagon": _regular(8, 1.07, 22.5),
    "square": _softened(_regular(4, 1.31, 45), 0.2),
    "hexagon": _regular(6, 1.1, 0),
    "shield": _softened(shapely.Polygon([*_SHIELD, (-0.95, 0.3)]), 0.08),
    "diamond": _softened(_regular(4, 1.3, 0), 0.36),
    "pentagon": _softened(_regular(5, 1.14, 0, 0.06), 0.1),
    "cog": _regular(6, 1.1, 0).union(_regular(6, 1.1, 30)).union(_regular(4, 1.1, 45)),
    "barrel": _regular(64, 1.06, 0).intersection(shapely.box(-2, -0.84, 2, 0.84)),
}


@lru_cache(maxsize=256)
def silhouette(shape: str, radius: float) -> BaseGeometry:
    """The shape centred on (0, 0), scaled to look as large as a disc of that radius."""
    return scale(SHAPES[shape], radius, radius, origin=(0, 0))
