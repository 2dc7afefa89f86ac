"""The steps of an empty board, priced once and kept, so that searching it again is quick."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from rules.caching import MEGABYTE, Cache
from rules.geometry.cells import CELL_FEET, Cell, Point, Stand
from rules.geometry.terrain import SLOW_GROUND
from rules.state.seats import ALL_SEEING
from rules.tactics.autoplay.tactician import AnyTactician
from rules.tactics.routes import AnyPlanner
from rules.visibility.redaction import known_to

GROUNDS = Cache(12 * MEGABYTE, least=2)
CELL_BYTES = 1500
# A ground forgets what it has priced when it has this many entries.
MOST_CELLS = 6000


class Edge(NamedTuple):
    """Where diagonals alternate, `cost` is a short one's and `long_cost` a long one's."""

    to: Cell
    cost: float
    cells: int
    long_cost: float = 0


class Ground:
    """Its places are the tiles or, on a gridless board, their centres."""

    def __init__(self, planner: AnyPlanner, *, aloft: bool) -> None:
        self._planner, self._space, self._board = planner, planner.space, planner.board
        self._span, self._altitude = planner.mover.span, CELL_FEET * aloft
        self.gridless = self._board.grid_kind == "gridless"
        self._edges: dict[Cell, list[Edge]] = {}
        self._near: dict[tuple[Stand, int, int], frozenset[Cell]] = {}
        tiles = min(MOST_CELLS, self._board.columns * self._board.rows)
        self.weight = self._board.weight + CELL_BYTES * tiles

    def centre(self, cell: Cell) -> Point:
        return self._board.grid.centre(cell, self._span)

    def tile(self, cell: Cell) -> Cell:
        return self._board.tiles.at(self.centre(cell)) if self.gridless else cell

    def places(self, tiles: Iterable[Cell]) -> list[Cell]:
        board = self._board
        if self.gridless:
            return [board.grid.at(board.tiles.centre(tile)) for tile in tiles]
        return list(tiles)

    def edges(self, cell: Cell) -> list[Edge]:
        if (edges := self._edges.get(cell)) is None:
            if len(self._edges) >= MOST_CELLS:
                self._edges = {}
            around = self.places(self._board.tiles.within(self.tile(cell), 1))
            priced = (self._edge(cell, to) for to in around if to != cell)
            edges = self._edges[cell] = [edge for edge in priced if edge]
        return edges

    def fog_beside(self, cell: Cell) -> list[Cell]:
        """The unexplored places that touch the piece there, with no wall between."""
        board = self._board
        if not board.fog:
            return []
        under = self._space.tiles_under(Stand(cell, self._span))
        return self.places(
            near
            for tile in under
            for near in board.tiles.neighbours(tile)
            if near in board.fog
            and not board.solid.blocks(board.tiles.centre(tile), board.tiles.centre(near))
        )

    def near(self, other: Stand, reach: int, altitude: int) -> frozenset[Cell]:
        """The places at that altitude within the other's reach. With no reach, those it fills."""
        key, space, tiles = (other, reach, altitude), self._space, self._board.tiles
        if (found := self._near.get(key)) is None:
            if len(self._near) >= MOST_CELLS:
                self._near = {}
            far = reach // CELL_FEET + other.span + self._span - 1
            around = self.places(tiles.within(tiles.at(space.centre(other)), far))
            stands = (Stand(cell, self._span, altitude) for cell in around)
            found = self._near[key] = frozenset(
                stand.at
                for stand in stands
                if (space.reaches(other, stand, reach) if reach else space.overlap(other, stand))
            )
        return found

    def _edge(self, start: Cell, end: Cell) -> Edge | None:
        planner, space = self._planner, self._space
        here, there = (Stand(cell, self._span, self._altitude) for cell in (start, end))
        if self.gridless:
            return self._open_edge(here, there)
        if self._board.tiles.steps(start, end) != 1 or not planner.can_step(here, there):
            return None
        diagonal = self._board.grid_kind == "square" and start.x != end.x and start.y != end.y
        cells = 2 if diagonal and space.diagonal == "double" else 1
        alternates = diagonal and space.diagonal == "alternating"
        long_cost = planner.step_cost(here, there, 2) if alternates else 0
        return Edge(end, planner.step_cost(here, there, cells), cells, long_cost)

    def _open_edge(self, here: Stand, there: Stand) -> Edge | None:
        """It never underrates a step, since the real route may cut across but is no longer."""
        if self._space.walled_off(here.at, there.at) or self._space.bad_ground(there):
            return None
        tiles, zones = map(self.tile, (here.at, there.at)), self._planner.battlefield.slowed
        slow = any(t in zones or self._board.ground(t).kind in SLOW_GROUND for t in tiles)
        feet = math.dist(self.centre(here.at), self.centre(there.at)) * CELL_FEET
        return Edge(there.at, feet * (2 if slow and not here.altitude else 1), 1)


def ground_for(tactician: AnyTactician, *, aloft: bool, open_doors: bool = False) -> Ground:
    """With `open_doors`, the board as it would be with every unlocked door open."""
    state, piece, battlefield = tactician.state, tactician.piece, tactician.battlefield
    scenery = list(tactician.scenery())
    open_doors = open_doors and any(door.kind == "door" for door in state.board.doors)

    def make() -> Ground:
        board = state.board
        if open_doors:
            walls = (w._replace(kind="open") if w.kind == "door" else w for w in board.walls)
            board = board.rearranged(walls=tuple(walls))
        pieces = {each.name: each for each in (piece, *scenery)}
        # A copy, since a simulation goes on to change the state in place.
        empty = state.model_copy(update={"board": board, "pieces": pieces}).working_copy()
        known = known_to(tactician.system, empty, ALL_SEEING)
        return Ground(tactician.planner_type(known, empty.pieces[piece.name]), aloft=aloft)

    mover = tactician.planner_type, piece.span, aloft, tactician.gait()
    fixtures = tuple((each.name, each.at) for each in scenery)
    rules = battlefield.space.diagonal, battlefield.slowed, open_doors
    return GROUNDS.get((state.board, mover, fixtures, rules), make)
