"""Who stands where, and who can be passed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from rules.geometry.cells import Cell, Stand
from rules.systems.wuxia.piece import HEX_FEET, Warrior
from rules.systems.wuxia.state import WuxiaState
from rules.tactics.battlefield import Battlefield, visible

IMPASSABLE = "impassable"


class WuxiaBattlefield(Battlefield[WuxiaState, Warrior]):
    def may_pass(self, mover: Warrior, other: Warrior) -> bool:
        """A roll can get a mover past a foe, but not past one that it has not seen."""
        return not (other.secret and other.opposes(mover))

    def provoked(self, mover: Warrior, here: Stand, there: Stand) -> list[Warrior]:
        """A foe opposes only a step into its own hex."""
        return self.foes_on(mover, [there.at])

    def distance(self, piece: Warrior, other: Warrior) -> float:
        """Height does not count."""
        return HEX_FEET * self.board.tiles.steps(piece.cell, other.cell)

    def at(self, tile: Cell) -> Sequence[Warrior]:
        return self._by_hex.get(tile, ())

    def tiles_at(self, mover: Warrior, stand: Stand) -> Sequence[Cell]:
        return (stand.at,)

    @cached_property
    def _by_hex(self) -> dict[Cell | None, list[Warrior]]:
        """Far quicker to build than the shared index, which allows for pieces of any size."""
        hexes = defaultdict(list)
        for piece in self.pieces.values():
            hexes[piece.at].append(piece)
        return hexes

    def can_step(self, a: Cell, b: Cell) -> bool:
        return self.board.ground(b).kind != IMPASSABLE and self.board.can_step(a, b)

    def foes_on(self, mover: Warrior, cells: Iterable[Cell]) -> list[Warrior]:
        """The visible foes that would roll to keep the mover out of these hexes."""
        pieces = (piece for cell in dict.fromkeys(cells) for piece in self.at(cell))
        return visible(piece for piece in pieces if piece.opposes(mover))

    def last_empty(self, mover: Warrior, path: Sequence[Cell], hexes: int) -> int:
        """How many of the path's first `hexes` lead to the last hex that looks empty."""
        while hexes and visible(self.occupants(mover, Stand(path[hexes]))):
            hexes -= 1
        return hexes
