"""Geometry for thousands of cells at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.geometry.cells import Cell

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]
# Points as complex numbers. (a.conj() * b).imag is then their cross product.
Complexes = NDArray[np.complex128]
# One cell of each kind: on hexes, what lies around a cell depends on which coordinates are odd.
SAMPLE_CELLS = (Cell(0, 0), Cell(1, 0), Cell(0, 1), Cell(1, 1))


def parities(x: Indexes, y: Indexes) -> Indexes:
    """For each cell, the index of the sample cell that it is like."""
    return x % 2 + 2 * (y % 2)


def offsets(cells_around: Callable[[Cell], Sequence[Cell]]) -> Indexes:
    """For each sample cell, the column and row of each of its cells, counted from it."""
    return np.array([np.subtract(cells_around(cell), cell) for cell in SAMPLE_CELLS])


def centres(centre: Callable[[Cell], Sequence[float]], x: Indexes, y: Indexes) -> Floats:
    """The centres of many cells. Every grid's pattern repeats after two columns and two rows."""
    samples = np.array([centre(cell) for cell in SAMPLE_CELLS])
    period = np.subtract(centre(Cell(2, 2)), samples[0])
    return np.asarray(samples[parities(x, y)] + np.stack([x // 2, y // 2], axis=1) * period)


def distances_from_origin(starts: Complexes, stops: Complexes) -> Floats:
    """To the nearest point of each straight stretch."""
    along = stops - starts
    share = -(starts.conj() * along).real / np.maximum(abs(along) ** 2, 1e-18)
    return np.asarray(abs(starts + along * np.clip(share, 0, 1)))


def maybe_near(shape: Any, points: Floats, cells: int) -> Flags:
    """A quick filter. It is true for all points within `cells` - 0.25 of the shape's outline."""
    corner = np.floor(points.min(axis=0)) - cells - 1
    width, height = size = (points.max(axis=0) - corner).astype(int) + cells + 2
    outline = shapely.get_coordinates(shapely.segmentize(shape, 0.5)) - corner
    inside = outline[((outline >= 0) & (outline < size)).all(axis=1)].astype(int)
    marked = np.zeros((width, height), bool)
    marked[inside[:, 0], inside[:, 1]] = True
    for axis in (0, 1):
        marked = np.any([np.roll(marked, n, axis) for n in range(-cells, cells + 1)], axis=0)
    places = (points - corner).astype(int)
    return np.asarray(marked[places[:, 0], places[:, 1]])


def least_costs(
    costs: Floats, sources: Indexes, targets: Indexes, prices: Floats, budget: float
) -> Floats:
    """The least cost of each node, given some nodes' costs and each edge's ends and price.

    A node that costs more than the budget is left at infinity.
    """
    changed = np.isfinite(costs)
    while len(edges := np.flatnonzero(changed[sources])):
        totals = costs[sources[edges]] + prices[edges]
        affordable, lowered = totals <= budget, costs.copy()
        np.minimum.at(lowered, targets[edges[affordable]], totals[affordable])
        changed, costs = lowered < costs, lowered
    return costs
