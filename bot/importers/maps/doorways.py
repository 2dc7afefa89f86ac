"""Fitting doors to the grid.

Steps, threat and sight all run between cells' centres. A door that no such line passes through
would open onto nothing, so it is widened just far enough to take in the nearest one.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import shapely

from rules.geometry.cells import Point
from rules.geometry.grids import Tiling
from rules.geometry.walls import DOOR_KINDS, Barrier, Wall

# All in cells. Walls within the frame of a widened door are led to its new ends.
MOST_WIDENING = 0.75
CLEARANCE = 0.05
FRAME = 0.1
SLIGHT = 1e-3
# In a thicket of more walls than this, a door is left as it is drawn.
MOST_NEARBY = 300
Step = tuple[Point, Point]


def fit_doors(walls: Sequence[Wall], tiles: Tiling) -> tuple[list[Wall], list[Wall]]:
    """The walls with their doors fitted, and those doors that still lead nowhere."""
    fixed = [wall for wall in walls if wall.kind not in DOOR_KINDS]
    drawn = [*fixed, *_paired([wall for wall in walls if wall.kind in DOOR_KINDS])]
    index = shapely.STRtree([_line(wall) for wall in drawn])
    # What has become of each wall that was drawn.
    parts = [[wall] for wall in drawn]
    blind = []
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
            blind.append(door)
    return [wall for part in parts for wall in part], blind


def _paired(doors: list[Wall]) -> list[Wall]:
    """The narrow leaves of a double door become one door."""
    narrow = [door for door in doors if math.dist(door.start, door.end) < 1 - SLIGHT]
    by_end: dict[Point, list[Wall]] = {}
    for door in narrow:
        for end in (door.start, door.end):
            by_end.setdefault(end, []).append(door)
    joined: dict[Wall, Wall] = {}
    for hinge, leaves in by_end.items():
        if len(leaves) != 2 or leaves[0].kind != leaves[1].kind or joined.keys() & leaves:
            continue
        a, b = (leaf.end if leaf.start == hinge else leaf.start for leaf in leaves)
        if math.dist(a, hinge) + math.dist(hinge, b) < math.dist(a, b) + SLIGHT:
            joined |= dict.fromkeys(leaves, Wall(a, b, leaves[0].kind))
    return list(dict.fromkeys(joined.get(door, door) for door in doors))


def _fitted(
    door: Wall, near: dict[int, list[Wall]], tiles: Tiling
) -> tuple[Wall, dict[int, list[Wall]]] | None:
    """Steps across a side come first, since some systems have no diagonal ones."""
    for steps in _steps_near(door, tiles):
        if _lets_through(door, near, steps):
            return door, near
        for wider, step in _widenings(door, steps):
            cut = {n: [p for w in walls for p in _led_to(wider, w)] for n, walls in near.items()}
            if _lets_through(wider, cut, [step]):
                return wider, cut
    return None


def _steps_near(door: Wall, tiles: Tiling) -> tuple[list[Step], list[Step]]:
    """Those across a side, and those across a corner."""
    reach = min(2, math.ceil(math.dist(door.start, door.end) / 2)) + 1
    cells = tiles.within(tiles.at(door.middle), reach)
    steps = [
        (tiles.centre(a), tiles.centre(b))
        for a, b in combinations(cells, 2)
        if tiles.steps(a, b) == 1
    ]
    sides = [step for step in steps if math.dist(*step) < 1 + SLIGHT]
    return sides, [step for step in steps if math.dist(*step) >= 1 + SLIGHT]


def _lets_through(door: Wall, near: dict[int, list[Wall]], steps: list[Step]) -> bool:
    """Whether opening the door frees one of the steps."""
    rest = [(wall.start, wall.end) for walls in near.values() for wall in walls]
    closed = Barrier([*rest, (door.start, door.end)]).blocks_each(steps)
    opened = Barrier(rest).blocks_each(steps)
    return any(before and not after for before, after in zip(closed, opened, strict=True))


def _widenings(door: Wall, steps: list[Step]) -> Iterator[tuple[Wall, Step]]:
    """For each step that crosses the door's line nearby, the door that would take it in."""
    (x, y), length = door.start, math.dist(door.start, door.end)
    dx, dy = (door.end.x - x) / length, (door.end.y - y) / length
    crossings = []
    for step in steps:
        (along_a, off_a), (along_b, off_b) = (
            ((p.x - x) * dx + (p.y - y) * dy, (p.y - y) * dx - (p.x - x) * dy) for p in step
        )
        if abs(off_a - off_b) > SLIGHT and off_a * off_b < SLIGHT:
            along = along_a + (along_b - along_a) * off_a / (off_a - off_b)
            crossings.append((round(abs(along - length / 2) - length / 2, 6), along, step))
    for outside, along, step in sorted(crossings):
        if outside <= MOST_WIDENING:
            ends = min(0, along - CLEARANCE), max(length, along + CLEARANCE)
            start, end = (Point(round(x + dx * t, 6), round(y + dy * t, 6)) for t in ends)
            yield Wall(start, end, door.kind), step


def _led_to(door: Wall, wall: Wall) -> list[Wall]:
    """The wall less what is in the door's frame, with its cut ends joined to the door's."""
    frame = _line(door).buffer(FRAME, cap_style="flat")
    if wall.kind in DOOR_KINDS or not frame.intersects(_line(wall)):
        return [wall]
    kept = []
    for part in shapely.get_parts(_line(wall).difference(frame)):
        if not part.length:
            continue
        ends = [Point(round(x, 6), round(y, 6)) for x, y in (part.coords[0], part.coords[-1])]
        kept.append(Wall(ends[0], ends[1], wall.kind))
        for end in ends:
            if shapely.dwithin(frame, shapely.Point(end), SLIGHT):
                post = min(door.start, door.end, key=lambda post: math.dist(post, end))
                kept.append(Wall(end, post, wall.kind))
    return [part for part in kept if part.start != part.end]


def _line(wall: Wall) -> shapely.LineString:
    return shapely.LineString([wall.start, wall.end])
