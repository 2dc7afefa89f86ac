"""Counting where lines cross walls, for many lines at once."""

import numpy as np
import shapely
from numpy.typing import NDArray

# In cells. Crossings closer than this are one, as where a line passes through a joint.
SAME_CROSSING = 1e-4
# Lines are tested this many at a time, to bound the memory that their pairs with walls take.
BATCH = 64


def crosses_twice(
    lines: NDArray[np.float64], walls: NDArray[np.float64], index: shapely.STRtree, margin: float
) -> NDArray[np.bool_]:
    """For each line, whether it crosses the walls in two different places.

    Lines and walls are pairs of points, and `index` holds the walls. Each wall counts as `margin`
    longer at both ends. A wall that is parallel to a line does not cross it.
    """
    # As complex numbers, a.conj() * b has the cross product of a and b as its imaginary part.
    line_ends, wall_ends = lines.view(complex)[..., 0], walls.view(complex)[..., 0]
    first, last = np.full(len(lines), np.inf), np.full(len(lines), -np.inf)
    for start in range(0, len(lines), BATCH):
        line, wall = index.query(shapely.linestrings(lines[start : start + BATCH]))
        line += start
        origin, corner = line_ends[line, 0], wall_ends[wall, 0]
        ray, side = line_ends[line, 1] - origin, wall_ends[wall, 1] - corner
        slant, to_corner = (ray.conj() * side).imag, (corner - origin).conj()
        with np.errstate(divide="ignore", invalid="ignore"):
            on_line, on_wall = (to_corner * side).imag / slant, (to_corner * ray).imag / slant
            crossed = (abs(on_wall - 0.5) - 0.5) * abs(side) <= margin
        crossed &= (abs(slant) > margin**2) & (on_line >= 0) & (on_line <= 1)
        distance = on_line[crossed] * abs(ray[crossed])
        np.minimum.at(first, line[crossed], distance)
        np.maximum.at(last, line[crossed], distance)
    return np.asarray(last - first > SAME_CROSSING)
