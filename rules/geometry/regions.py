"""Sets of tiles: storing them, finding those in sight, and cutting a board down to some."""

import base64
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import shapely

from rules.geometry.board import CLEAR, Board, Ground, Patch
from rules.geometry.cells import Cell, Point, cell_name
from rules.geometry.grids import Tiling
from rules.geometry.walls import Barrier

# Cells from a tile's centre within which a wall is seen, and a door can be opened.
BESIDE = 0.99


def pack_tiles(tiles: Tiling, cells: Iterable[Cell]) -> str:
    marks = bytearray(tiles.columns * tiles.rows)
    for x, y in cells:
        marks[y * tiles.columns + x] = 1
    return base64.b64encode(zlib.compress(marks)).decode()


@lru_cache(maxsize=32)
def unpack_tiles(tiles: Tiling, packed: str) -> frozenset[Cell]:
    marks = zlib.decompressobj().decompress(base64.b64decode(packed), tiles.columns * tiles.rows)
    return frozenset(
        Cell(n % tiles.columns, n // tiles.columns) for n, mark in enumerate(marks) if mark
    )


@lru_cache(maxsize=128)
def tiles_in_sight(tiles: Tiling, walls: Barrier, eye: Point, steps: int) -> frozenset[Cell]:
    """Those whose centres can be seen from a point."""
    near = tiles.within(tiles.at(eye), steps)
    if walls.empty or not near:
        return frozenset(near)
    blocked = walls.blocks_each([(eye, tiles.centre(cell)) for cell in near])
    return frozenset(cell for cell, hidden in zip(near, blocked, strict=True) if not hidden)


@lru_cache(maxsize=16)
def explored_part(board: Board, packed: str) -> Board:
    """The board with fog over all but those tiles, and nothing of what lies under the fog."""
    explored = unpack_tiles(board.tiles, packed)
    walls = board.walls if explored else ()
    if walls:
        centres = shapely.multipoints([board.tiles.centre(cell) for cell in explored])
        shapely.prepare(centres)
        near = shapely.dwithin(
            centres, shapely.linestrings([(w.start, w.end) for w in walls]), BESIDE
        )
        walls = tuple(wall for wall, seen in zip(walls, near, strict=True) if seen)
    by_ground: dict[Ground, list[str]] = defaultdict(list)
    for cell in sorted(explored & board.terrain.keys()):
        by_ground[board.ground(cell)].append(cell_name(cell))
    patches = [
        patch
        for ground, names in sorted(by_ground.items())
        for patch in _patches(ground, ",".join(names))
    ]
    return board.changed(
        walls=walls, patches=patches, fog=frozenset(board.tiles.cells()) - explored
    )


def _patches(ground: Ground, cells: str) -> Iterable[Patch]:
    yield Patch(
        cells=cells, kind=ground.kind, elevation=ground.elevation, difficulty=ground.difficulty
    )
    if ground.air != CLEAR:
        yield Patch(cells=cells, kind=ground.air)
