"""Walls and doors, and whether a line gets past them."""

import hashlib
import weakref
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.caching import MEGABYTE, Cache
from rules.geometry.cells import Point, as_array, cell_name, read_cell
from rules.geometry.crossings import crosses_twice
from rules.geometry.grids import Tiling
from rules.refusals import Unreadable
from rules.words import quoted

WallKind = Literal[
    "wall", "window", "object", "limited", "foliage", "door", "open", "locked", "secret"
]
DOOR_KINDS = frozenset({"door", "open", "locked", "secret"})
LIMITED_KINDS = frozenset({"limited", "foliage"})
# Touching counts as crossing, so that nothing cuts a corner; this absorbs rounding on hexes.
TOUCHING = 1e-6
# A point on a wall is shifted by this, to put it on one side. The odd angle suits any usual wall.
OFF_THE_WALL = (-0.00037, -0.001)
# How many line tests are cached, for all boards together, at about 400 bytes each.
LINES_REMEMBERED = 30_000
STRETCH_BYTES = 700
BARRIERS = Cache(12 * MEGABYTE, least=4)
Stretches = tuple[tuple[Point, Point], ...]


class Wall(NamedTuple):
    """One straight stretch. `door` is a closed door, `open` an open one.

    A `window` can be seen through. An `object` is furniture's outline: it stops sight alone.
    Sight passes one `limited` wall and stops at the second. `foliage` does the same to sight, and
    can be walked through.
    """

    start: Point
    end: Point
    kind: WallKind = "wall"

    @property
    def middle(self) -> Point:
        return Point((self.start.x + self.end.x) / 2, (self.start.y + self.end.y) / 2)

    @property
    def stops_movement(self) -> bool:
        return self.kind not in ("open", "object", "foliage")

    @property
    def stops_sight(self) -> bool:
        return self.kind not in ("open", "window", *LIMITED_KINDS)


def read_walls(text: str, tiles: Tiling, kind: WallKind = "wall") -> list[Wall]:
    """`B2-G2-G4`: stretches between those cells' top-left corners, the far edges included."""
    corners = [read_cell(part) for part in text.replace("–", "-").split("-")]
    if len(corners) < 2 or any(a == b for a, b in pairwise(corners)):
        raise Unreadable(f"{quoted(text)} is not a wall. Join different corners, like B2-G2-G4.")
    for corner in corners:
        if corner.x > tiles.columns or corner.y > tiles.rows:
            raise Unreadable(f"The corner {cell_name(corner)} is off the board.")
    return [Wall(tiles.outline(a)[0], tiles.outline(b)[0], kind) for a, b in pairwise(corners)]


def cut_out(walls: Iterable[Wall], gaps: Sequence[Wall]) -> list[Wall]:
    """The walls, without the parts that run along one of the gaps."""
    index = shapely.STRtree([shapely.LineString([g.start, g.end]) for g in gaps])
    kept = []
    for wall in walls:
        line = shapely.LineString([wall.start, wall.end])
        met = index.geometries[np.sort(index.query(line, "dwithin", TOUCHING))]
        near_gap = shapely.MultiLineString(list(met)).buffer(TOUCHING, cap_style="flat")
        if line.intersection(near_gap).length < 0.01:
            kept.append(wall)
            continue
        for part in shapely.get_parts(line.difference(near_gap)):
            if part.length >= 0.01:
                start, end = (Point(round(x, 9), round(y, 9)) for x, y in part.coords)
                kept.append(Wall(start, end, wall.kind))
    return kept


class Barrier:
    """A set of stretches that lines are tested against.

    Other caches know it by its `fingerprint`, so as not to keep it alive.
    """

    def __init__(self, stretches: Sequence[tuple[Point, Point]]) -> None:
        ends = as_array(chain.from_iterable(stretches)).reshape(-1, 2, 2)
        self.empty = not stretches
        # How many of the stretches, from the first, block a line by themselves.
        self.full_count = len(stretches)
        self.shape = shapely.MultiLineString() if self.empty else shapely.multilinestrings(ends)
        self.fingerprint = hashlib.sha256(ends.tobytes()).digest()
        self.weight = len(stretches) * STRETCH_BYTES
        self._weakly = weakref.ref(self)
        shapely.prepare(self.shape)

    @cached_property
    def index(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.get_parts(self.shape))

    def blocks(self, a: Point, b: Point) -> bool:
        """Whether the straight line touches any stretch. The same in both directions.

        An end that lies on a stretch is taken to be just north or west of it, so a cell with a
        wall through its centre belongs to one side and can be stood in.
        """
        return not self.empty and a != b and _blocks(self._weakly, min(a, b), max(a, b))

    def blocks_each(self, lines: Sequence[tuple[Point, Point]]) -> list[bool]:
        return self.touches_each(lines)

    def touches_each(self, lines: Sequence[tuple[Point, Point]]) -> list[bool]:
        if self.empty or not lines:
            return [False] * len(lines)
        ends = as_array(chain.from_iterable(lines)).reshape(-1, 2, 2)
        blocked = np.asarray(self._near(shapely.linestrings(ends)))
        if blocked.any():
            ends = ends[blocked]
            if self._move_off_walls(ends):
                blocked[blocked.copy()] = self._near(shapely.linestrings(ends))
        return list(blocked.tolist())

    def _move_off_walls(self, ends: NDArray[np.float64]) -> bool:
        """Shifts, in place, the ends that lie on a stretch. Returns whether there were any."""
        # Lines of sight share an end, which is worth testing only once.
        places, place_of = np.unique(ends.view(complex), return_inverse=True)
        on_a_wall = np.asarray(self._near(shapely.points(places.real, places.imag)))
        ends[on_a_wall[place_of].reshape(-1, 2)] += OFF_THE_WALL
        return bool(on_a_wall.any())

    def _near(self, shapes: Any) -> Any:
        return shapely.dwithin(self.shape, shapes, TOUCHING)


class LimitedBarrier(Barrier):
    """Also has `limited` stretches, which block a line only if it crosses them in two places."""

    def __init__(self, stretches: Stretches, limited: Stretches) -> None:
        super().__init__((*stretches, *limited))
        self.fingerprint += len(limited).to_bytes(4)
        self.weight *= 2
        self.full_count = len(stretches)
        self._full = Barrier(stretches)
        self._limited = as_array(chain.from_iterable(limited)).reshape(-1, 2, 2)
        self._limited_index = shapely.STRtree(np.asarray(shapely.linestrings(self._limited)))

    def blocks_each(self, lines: Sequence[tuple[Point, Point]]) -> list[bool]:
        blocked = np.array(self._full.blocks_each(lines), dtype=bool)
        if not blocked.all():
            ends = as_array(chain.from_iterable(lines)).reshape(-1, 2, 2)[~blocked]
            self._move_off_walls(ends)
            blocked[~blocked] = crosses_twice(ends, self._limited, self._limited_index, TOUCHING)
        return list(blocked.tolist())


@lru_cache(LINES_REMEMBERED)
def _blocks(held: "weakref.ref[Barrier]", a: Point, b: Point) -> bool:
    walls = held()
    assert walls is not None
    return walls.blocks_each([(a, b)])[0]


@BARRIERS.keep
def barrier(stretches: Stretches, limited: Stretches = ()) -> Barrier:
    return LimitedBarrier(stretches, limited) if limited else Barrier(stretches)


def sight_barrier(walls: Sequence[Wall], obstacles: Iterable[tuple[Point, Point]] = ()) -> Barrier:
    full = (*((w.start, w.end) for w in walls if w.stops_sight), *obstacles)
    limited = tuple((w.start, w.end) for w in walls if w.kind in LIMITED_KINDS)
    # With one argument, the cache finds the barrier that movement uses, if they are the same.
    return barrier(full, limited) if limited else barrier(full)
