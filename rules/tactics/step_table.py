"""`RoutePlanner`'s own `can_step` and `step_cost`, worked out for a block of tiles at once.

It is far quicker than asking about each step, once a search covers hundreds of tiles.
"""

from collections.abc import Callable, Collection, Iterable
from functools import partial

import numpy as np
import shapely

from rules.effort import spend
from rules.geometry.arrays import (
    Flags,
    Indexes,
    centres,
    least_costs,
    maybe_near,
    offsets,
    parities,
)
from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.geometry.space import Space
from rules.geometry.terrain import EASY_RISE, SLOW_GROUND
from rules.geometry.walls import TOUCHING

# Tiles around the block, so that no step or footprint inside it runs off the arrays.
BORDER = 6
# The effort of each place in the table, and of testing one line against the walls.
PLACE_EFFORT, LINE_EFFORT = 0.3, 1


class StepTable:
    """The steps of a piece that stays within `radius` steps of `start`, at that height.

    Arrays have one item for each place, row by row. Those about steps have a row for each way.
    `slowed` are tiles that cost double, besides the slow terrain.
    """

    def __init__(self, space: Space, start: Stand, radius: int, slowed: Collection[Cell]) -> None:
        self._space, self._board, self._start = space, space.board, start
        tiles, (x, y) = space.board.tiles, start.at
        self._left, self._top = max(0, x - radius) - BORDER, max(0, y - radius) - BORDER
        self._width = min(tiles.columns, x + radius + 1) + BORDER - self._left
        self._height = min(tiles.rows, y + radius + 1) + BORDER - self._top
        spend(PLACE_EFFORT * self._width * self._height)
        rows, columns = np.divmod(np.arange(self._width * self._height), self._width)
        self._x, self._y = columns + self._left, rows + self._top
        self._centres = centres(tiles.centre, self._x, self._y)
        self._onward = self._related(tiles.around)
        self._under = self._related(partial(tiles.footprint, span=start.span))
        steps = offsets(tiles.around).tolist()
        self._ways = [{(dx, dy): way for way, (dx, dy) in enumerate(each)} for each in steps]
        self._diagonal = [self._board.grid_kind != "hex" and all(step) for step in steps[0]]
        walled = self._walled()
        self._open, self._allowed = (
            self._has_room(walled),
            ~np.asarray(walled[:, self._under].any(axis=1)),
        )
        self._add_terrain(slowed)
        self._allowed &= self._open[self._onward]

    def price(self, here: Cell, there: Cell, cells: int, *, doubled: bool) -> int | None:
        """One step's cost, or None if walls or terrain forbid it."""
        if here == there:
            return cells * CELL_FEET * (1 + doubled) if self._open[self._index(here)] else None
        way = self._ways[here.x % 2 + 2 * (here.y % 2)][there.x - here.x, there.y - here.y]
        step = way, self._index(here)
        if not self._allowed[step]:
            return None
        return cells * CELL_FEET * (2 if doubled or self._slow[step] else 1) + int(
            self._climb[step]
        )

    def reachable(self, budget: float, shut: Iterable[Cell], doubled: Iterable[Cell]) -> list[Cell]:
        """No step goes into a `shut` place, and a step out of a `doubled` one costs double."""
        way, source = np.nonzero(self._allowed & ~self._marked(shut)[self._onward])
        target, climb = self._onward[way, source], self._climb[way, source]
        feet = CELL_FEET * (1.0 + (self._slow[way, source] | self._marked(doubled)[source]))
        diagonal, size = np.array(self._diagonal)[way], len(self._x)
        short, long = feet + climb, feet * (1 + diagonal) + climb
        prices = short if self._space.diagonal == "equal" else long
        if self._space.diagonal == "alternating":
            # A second copy of each place stands for being there with the next diagonal costing two.
            source = np.concatenate([source, source + size])
            target = np.concatenate([target + size * diagonal, target + size * ~diagonal])
            prices = np.concatenate([short, long])
        costs = np.full(2 * size, np.inf)
        costs[self._index(self._start.at)] = 0
        reached = np.isfinite(least_costs(costs, source, target, prices, budget))
        return self._cells(np.flatnonzero(reached[:size] | reached[size:]))

    def _index(self, cell: Cell) -> int:
        return (cell.y - self._top) * self._width + cell.x - self._left

    def _holds(self, cell: Cell) -> bool:
        return 0 <= cell.x - self._left < self._width and 0 <= cell.y - self._top < self._height

    def _cells(self, places: Indexes) -> list[Cell]:
        cells, columns = self._board.tiles.cells(), self._board.columns
        return [cells[index] for index in (self._y[places] * columns + self._x[places]).tolist()]

    def _marked(self, cells: Iterable[Cell]) -> Flags:
        marks = np.zeros(len(self._x), bool)
        marks[[self._index(cell) for cell in cells if self._holds(cell)]] = True
        return marks

    def _related(self, cells_around: Callable[[Cell], Collection[Cell]]) -> Indexes:
        """For every place, the index of each cell that the function gives for it."""
        shifts = offsets(lambda cell: list(cells_around(cell))) @ (1, self._width)
        related = np.arange(len(self._x)) + shifts[parities(self._x, self._y)].T
        return np.ascontiguousarray(np.clip(related, 0, len(self._x) - 1))

    def _inside(self, border: int) -> Flags:
        inside = np.zeros((self._height, self._width), bool)
        inside[border:-border, border:-border] = True
        return inside.ravel()

    def _walled(self) -> Flags:
        """For each way from each tile, whether a wall lies between the two centres."""
        walls, walled = self._board.solid, np.zeros(self._onward.shape, bool)
        if walls.empty:
            return walled
        # The ways go round the compass, so those in the second half are the first half's reversed.
        half = len(walled) // 2
        way, tile = np.nonzero(np.tile(self._inside(1), (half, 1)))
        lines = self._centres[np.stack([tile, self._onward[way, tile]], axis=1)]
        blocked = maybe_near(walls.shape, lines.mean(axis=1), 1)
        spend(LINE_EFFORT * int(blocked.sum()))
        blocked[blocked] = walls.blocks_each(lines[blocked].tolist())
        way, tile = way[blocked], tile[blocked]
        walled[way, tile] = walled[way + half, self._onward[way, tile]] = True
        return walled

    def _has_room(self, walled: Flags) -> Flags:
        """`Board.has_room`, for each place."""
        board, under = self._board, self._under
        on_board = (
            (self._x >= 0) & (self._x < board.columns) & (self._y >= 0) & (self._y < board.rows)
        )
        fogged = self._marked(board.fog)[under]
        room = self._inside(BORDER) & on_board[under].all(axis=0) & ~fogged.all(axis=0)
        if self._start.span > 1 and not board.solid.empty:
            for way, outward in enumerate(self._leaving()):
                room &= ~walled[way, under[~outward]].any(axis=0)
            near = maybe_near(board.solid.shape, self._centres, 1)[under].any(axis=0)
            places = np.flatnonzero(room & near)
            room[places] = ~self._split_by_a_wall(under[:, places].T)
        for place in np.flatnonzero(room & fogged.any(axis=0)):
            cell = Cell(int(self._x[place]), int(self._y[place]))
            room[place] = not board.in_fog(cell, self._start.span)
        return np.asarray(room)

    def _split_by_a_wall(self, footprints: Indexes) -> Flags:
        """For each footprint, whether a wall lies between any two of its tiles' centres."""
        walls, size = self._board.solid, len(self._x)
        spend(LINE_EFFORT * len(footprints))
        hulls = shapely.convex_hull(shapely.linestrings(self._centres[footprints]))
        split = np.asarray(shapely.dwithin(walls.shape, hulls, 2 * TOUCHING))
        one, other = (footprints[split][:, ends] for ends in np.triu_indices(len(self._under), 1))
        pairs, pair_of = np.unique(one * size + other, return_inverse=True)
        lines = self._centres[np.stack(np.divmod(pairs, size), axis=1)]
        spend(LINE_EFFORT * len(lines))
        blocked = np.array(walls.blocks_each(lines.tolist()), bool)
        split[split.copy()] = blocked[pair_of.reshape(one.shape)].any(axis=1)
        return split

    def _leaving(self) -> Flags:
        """For each way, which tiles of a footprint step out of it."""
        tiles = self._board.tiles
        footprint = tiles.footprint(Cell(0, 0), self._start.span)
        return np.array([[to not in footprint for to in tiles.around(t)] for t in footprint]).T

    def _add_terrain(self, slowed: Collection[Cell]) -> None:
        under, onward = self._under, self._onward
        terrain = {
            cell: ground for cell, ground in self._board.terrain.items() if self._holds(cell)
        }

        def of_kind(*kinds: str) -> Flags:
            return self._marked(cell for cell, ground in terrain.items() if ground.kind in kinds)

        obstructed = np.asarray(of_kind("obstacle")[under].any(axis=0))
        self._open &= ~obstructed
        for way in np.flatnonzero(self._diagonal).tolist():
            # An obstacle's corner cannot be cut. The two ways on either side lead past it.
            beside = onward[[way - 1, (way + 1) % len(onward)]]
            self._allowed[way] &= ~obstructed[beside].any(axis=0)
        self._slow = np.zeros(onward.shape, bool)
        if not self._start.altitude:
            self._open &= ~of_kind("impassable")[under].any(axis=0)
            slow = of_kind(*SLOW_GROUND) | self._marked(slowed)
            for way, outward in enumerate(self._leaving()):
                self._slow[way] = np.asarray(slow[under[outward]].any(axis=0))[onward[way]]
        heights = np.zeros(len(self._x), int)
        heights[list(map(self._index, terrain))] = [ground.elevation for ground in terrain.values()]
        heights = heights[under].max(axis=0)
        rise = np.maximum(0, abs(heights[onward] - heights) - EASY_RISE)
        self._climb = -(-rise // CELL_FEET) * CELL_FEET
