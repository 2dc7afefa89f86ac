"""Costs over a wide stretch of gridless ground, found by hopping between cells' centres.

Hops go in 16 directions, so a cost can be up to 3% too high in the open, and more among walls.
"""

from collections.abc import Sequence

import numpy as np
import shapely

from rules.caching import MEGABYTE, Cache
from rules.geometry.arrays import Flags, Floats, Indexes, least_costs, maybe_near
from rules.geometry.cells import Point, as_array

# Each is also taken backward.
HOPS = ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (2, -1), (1, 2), (1, -2))
# How far a hop goes from a stepping stone, which is any point on the way that is not a centre.
STONE_HOP = 1.6
# How far along a hop the ground is sampled. For the hops above, that is once in each cell crossed.
SHARES = (0.125, 0.375, 0.625, 0.875)
LATTICES = Cache(8 * MEGABYTE)


def lattice_costs(
    blocked: shapely.Geometry,
    doubled: shapely.Geometry,
    start: Point,
    centres: Floats,
    waypoints: Sequence[Point],
    budget: float,
) -> Floats:
    """The cost of reaching each of the cells' centres, or infinity if it is over the budget."""
    key = shapely.to_wkb(blocked), start, centres.tobytes(), tuple(waypoints)
    points, one, other = LATTICES.get(key, lambda: _lattice(blocked, start, centres, waypoints))
    cells = centres.astype(int)
    rates = np.ones(np.maximum(cells.max(axis=0), points.max(axis=0)).astype(int) + 1)
    rates[cells[:, 0], cells[:, 1]] += shapely.intersects_xy(doubled, centres)
    x, y = points[one].T
    across, down = (points[other] - points[one]).T
    samples = [rates[(x + across * t).astype(int), (y + down * t).astype(int)] for t in SHARES]
    prices = np.hypot(across, down) * np.mean(samples, axis=0)
    costs = np.full(len(points), np.inf)
    costs[len(centres)] = 0
    edges = np.concatenate([one, other]), np.concatenate([other, one]), np.tile(prices, 2)
    return least_costs(costs, *edges, budget)[: len(centres)]


def _lattice(
    blocked: shapely.Geometry, start: Point, centres: Floats, waypoints: Sequence[Point]
) -> tuple[Floats, Indexes, Indexes]:
    """The centres, the start and the other stepping stones; and the two ends of each open hop."""
    free = ~np.asarray(shapely.intersects_xy(blocked, centres))
    stones = np.concatenate([as_array(waypoints), _between_covered(centres, free)])
    stones = stones[((stones > centres.min(axis=0)) & (stones < centres.max(axis=0))).all(axis=1)]
    stones = stones[~np.asarray(shapely.intersects_xy(blocked, stones))]
    points = np.concatenate([centres, [start], stones])
    hops = np.concatenate([_between_centres(centres, free), _from_stones(points, free)], axis=1)
    ends = points[hops.T]
    shut = maybe_near(blocked, ends.mean(axis=1), 2) if len(ends) else np.zeros(0, bool)
    shut[shut] = shapely.intersects(blocked, shapely.linestrings(ends[shut]))
    return points, hops[0, ~shut], hops[1, ~shut]


def _between_covered(centres: Floats, free: Flags) -> Floats:
    """Where walls do not follow the cells, a passage may run between two blocked centres."""
    covered = centres[~free].view(complex)[:, 0]
    steps = (1, 1j, 1 + 1j, 1 - 1j)
    middles = [covered[np.isin(covered + step, covered)] + step / 2 for step in steps]
    return np.unique(np.concatenate(middles)).view(float).reshape(-1, 2)


def _between_centres(centres: Floats, free: Flags) -> Indexes:
    own = np.flatnonzero(free)
    x, y = centres[own].astype(int).T + 2
    index = np.full(centres.max(axis=0).astype(int) + 5, -1)
    index[x, y] = own
    hops = np.concatenate([[own, index[x + dx, y + dy]] for dx, dy in HOPS], axis=1)
    return hops[:, hops[1] >= 0]


def _from_stones(points: Floats, free: Flags) -> Indexes:
    stones = np.arange(len(free), len(points))
    near = maybe_near(shapely.MultiPoint(points[stones]), points[: len(free)], 2)
    usable = np.concatenate([np.flatnonzero(free & near), stones])
    x, y = points[stones].T
    boxes = shapely.box(x - STONE_HOP, y - STONE_HOP, x + STONE_HOP, y + STONE_HOP)
    stone, other = shapely.STRtree(np.asarray(shapely.points(points[usable]))).query(boxes)
    hops = np.array([stones[stone], usable[other]])
    return hops[:, hops[0] > hops[1]]
