"""Making one door out of the several that a map can draw in one opening."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from rules.geometry.cells import Point, as_array
from rules.geometry.walls import DOOR_KINDS, Wall

# In cells. A door whose ends are both this close to a longer one is in the same opening.
FRAME_MARGIN = 0.2
EPSILON = 1e-3
# A door and its frame take the first of these kinds that either has.
MOST_SHUT_FIRST = ("secret", "locked", "door", "open")


def join_door_parts(walls: Sequence[Wall]) -> list[Wall]:
    doors, jambs = _merge_frames([wall for wall in walls if wall.kind in DOOR_KINDS])
    fixed = (wall for wall in walls if wall.kind not in DOOR_KINDS)
    return [*fixed, *jambs, *_merge_double_doors(doors)]


def _merge_frames(doors: list[Wall]) -> tuple[list[Wall], list[Wall]]:
    """Each frame takes in the doors that lie along it. Also returns walls for the gaps left."""
    ends = as_array(end for door in doors for end in door[:2]).reshape(-1, 2, 2)
    lines = np.asarray(shapely.linestrings(ends))
    surrounds = shapely.buffer(lines, FRAME_MARGIN, cap_style="square")
    index, free = shapely.STRtree(lines), np.ones(len(doors), dtype=bool)
    merged: dict[int, Wall] = {}
    jambs: list[Wall] = []
    for number in np.argsort(-shapely.length(lines), kind="stable").tolist():
        if not free[number]:
            continue
        free[number], frame = False, doors[number]
        near = [other for other in sorted(index.query(surrounds[number], "covers")) if free[other]]
        inside = [other for other in near if _runs_along(doors[other], lines[number])]
        free[inside] = False
        parts = [doors[other] for other in inside]
        kind = min((part.kind for part in (frame, *parts)), key=MOST_SHUT_FIRST.index)
        merged[number] = frame._replace(kind=kind)
        jambs += (jamb for part in parts for jamb in _jambs(part, frame, lines[number]))
    return [merged[number] for number in sorted(merged)], jambs


def _runs_along(door: Wall, frame: shapely.LineString) -> bool:
    start, end = (frame.project(shapely.Point(point)) for point in door[:2])
    return abs(end - start) > 0.7 * math.dist(door.start, door.end)


def _jambs(door: Wall, frame: Wall, line: shapely.LineString) -> list[Wall]:
    """The walls may meet the door and not its frame, so join the door's outer ends to the frame."""
    jambs = []
    for end in (door.start, door.end):
        post = min(frame.start, frame.end, key=lambda post: math.dist(post, end))
        if line.distance(shapely.Point(end)) > 1e-6 and math.dist(post, end) < 2 * FRAME_MARGIN:
            jambs.append(Wall(end, post))
    return jambs


def _merge_double_doors(doors: list[Wall]) -> list[Wall]:
    """The narrow leaves of a double door become one door."""
    narrow = [door for door in doors if math.dist(door.start, door.end) < 1 - EPSILON]
    by_end: dict[Point, list[Wall]] = {}
    for door in narrow:
        for end in (door.start, door.end):
            by_end.setdefault(end, []).append(door)
    joined: dict[Wall, Wall] = {}
    for hinge, leaves in by_end.items():
        if len(leaves) != 2 or leaves[0].kind != leaves[1].kind or joined.keys() & leaves:
            continue
        a, b = (leaf.end if leaf.start == hinge else leaf.start for leaf in leaves)
        if math.dist(a, hinge) + math.dist(hinge, b) < math.dist(a, b) + EPSILON:
            joined |= dict.fromkeys(leaves, Wall(a, b, leaves[0].kind))
    return list(dict.fromkeys(joined.get(door, door) for door in doors))
