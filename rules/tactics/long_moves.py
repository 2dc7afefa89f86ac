"""Speeding up searches over hundreds of tiles, for planners that price steps in the usual way."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

from rules.geometry.board import LONGEST_SIDE
from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.geometry.grids import Tiling
from rules.state.pieces import Piece
from rules.tactics.battlefield import AnyBattlefield
from rules.tactics.step_table import StepTable

# Reach is read off a table for a move of over this many cells, or fewer for a wide piece.
LONGEST_SHORT_MOVE = 8
# A search prices this many tiles' steps one by one, and then makes a table.
PRICED_SINGLY = 1200


@dataclass
class LongMoves:
    """For one search, of moves that cost up to `limit`. One mover's searches can share `tables`."""

    battlefield: AnyBattlefield
    mover: Piece
    limit: float
    threat_slows: bool
    tables: dict[tuple[bool, int], StepTable]
    _priced: int = 0

    def worth_a_table(self, here: Stand) -> bool:
        """Counts a step that is about to be priced."""
        self._priced += here.span**2
        return self._priced > PRICED_SINGLY

    def price(self, here: Stand, there: Stand, cells: int) -> float | None:
        doubled = self._is_slowed_at(here)
        return self._table(there.altitude).price(here.at, there.at, cells, doubled=doubled)

    def reachable(self, is_free: Callable[[Stand], bool]) -> frozenset[Cell]:
        battlefield, mover, start = self.battlefield, self.mover, self.mover.stand
        others = [p for p in battlefield.pieces.values() if p.at]
        crowded = self._places_within((piece, 0) for piece in others if piece.name != mover.name)
        foes = (p for p in others if self.threat_slows and p.side != mover.side)
        watched = self._places_within((foe, battlefield.reach(foe) // CELL_FEET) for foe in foes)
        reached = self._table(start.altitude).reachable(
            self.limit,
            shut=(stand.at for stand in crowded if not is_free(stand)),
            doubled=(stand.at for stand in watched if self._is_slowed_at(stand)),
        )
        taken = {stand.at for stand in crowded if battlefield.in_the_way(mover, stand)}
        # The table has checked the ground of every place but the first.
        return (
            frozenset(reached)
            - taken
            - ({start.at} if battlefield.bad_ground(mover, start) else set())
        )

    @cached_property
    def _radius(self) -> int:
        return int(min(self.limit / CELL_FEET, LONGEST_SIDE))

    def _table(self, altitude: int) -> StepTable:
        if (key := (bool(altitude), self._radius)) not in self.tables:
            start = self.mover.stand._replace(altitude=altitude)
            self.tables[key] = StepTable(
                self.battlefield.space, start, self._radius, self.battlefield.slowed
            )
        return self.tables[key]

    def _is_slowed_at(self, stand: Stand) -> bool:
        threats = self.battlefield.threats_at(self.mover, stand) if self.threat_slows else ()
        return any(not foe.secret for foe in threats)

    def _places_within(self, pieces: Iterable[tuple[Piece, int]]) -> list[Stand]:
        """Every place where the mover could be within so many steps of one of the pieces."""
        start, board, touched = self.mover.stand, self.battlefield.board, set[Cell]()
        for piece, steps in pieces:
            far = self._radius + steps + piece.span + start.span
            if board.tiles.steps(start.at, piece.stand.at) <= far:
                touched.update(*(board.tiles.within(tile, steps) for tile in piece.tiles(board)))
        places = {place for tile in touched for place in self._places_covering(tile)}
        return [start._replace(at=at) for at in places]

    def _places_covering(self, tile: Cell) -> list[Cell]:
        shifts = _shifts_to_cover(
            self.battlefield.board.tiles, self.mover.span, tile.x % 2, tile.y % 2
        )
        return [Cell(tile.x + dx, tile.y + dy) for dx, dy in shifts]


@lru_cache(256)
def _shifts_to_cover(tiles: Tiling, span: int, odd_x: int, odd_y: int) -> list[tuple[int, int]]:
    """From a tile to each place where a piece that wide covers it."""
    shifts = product(range(-span, span + 1), repeat=2)
    return [
        (dx, dy)
        for dx, dy in shifts
        if (odd_x, odd_y) in tiles.footprint(Cell(odd_x + dx, odd_y + dy), span)
    ]
