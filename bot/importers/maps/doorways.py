"""Fitting doors to the grid.

Steps, threat and sight all run between cells' centres. A door that no such line passes through
could never be used, so it is widened just enough to cross the nearest line.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import shapely

from rules.geometry.cells import Point, as_array
from rules.geometry.grids import Tiling
from rules.geometry.walls import DOOR_KINDS, Barrier, Wall

# Lengths are in cells. Walls within DOORWAY_MARGIN of a widened door are joined to its new ends.
MOST_WIDENING = 0.75
CLEARANCE = 0.05
DOORWAY_MARGIN = 0.1
EPSILON = 1e-3
# A door with more walls than this nearby is left as drawn, since fitting it would be slow.
MOST_NEARBY = 300
StepLine = tuple[Point, Point]


def fit_doors(walls: Sequence[Wall], tiles: Tiling) -> tuple[list[Wall], list[Wall]]:
    """The walls with their doors fitted, and the doors that pieces still cannot pass through."""
    fixed = [wall for wall in walls if wall.kind not in DOOR_KINDS]
    drawn = [*fixed, *(wall for wall in walls if wall.kind in DOOR_KINDS)]
    ends = as_array(end for wall in drawn for end in wall[:2]).reshape(-1, 2, 2)
    index = shapely.STRtree(np.asarray(shapely.linestrings(ends)))
    # For each drawn wall, the segments that replace it.
    parts = [[wall] for wall in drawn]
    impassable = []
    for number in range(len(fixed), len(drawn)):
        door = drawn[number]
        near = {
            other: parts[other]
            for other in index.query(_line(door), "dwithin", 2 + MOST_WIDENING).tolist()
            if other != number and drawn[other].stops_movement
        }
        if len(near) > MOST_NEARBY:
            continue
        if fitted := _fitted(door, near, tiles):
            parts[number] = [fitted[0]]
            for other, rest in fitted[1].items():
                parts[other] = rest
        else:
            impassable.append(door)
    return [wall for part in parts for wall in part], impassable


def _fitted(
    door: Wall, near: dict[int, list[Wall]], tiles: Tiling
) -> tuple[Wall, dict[int, list[Wall]]] | None:
    """The usable door and its adjusted neighbours, or None if widening does not help.

    Straight steps are tried first, since some systems have no diagonal moves.
    """
    for steps in _steps_near(door, tiles):
        if _lets_through(door, near, steps):
            return door, near
        for wider, step in _widenings(door, steps):
            cut = {
                n: [p for w in walls for p in _trimmed_to_door(wider, w)]
                for n, walls in near.items()
            }
            if _lets_through(wider, cut, [step]):
                return wider, cut
    return None


def _steps_near(door: Wall, tiles: Tiling) -> tuple[list[StepLine], list[StepLine]]:
    """The straight steps and the diagonal steps between cells near the door."""
    reach = min(2, math.ceil(math.dist(door.start, door.end) / 2)) + 1
    cells = tiles.within(tiles.at(door.middle), reach)
    steps = [
        (tiles.centre(a), tiles.centre(b))
        for a, b in combinations(cells, 2)
        if tiles.steps(a, b) == 1
    ]
    sides = [step for step in steps if math.dist(*step) < 1 + EPSILON]
    return sides, [step for step in steps if math.dist(*step) >= 1 + EPSILON]


def _lets_through(door: Wall, near: dict[int, list[Wall]], steps: list[StepLine]) -> bool:
    """Whether opening the door frees one of the steps."""
    rest = [(wall.start, wall.end) for walls in near.values() for wall in walls]
    closed = Barrier([*rest, (door.start, door.end)]).blocks_each(steps)
    opened = Barrier(rest).blocks_each(steps)
    return any(before and not after for before, after in zip(closed, opened, strict=True))


def _widenings(door: Wall, steps: list[StepLine]) -> Iterator[tuple[Wall, StepLine]]:
    """For each step that crosses the door's line nearby, the door widened to cross that step."""
    (x, y), length = door.start, math.dist(door.start, door.end)
    dx, dy = (door.end.x - x) / length, (door.end.y - y) / length
    crossings = []
    for step in steps:
        (along_a, off_a), (along_b, off_b) = (
            ((p.x - x) * dx + (p.y - y) * dy, (p.y - y) * dx - (p.x - x) * dy) for p in step
        )
        if abs(off_a - off_b) > EPSILON and off_a * off_b < EPSILON:
            along = along_a + (along_b - along_a) * off_a / (off_a - off_b)
            crossings.append((round(abs(along - length / 2) - length / 2, 6), along, step))
    for outside, along, step in sorted(crossings):
        if outside <= MOST_WIDENING:
            ends = min(0, along - CLEARANCE), max(length, along + CLEARANCE)
            start, end = (Point(round(x + dx * t, 6), round(y + dy * t, 6)) for t in ends)
            yield Wall(start, end, door.kind), step


def _trimmed_to_door(door: Wall, wall: Wall) -> list[Wall]:
    """Cuts the doorway out of the wall, and joins the cut ends to the ends of the door."""
    doorway = _line(door).buffer(DOORWAY_MARGIN, cap_style="flat")
    if wall.kind in DOOR_KINDS or not doorway.intersects(_line(wall)):
        return [wall]
    kept = []
    for part in shapely.get_parts(_line(wall).difference(doorway)):
        if not part.length:
            continue
        ends = [Point(round(x, 6), round(y, 6)) for x, y in (part.coords[0], part.coords[-1])]
        kept.append(Wall(ends[0], ends[1], wall.kind))
        for end in ends:
            if shapely.dwithin(doorway, shapely.Point(end), EPSILON):
                post = min(door.start, door.end, key=lambda post: math.dist(post, end))
                kept.append(Wall(end, post, wall.kind))
    return [part for part in kept if part.start != part.end]


def _line(wall: Wall) -> shapely.LineString:
    return shapely.LineString([wall.start, wall.end])
