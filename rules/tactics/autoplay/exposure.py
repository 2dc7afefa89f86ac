"""How much harm a piece risks by ending its turn in a place."""

import math
from collections.abc import Callable

from rules.geometry.cells import CELL_FEET, Cell, Point, Stand
from rules.tactics.autoplay.tactician import AnyTactician

MOST_FOES = 8
# The share of a foe's danger that is left if it must move first, cannot get there in one move,
# or is busy with an ally.
AFTER_A_MOVE, TOO_FAR, BUSY = 0.45, 0.135, 0.4
# Within one move of a foe, the far end is this much safer, so that archers keep their distance.
FADING = 0.2
# In cells: a diagonal neighbour is this much further than the reach that takes it in.
DIAGONAL_SLACK = 0.5


def _squares_apart(a: Point, b: Point) -> float:
    return max(abs(a.x - b.x), abs(a.y - b.y))


class Exposure:
    def __init__(self, tactician: AnyTactician) -> None:
        battlefield, piece = tactician.battlefield, tactician.piece
        self._space, self._board = battlefield.space, battlefield.board
        level = self._board.grid_kind == "square" and self._space.diagonal == "equal"
        self._distance: Callable[[Point, Point], float] = _squares_apart if level else math.dist
        self._hazards = tactician.lasting_hazards()
        self._foes = []
        for foe in tactician.foes[:MOST_FOES] if piece.at else ():
            others = (p for p in battlefield.threats_to(foe) if not p.secret)
            busy = any(other.name != piece.name for other in others)
            bulk = (foe.span + piece.span) / 2 - 1
            reach = battlefield.reach(foe) / CELL_FEET + bulk + DIAGONAL_SLACK
            danger = min(1, tactician.danger(foe)) * (BUSY if busy else 1)
            charge = reach + tactician.stride(foe) / CELL_FEET
            self._foes.append((self._space.centre(foe.stand), reach, charge, danger))

    def at(self, stand: Stand) -> float:
        here, total = self._space.centre(stand), 0.0
        for centre, reach, charge, danger in self._foes:
            apart = self._distance(here, centre)
            if apart <= reach:
                total += danger
            elif apart <= charge:
                total += danger * AFTER_A_MOVE * (1 - FADING * apart / charge)
            else:
                total += danger * TOO_FAR * charge / apart
        return total

    def hazard(self, stand: Stand) -> float:
        """The worst risk of staying on any of the tiles there."""
        tiles = self._space.tiles_under(stand) if self._hazards else ()
        return max((self._hazards.get(tile, 0) for tile in tiles), default=0)

    def nearest(self, stand: Stand) -> float:
        """In cells, how far off the nearest foe is."""
        here = self._space.centre(stand)
        return min(self._distance(here, centre) for centre, *_ in self._foes)

    def tile(self, stand: Stand) -> Cell:
        gridless = self._board.grid_kind == "gridless"
        return self._board.tiles.at(self._space.centre(stand)) if gridless else stand.at
