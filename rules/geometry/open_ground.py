"""Cheapest paths where there is no grid: around what blocks, and through or around what slows."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, pairwise, starmap

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.caching import MEGABYTE, Cache
from rules.effort import spend
from rules.geometry.arrays import Flags, Floats
from rules.geometry.cells import Point
from rules.geometry.lattice import lattice_costs
from rules.geometry.sight import stretches_in

Shapes = tuple[shapely.Geometry, ...]
# Turning points stand just outside each region, and at intervals along the edges of slow ones.
STAND_OFF = 0.012
SPACING = 0.5
MOST_CORNERS = 600
MOST_EDGE_POINTS = 200
# Paths to one point are compared by the allowance they have left, rounded to this many grades.
GRADES = 4
SLACK = 1e-6
# Reach is exact if that takes no more than so many lines: for a short move, and for a long one.
LONGEST_SHORT_MOVE = 12
MOST_LINES_SHORT, MOST_LINES_LONG = 100_000, 10_000
# The most by which a lattice overrates a straight line, as a share of it.
LATTICE_ERROR = 0.04
# How many of the nearest corners a lattice also goes through.
MOST_STONES = 200
POINT_EFFORT, LINE_EFFORT, CORNER_EFFORT = 25, 0.4, 1
CORNERS = Cache(4 * MEGABYTE)


@dataclass(frozen=True)
class OpenGround:
    """Distance in `slow` costs double. So does distance in `watched`, after the first `allowance`.

    `shunned` costs nothing extra, but of two equally cheap paths, the one with less of it wins.
    """

    extent: Point
    blocked: Shapes = ()
    slow: Shapes = ()
    watched: Shapes = ()
    shunned: Shapes = ()
    allowance: float = 0

    def prices(self, points: Sequence[Point]) -> list[float]:
        """The cost so far at each point of a path but the first."""
        if len(points) < 2:
            return []
        near = self._touching(shapely.LineString(points))
        totals, free = [0.0], self.allowance
        for a, b in pairwise(points):
            price, free = near._leg(a, b, free)
            totals.append(totals[-1] + price)
        return totals[1:]

    def route(self, start: Point, goals: Sequence[Point], limit: float) -> list[Point] | None:
        """The cheapest way to any goal that costs no more than `limit`.

        It is planned as if the ground were empty, and then again with each region that the plan
        ran into, until it runs into nothing new. So a crowd that is not in the way costs no time.
        """
        heeded = OpenGround(self.extent, allowance=self.allowance)
        while goals and (path := next(heeded._explore(start, goals, limit, steered=True), None)):
            wider = heeded._joined(self._touching(shapely.LineString(path)))
            if wider._size == heeded._size:
                return path
            heeded = wider
            spend(CORNER_EFFORT * sum(map(shapely.count_coordinates, heeded._layers)))
        return None

    def within(self, start: Point, goals: Sequence[Point], budget: float) -> set[Point]:
        """The goals that can be reached within the budget."""
        near = self._touching(shapely.Point(start).buffer(budget + STAND_OFF))
        return {path[-1] for path in near._explore(start, goals, budget, steered=False)}

    def reachable(
        self, start: Point, centres: Floats, budget: float, doorways: Sequence[Point] = ()
    ) -> Flags:
        """`within`, for cells' centres. Where that would be slow, it errs toward too few."""
        near = self._touching(shapely.Point(start).buffer(budget + STAND_OFF))
        among = np.flatnonzero(_distances(centres, np.array(start)) <= budget + SLACK)
        reached, points = np.zeros(len(centres), bool), centres[among]
        if not len(among):
            return reached
        most = MOST_LINES_SHORT if budget <= LONGEST_SHORT_MOVE else MOST_LINES_LONG
        corners = near._turning_points(start, points, budget, False, edges=False)
        turns = near._turning_points(start, points, budget, False) if len(among) < most else corners
        if (len(turns) + 1) * (len(turns) + len(among)) <= most:
            goals = list(starmap(Point, points.tolist()))
            found = near.within(start, goals, budget)
            reached[among] = [goal in found for goal in goals]
            return reached
        doubled = _merged((*near.slow, *near.watched))
        stones = [*doorways, *starmap(Point, corners[:MOST_STONES].tolist())]
        farthest = budget * (1 + LATTICE_ERROR) + 1
        costs = lattice_costs(near._blocked, doubled, start, points, stones, farthest)
        # A straight line may do for a centre that the lattice puts just out of reach.
        rim = np.flatnonzero(np.isfinite(costs) & (costs > budget))
        rim = near._unblocked(np.array(start), points, rim)
        costs[rim], _ = near._legs(np.array(start), points[rim], self.allowance)
        reached[among] = costs <= budget + SLACK
        return reached

    @property
    def _layers(self) -> tuple[Shapes, ...]:
        return self.blocked, self.slow, self.watched, self.shunned

    @property
    def _size(self) -> int:
        return sum(map(len, self._layers))

    def _with_layers(self, layers: Sequence[Shapes]) -> "OpenGround":
        blocked, slow, watched, shunned = layers
        return replace(self, blocked=blocked, slow=slow, watched=watched, shunned=shunned)

    def _touching(self, shape: shapely.Geometry) -> "OpenGround":
        shapely.prepare(shape)
        return self._with_layers([_meeting(layer, shape) for layer in self._layers])

    def _joined(self, other: "OpenGround") -> "OpenGround":
        both = (a + b for a, b in zip(self._layers, other._layers, strict=True))
        return self._with_layers([tuple({id(s): s for s in layer}.values()) for layer in both])

    @cached_property
    def _blocked(self) -> shapely.Geometry:
        return _merged(self.blocked)

    @cached_property
    def _slow(self) -> "_Region":
        return _Region(_merged(self.slow))

    @cached_property
    def _watched(self) -> "_Region":
        return _Region(_merged(self.watched))

    @cached_property
    def _shunned(self) -> "_Region":
        return _Region(_merged(self.shunned))

    def _leg(self, a: Point, b: Point, free: float) -> tuple[float, float]:
        """One straight stretch's price, and the allowance left after it."""
        doubled = stretches_in(self._slow.shape, a, b)
        for enter, leave in stretches_in(self._watched.shape, a, b):
            spared = min(free, leave - enter)
            free -= spared
            doubled.append((enter + spared, leave))
        price, covered = math.dist(a, b), 0.0
        for enter, leave in sorted(doubled):
            price += max(0.0, leave - max(enter, covered))
            covered = max(covered, leave)
        return price, free

    @cached_property
    def _both(self) -> "_Region":
        """The ground that is both slow and watched. It costs double, not four times."""
        shared = shapely.intersection(self._slow.shape, self._watched.shape)
        return _Region(shapely.buffer(shared, 0))

    def _legs(self, here: Floats, ends: Floats, free: float) -> tuple[Floats, Floats]:
        """`_leg` to many ends at once."""
        watched = self._watched.lengths(here, ends)
        spared = np.minimum(free, watched)
        both = self._both.lengths(here, ends)
        prices = _distances(ends, here) + self._slow.lengths(here, ends) + watched - both - spared
        for index in np.flatnonzero((both > SLACK) & (spared > 0)):
            # Allowance spent on slow ground saves nothing, so price these legs in walking order.
            prices[index], _ = self._leg(Point(*here), Point(*ends[index]), free)
        return prices + SLACK * self._shunned.lengths(here, ends), free - spared

    def _turning_points(
        self, start: Point, goals: Floats, limit: float, steered: bool, *, edges: bool = True
    ) -> Floats:
        """The points where a path within the limit could turn. If too many, the nearest ones."""
        along = [_edge_points(r.shape) for r in (self._slow, self._watched) if edges]
        kinds = ([*map(_corners, self.blocked)], MOST_CORNERS), (along, MOST_EDGE_POINTS)
        chosen = []
        for parts, most in kinds:
            points = np.concatenate([np.empty((0, 2)), *parts])
            points = points[((points >= 0) & (points <= self.extent)).all(axis=1)]
            points = points[~shapely.intersects_xy(self._blocked, points[:, 0], points[:, 1])]
            length = _distances(points, np.array(start))
            length += _to_nearest(points, goals) if steered else 0
            order = np.argsort(length, kind="stable")[:most]
            chosen.append(points[order[length[order] <= limit]])
        return np.concatenate(chosen)

    def _explore(
        self, start: Point, goals: Sequence[Point], limit: float, *, steered: bool
    ) -> Iterator[list[Point]]:
        """Paths to goals, cheapest first. `steered` is quicker to the first one."""
        targets = np.array(goals)
        points = np.concatenate([targets, self._turning_points(start, targets, limit, steered)])
        left = _to_nearest(points, targets) if steered else np.zeros(len(points))
        allowance = self.allowance if self.watched else 0
        grades = np.linspace(0, allowance, GRADES + 1)[:, None]
        # The least cost at each point for each grade. Allowance short of a grade counts as cost.
        best = np.full((GRADES + 1, len(points)), math.inf)
        arrival = count()
        queue = [(0.0, next(arrival), 0.0, float(allowance), -1, [start])]
        while queue:
            _, _, cost, free, index, path = heapq.heappop(queue)
            if 0 <= index < len(goals):
                yield path
                continue
            if index >= 0 and cost > best[_grade(grades, np.array([free]))[0], index] + SLACK:
                continue
            here = np.array(path[-1])
            least = cost + _distances(points, here)
            hopeful = (least + left <= limit + SLACK) & (least < best[-1])
            spend(POINT_EFFORT + LINE_EFFORT * np.count_nonzero(hopeful))
            onward = self._unblocked(here, points, np.flatnonzero(hopeful))
            prices, frees = self._legs(here, points[onward], free)
            costs, frees = cost + prices, np.where(onward < len(goals), allowance, frees)
            better = costs < best[_grade(grades, frees), onward] - SLACK / 1000
            better &= costs + left[onward] <= limit + SLACK
            onward, costs, frees = onward[better], costs[better], frees[better]
            best[:, onward] = np.minimum(best[:, onward], costs + np.maximum(0, grades - frees))
            for to, total, spare in zip(onward.tolist(), costs, frees, strict=True):
                longer = [*path, Point(*points[to].tolist())]
                heapq.heappush(queue, (total + left[to], next(arrival), total, spare, to, longer))

    def _unblocked(self, here: Floats, points: Floats, among: NDArray[np.intp]) -> NDArray[np.intp]:
        if not self.blocked or not len(among):
            return among
        ends = points[among]
        lines = shapely.linestrings(np.stack([np.broadcast_to(here, ends.shape), ends], axis=1))
        return among[~np.asarray(shapely.intersects(self._blocked, lines))]


class _Region:
    """A shape that measures many lines at once."""

    def __init__(self, shape: shapely.Geometry) -> None:
        self.shape = shape

    @cached_property
    def _edges(self) -> Floats:
        rings = _rings(shapely.simplify(self.shape, STAND_OFF / 4))
        edges = (np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings)
        return np.concatenate([np.empty((0, 2, 2)), *edges])

    def lengths(self, here: Floats, ends: Floats) -> Floats:
        """The length inside the shape of the line to each end: exit distances less entry ones."""
        if not len(self._edges):
            return np.zeros(len(ends))
        rays, a, b = ends - here, self._edges[:, 0] - here, self._edges[:, 1] - here
        across = rays[:, ::-1] * (-1, 1)
        side_a, side_b = across @ a.T, across @ b.T
        ray, edge = np.nonzero((side_a > 0) != (side_b > 0))
        turn = side_b[ray, edge] - side_a[ray, edge]
        shares = np.clip(_cross(a, b)[edge] / turn, 0, 1) * np.sign(turn)
        return np.bincount(ray, shares, len(ends)) * _distances(ends, here)


def _meeting(shapes: Shapes, other: shapely.Geometry) -> Shapes:
    touched = shapely.intersects(other, np.array(shapes, dtype=object))
    return tuple(shapes[index] for index in np.flatnonzero(touched))


def _merged(shapes: Shapes) -> shapely.Geometry:
    whole = shapely.union_all(shapes)
    shapely.prepare(whole)
    return whole


def _rings(shape: shapely.Geometry) -> list[Floats]:
    """Each closed boundary, running with the inside on its left."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
    return [shapely.get_coordinates(ring) for ring in rings]


def _grown(shape: shapely.Geometry) -> shapely.Geometry:
    # GEOS divides by zero when it mitres some slivers, and still returns a sound shape.
    with np.errstate(divide="ignore", invalid="ignore"):
        grown = shapely.buffer(shape, STAND_OFF, join_style="mitre")
    return grown.simplify(STAND_OFF * 0.8)


@CORNERS.keep
def _corners(shape: shapely.Geometry) -> Floats:
    """A taut path bends only at the corners that jut out."""
    jutting = [np.empty((0, 2))]
    for ring in _rings(_grown(shape)):
        edges = np.diff(ring, axis=0)
        jutting.append(ring[:-1][_cross(np.roll(edges, 1, axis=0), edges) > 0])
    return np.concatenate(jutting)


def _edge_points(shape: shapely.Geometry) -> Floats:
    return shapely.get_coordinates(shapely.segmentize(_grown(shape), SPACING))


def _grade(grades: Floats, frees: Floats) -> NDArray[np.intp]:
    return np.asarray(np.count_nonzero(grades <= frees + SLACK, axis=0) - 1)


def _cross(a: Floats, b: Floats) -> Floats:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def _distances(points: Floats, other: Floats) -> Floats:
    return np.hypot(points[..., 0] - other[..., 0], points[..., 1] - other[..., 1])


def _to_nearest(points: Floats, goals: Floats) -> Floats:
    return np.asarray(_distances(points[:, None], goals).min(axis=1))
