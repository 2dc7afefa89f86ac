"""Sets of tiles: storing them, finding those in sight, and cutting a board down to some."""

import base64
import zlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import compress

import numpy as np
import shapely

from rules.caching import MEGABYTE, Cache
from rules.geometry.board import CLEAR, Board, Ground, Patch
from rules.geometry.cells import Cell, Point, as_array, cell_name
from rules.geometry.grids import Tiling
from rules.geometry.walls import Barrier

# Cells from a tile's centre within which a wall is seen, and a door can be opened.
BESIDE = 0.99
TILE_SETS = Cache(6 * MEGABYTE, least=2)
SIGHTS = Cache(10 * MEGABYTE)
EXPLORED_BOARDS = Cache(12 * MEGABYTE, least=2)


def pack_tiles(tiles: Tiling, cells: Iterable[Cell]) -> str:
    marks = bytearray(tiles.columns * tiles.rows)
    for x, y in cells:
        marks[y * tiles.columns + x] = 1
    return base64.b64encode(zlib.compress(marks)).decode()


@TILE_SETS.keep
def unpack_tiles(tiles: Tiling, packed: str) -> frozenset[Cell]:
    marks = zlib.decompressobj().decompress(base64.b64decode(packed), tiles.columns * tiles.rows)
    return frozenset(compress(tiles.cells(), marks) if marks else ())


def tiles_in_sight(tiles: Tiling, walls: Barrier, eye: Point, steps: int) -> frozenset[Cell]:
    """Those whose centres can be seen from a point."""
    key = tiles, walls.fingerprint, eye, steps
    return SIGHTS.get(key, lambda: _tiles_in_sight(tiles, walls, eye, steps))


def _tiles_in_sight(tiles: Tiling, walls: Barrier, eye: Point, steps: int) -> frozenset[Cell]:
    near = tiles.within(tiles.at(eye), steps)
    if walls.empty or not near:
        return frozenset(near)
    blocked = walls.blocks_each([(eye, tiles.centre(cell)) for cell in near])
    return frozenset(cell for cell, hidden in zip(near, blocked, strict=True) if not hidden)


@EXPLORED_BOARDS.keep
def explored_part(board: Board, packed: str) -> Board:
    """The board with fog over all but those tiles, and nothing of what lies under the fog."""
    explored = unpack_tiles(board.tiles, packed)
    walls = board.walls if explored else ()
    if walls:
        centres = shapely.multipoints(as_array(map(board.tiles.centre, explored)))
        shapely.prepare(centres)
        ends = as_array(end for wall in walls for end in (wall.start, wall.end))
        near = shapely.dwithin(centres, shapely.linestrings(ends.reshape(-1, 2, 2)), BESIDE)
        walls = tuple(compress(walls, np.asarray(near)))
    by_ground: dict[Ground, list[str]] = defaultdict(list)
    for cell in sorted(explored & board.terrain.keys()):
        by_ground[board.ground(cell)].append(cell_name(cell))
    patches = tuple(
        patch for ground, names in by_ground.items() for patch in _patches(ground, ",".join(names))
    )
    return board.rearranged(
        walls=walls, patches=patches, fog=frozenset(board.tiles.cells()) - explored
    )


def _patches(ground: Ground, cells: str) -> Iterable[Patch]:
    yield Patch(
        cells=cells, kind=ground.kind, elevation=ground.elevation, difficulty=ground.difficulty
    )
    if ground.air != CLEAR:
        yield Patch(cells=cells, kind=ground.air)
