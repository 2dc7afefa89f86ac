"""Cheapest paths where there is no grid: around what blocks, and through or around what slows."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise

import shapely

from rules.geometry.cells import Point

# Turning points stand just outside each region, and at intervals along its straight edges.
STAND_OFF = 0.012
SPACING = 0.5
MOST_TURNING_POINTS = 220


def stretches_in(region: shapely.Geometry, a: Point, b: Point) -> list[tuple[float, float]]:
    """Where the line enters and leaves the region, as distances from its start."""
    line = shapely.LineString([a, b])
    if a == b or not shapely.intersects(region, line):
        return []
    parts = (part for part in shapely.get_parts(line.intersection(region)) if part.length > 1e-9)
    reaches = ([math.dist(a, point) for point in part.coords] for part in parts)
    return sorted((min(reach), max(reach)) for reach in reaches)


@dataclass
class OpenGround:
    """Length in `slow` or `watched` counts double, but for the first `allowance` in `watched`."""

    extent: Point
    blocked: shapely.Geometry
    slow: shapely.Geometry
    watched: shapely.Geometry
    allowance: float

    def __post_init__(self) -> None:
        shapely.prepare([self.blocked, self.slow, self.watched])

    def prices(self, points: Sequence[Point]) -> list[float]:
        """The cost so far at each point of a path but the first."""
        totals, free = [0.0], self.allowance
        for a, b in pairwise(points):
            price, free = self._leg(a, b, free)
            totals.append(totals[-1] + price)
        return totals[1:]

    def _leg(self, a: Point, b: Point, free: float) -> tuple[float, float]:
        doubled = stretches_in(self.slow, a, b)
        for enter, leave in stretches_in(self.watched, a, b):
            spared = min(free, leave - enter)
            free -= spared
            doubled.append((enter + spared, leave))
        price, covered = math.dist(a, b), 0.0
        for enter, leave in sorted(doubled):
            price += max(0.0, leave - max(enter, covered))
            covered = max(covered, leave)
        return price, free

    @cached_property
    def _turning_points(self) -> list[Point]:
        points: list[Point] = []
        for region, spacing in ((self.blocked, 1e6), (self.slow, SPACING), (self.watched, SPACING)):
            grown = shapely.buffer(region, STAND_OFF, join_style="mitre").simplify(STAND_OFF * 0.8)
            corners = shapely.get_coordinates(shapely.segmentize(grown, spacing))
            points += (Point(float(x), float(y)) for x, y in corners)
        return [
            point
            for point in dict.fromkeys(points)
            if 0 <= point.x <= self.extent.x and 0 <= point.y <= self.extent.y
            if not shapely.intersects_xy(self.blocked, *point)
        ]

    def route(self, start: Point, goals: Sequence[Point], limit: float) -> list[Point] | None:
        """The cheapest way to any goal, through turning points that are within `limit`."""
        if not goals:
            return None
        left = {p: min(math.dist(p, g) for g in goals) for p in [start, *self._turning_points]}
        near = sorted((math.dist(start, p) + left[p], p) for p in self._turning_points)
        points = [*goals, *(p for length, p in near[:MOST_TURNING_POINTS] if length <= limit)]
        paths = self._explore(start, points, left | dict.fromkeys(goals, 0.0), math.inf)
        return next((path for path in paths if path[-1] in goals), None)

    def within(self, start: Point, goals: Sequence[Point], budget: float) -> set[Point]:
        """Those of the goals that can be reached for the budget."""
        near = sorted((math.dist(start, p), p) for p in self._turning_points)
        points = [*goals, *(p for length, p in near[:MOST_TURNING_POINTS] if length <= budget)]
        paths = self._explore(start, points, dict.fromkeys([start, *points], 0.0), budget + 1e-6)
        return {path[-1] for path in paths}.intersection(goals)

    def _explore(
        self, start: Point, points: list[Point], left: dict[Point, float], budget: float
    ) -> Iterator[list[Point]]:
        """Paths in order of their cost plus what is `left` from their ends."""
        # An edge waits in the queue at its bare length, and is priced only if its turn comes.
        arrival = count()
        queue = [(left[start], next(arrival), 0.0, self.allowance, [start], True)]
        settled: dict[Point, list[tuple[float, float]]] = {}
        while queue and queue[0][0] <= budget:
            bound, _, cost, free, path, priced = heapq.heappop(queue)
            here = path[-1]
            least = bound - left[here]
            if any(_beats(known, least, free) for known in settled.get(here, ())):
                continue
            if not priced:
                price, free = self._leg(path[-2], here, free)
                cost += price
                heapq.heappush(queue, (cost + left[here], next(arrival), cost, free, path, True))
            else:
                yield path
                settled.setdefault(here, []).append((cost, free))
                lines = shapely.linestrings([(here, point) for point in points])
                for point, shut in zip(
                    points, shapely.intersects(self.blocked, lines), strict=True
                ):
                    if not shut and point != here:
                        onward = cost + math.dist(here, point) + left[point]
                        entry = (onward, next(arrival), cost, free, [*path, point], False)
                        heapq.heappush(queue, entry)


def _beats(known: tuple[float, float], cost: float, free: float) -> bool:
    """Whether an earlier arrival is as good, even if this one's spare allowance is all used."""
    known_cost, known_free = known
    return known_cost + max(0.0, free - known_free - 0.1) <= cost + 1e-9
