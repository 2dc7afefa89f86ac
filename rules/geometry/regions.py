"""Sets of tiles: storing them, finding those in sight, and cutting a board down to some."""

import base64
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from rules.caching import MEGABYTE, Cache
from rules.geometry.arrays import Complexes, Flags, Floats, Indexes, centres, distances_from_origin
from rules.geometry.board import CLEAR, Board, Ground, Patch
from rules.geometry.cells import Cell, Point, as_array, cell_name
from rules.geometry.grids import Tiling
from rules.geometry.shadows import hidden_from
from rules.geometry.walls import Barrier

# Cells from a tile's centre within which a wall is seen, and a door can be opened.
BESIDE = 0.99
AROUND = np.arange(-2, 3)
PARTS_AT_A_TIME = 5000
TILE_SETS = Cache(6 * MEGABYTE, least=2)
TILE_ARRAYS = Cache(4 * MEGABYTE, least=2)
SIGHTS = Cache(6 * MEGABYTE)
EXPLORED_BOARDS = Cache(12 * MEGABYTE, least=2)

# Arrays of marks and of centres have an item for each tile, row by row.


def pack_tiles(tiles: Tiling, cells: Iterable[Cell]) -> str:
    marks = bytearray(tiles.columns * tiles.rows)
    for x, y in cells:
        marks[y * tiles.columns + x] = 1
    return base64.b64encode(zlib.compress(marks)).decode()


@TILE_SETS.keep
def unpack_tiles(tiles: Tiling, packed: str) -> frozenset[Cell]:
    return _cells(tiles, _marks(tiles, packed))


def _marks(tiles: Tiling, packed: str) -> Flags:
    size = tiles.columns * tiles.rows
    marks = zlib.decompressobj().decompress(base64.b64decode(packed), size)
    return np.frombuffer(marks.ljust(size, b"\0"), np.uint8) > 0


def _cells(tiles: Tiling, marks: Flags) -> frozenset[Cell]:
    return frozenset(compress(_all_cells(tiles), marks.tobytes()))


@TILE_ARRAYS.keep
def _all_cells(tiles: Tiling) -> list[Cell]:
    return tiles.cells()


@TILE_ARRAYS.keep
def _all_centres(tiles: Tiling) -> Floats:
    y, x = np.divmod(np.arange(tiles.columns * tiles.rows), tiles.columns)
    return centres(tiles.centre, x, y)


def tiles_in_sight(
    tiles: Tiling, walls: Barrier, eyes: tuple[Point, ...], steps: int
) -> frozenset[Cell]:
    """Those whose centres can be seen from any of the points."""

    def look() -> frozenset[Cell]:
        marks = np.zeros(tiles.columns * tiles.rows, bool)
        for eye in eyes:
            key = tiles, walls.fingerprint, eye, steps
            marks[SIGHTS.get(key, partial(_seen_from, tiles, walls, eye, steps))] = True
        return _cells(tiles, marks)

    return TILE_SETS.get((tiles, walls.fingerprint, eyes, steps), look)


def _seen_from(tiles: Tiling, walls: Barrier, eye: Point, steps: int) -> NDArray[np.int32]:
    home = tiles.at(eye)
    x, y = (_offsets_within(type(tiles), home.x % 2, home.y % 2, steps) + home).T
    on_board = (x >= 0) & (x < tiles.columns) & (y >= 0) & (y < tiles.rows)
    near: NDArray[np.int32] = (y * tiles.columns + x)[on_board].astype(np.int32)
    if walls.empty or not len(near):
        return near
    return near[~hidden_from(walls, eye, _all_centres(tiles)[near])]


@TILE_ARRAYS.keep
def _offsets_within(kind: type[Tiling], odd_x: int, odd_y: int, steps: int) -> Indexes:
    middle = Cell(2 * steps + odd_x, 2 * steps + odd_y)
    return np.subtract(kind(4 * steps + 2, 4 * steps + 2).within(middle, steps), middle)


@EXPLORED_BOARDS.keep
def explored_part(board: Board, packed: str) -> Board:
    """The board with fog over all but those tiles, and nothing of what lies under the fog."""
    explored, marks = unpack_tiles(board.tiles, packed), _marks(board.tiles, packed)
    walls = board.walls if explored else ()
    if walls:
        ends = as_array(end for wall in walls for end in (wall.start, wall.end))
        walls = tuple(compress(walls, _beside(board.tiles, marks, ends.view(complex)[:, 0])))
    by_ground: dict[Ground, list[str]] = defaultdict(list)
    for cell in sorted(explored & board.terrain.keys()):
        by_ground[board.ground(cell)].append(cell_name(cell))
    patches = tuple(
        patch for ground, names in by_ground.items() for patch in _patches(ground, ",".join(names))
    )
    return board.rearranged(walls=walls, patches=patches, fog=_cells(board.tiles, ~marks))


def _beside(tiles: Tiling, marks: Flags, ends: Complexes) -> Flags:
    """For each pair of ends, whether that wall is beside the centre of a marked tile."""
    starts, spans = ends[0::2], ends[1::2] - ends[0::2]
    # Each wall is cut into parts up to a cell long, which are compared with the tiles around them.
    counts = np.maximum(1, np.ceil(abs(spans))).astype(int)
    firsts, spans, total = counts.cumsum() - counts, spans / counts, int(counts.sum())
    places = _all_centres(tiles).view(complex)[:, 0]
    width, height = np.subtract(tiles.centre(Cell(2, 2)), tiles.centre(Cell(0, 0))) / 2
    beside = np.zeros(len(starts), bool)
    for first in range(0, total, PARTS_AT_A_TIME):
        part = np.arange(first, min(first + PARTS_AT_A_TIME, total))
        wall = np.searchsorted(firsts, part, "right") - 1
        middles = starts[wall] + spans[wall] * (part - firsts[wall] + 0.5)
        x = np.clip((middles.real // width).astype(int)[:, None] + AROUND, 0, tiles.columns - 1)
        y = np.clip((middles.imag // height).astype(int)[:, None] + AROUND, 0, tiles.rows - 1)
        around = (y[:, :, None] * tiles.columns + x[:, None, :]).reshape(len(part), -1)
        row, column = np.nonzero(marks[around] & ~beside[wall, None])
        middle, half = middles[row] - places[around[row, column]], spans[wall[row]] / 2
        beside[wall[row[distances_from_origin(middle - half, middle + half) <= BESIDE]]] = True
    return beside


def _patches(ground: Ground, cells: str) -> Iterable[Patch]:
    yield Patch(
        cells=cells, kind=ground.kind, elevation=ground.elevation, difficulty=ground.difficulty
    )
    if ground.air != CLEAR:
        yield Patch(cells=cells, kind=ground.air)
