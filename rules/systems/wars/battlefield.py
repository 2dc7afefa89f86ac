"""The board with its pieces indexed by square: what is near what, and who may go where."""

from collections.abc import Iterator

from rules.geometry.board import Board
from rules.geometry.cells import Cell, cell_name
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsState, is_neutral
from rules.systems.wars.tables import PLAINS, TERRAIN, Ability, Terrain

RADAR_RANGE = 4


def distance(a: Cell, b: Cell) -> int:
    """In squares, with every second diagonal counting as two."""
    across, down = abs(a.x - b.x), abs(a.y - b.y)
    return max(across, down) + min(across, down) // 2


def may_share(piece: Unit, other: Unit) -> bool:
    if piece.building == other.building:
        return False
    building, unit = (piece, other) if piece.building else (other, piece)
    at_home = building.side == unit.side and not building.can("blockade")
    return at_home or building.can("road") or unit.can("flying")


class Battlefield:
    """With a `side`, other sides' secret pieces are left out, whoever is giving the order.

    A secret piece lends no bonus and claims no ground: a roll's modifiers would give it away.
    """

    def __init__(
        self, state: WarsState, side: str | None = None, board: Board | None = None
    ) -> None:
        self.state, self.board = state, board or state.board
        self._pieces: dict[Cell, list[Unit]] = {}
        self._radars: list[Unit] = []
        for piece in state.pieces.values():
            if piece.at and (side is None or piece.side == side or not piece.secret):
                self._pieces.setdefault(piece.at, []).append(piece)
                if piece.can("radar") and not piece.secret and not is_neutral(piece.side):
                    self._radars.append(piece)

    def at(self, cell: Cell) -> list[Unit]:
        return self._pieces.get(cell, [])

    def pieces(self) -> list[Unit]:
        return [piece for pieces in self._pieces.values() for piece in pieces]

    def within(self, cell: Cell, squares: int) -> list[Cell]:
        return [c for c in self.board.tiles.within(cell, squares) if distance(cell, c) <= squares]

    def touches(self, a: Cell, b: Cell) -> bool:
        """The same square, or the next one with no wall between."""
        return a == b or (distance(a, b) == 1 and not self.board.walled_off(a, b))

    def beside(self, cell: Cell) -> Iterator[Unit]:
        """The pieces on this square and next to it."""
        for near in (cell, *self.board.tiles.around(cell)):
            if near in self._pieces and self.touches(cell, near):
                yield from self._pieces[near]

    def helper(self, unit: Unit, ability: Ability) -> Unit | None:
        """A friend on or next to the unit's square that has this ability."""
        friends = (p for p in self.beside(unit.square) if p.side == unit.side and p is not unit)
        return next(
            (p for p in friends if p.can(ability) and not p.secret and not p.defeated), None
        )

    def friends_within(self, side: str, cell: Cell, squares: int) -> list[Unit]:
        near = (piece for c in self.within(cell, squares) for piece in self.at(c))
        return [piece for piece in near if piece.side == side and not piece.secret]

    def in_territory(self, side: str, cell: Cell) -> bool:
        near = self.friends_within(side, cell, self.state.figures.territory)
        return not is_neutral(side) and any(piece.can("territory") for piece in near)

    def territory(self, side: str) -> frozenset[Cell]:
        seats = (p for p in self.pieces() if p.side == side and p.can("territory") and not p.secret)
        reach = self.state.figures.territory
        return frozenset(cell for seat in seats for cell in self.within(seat.square, reach))

    def radar_over(self, unit: Unit) -> Unit | None:
        hostile = (radar for radar in self._radars if radar.side != unit.side)
        return next((r for r in hostile if distance(r.square, unit.square) <= RADAR_RANGE), None)

    def lurker(self, side: str, cell: Cell) -> Unit | None:
        """A piece on the square that the side does not know of."""
        return next((p for p in self.at(cell) if p.secret and p.side != side), None)

    def shows(self, cell: Cell, ability: Ability) -> bool:
        return any(piece.can(ability) and not piece.secret for piece in self.at(cell))

    def terrain_name(self, cell: Cell) -> str:
        kind = self.board.ground(cell).kind
        return kind if kind in TERRAIN else "plains"

    def terrain(self, cell: Cell) -> Terrain:
        return TERRAIN.get(self.board.ground(cell).kind, PLAINS)

    def going(self, piece: Unit, cell: Cell, terrain: Terrain | None = None) -> int:
        """What the ground multiplies a step into this square by; 0 if the piece cannot be there."""
        terrain = terrain or self.terrain(cell)
        if piece.building:
            return int(piece.can("road") or not terrain.sailable)
        if piece.can("naval"):
            return int(terrain.sailable)
        if piece.ignores_terrain or self.shows(cell, "road"):
            return 1
        return terrain.bulky_cost if piece.can("bulky") else terrain.cost

    def bad_ground(self, piece: Unit, cell: Cell) -> str | None:
        if self.going(piece, cell):
            return None
        ground = f"{cell_name(cell)} is {self.terrain_name(cell)}"
        if piece.can("naval"):
            return f"{ground}, and a ship needs aquatic squares"
        if self.terrain(cell).sailable:
            return f"{ground}, which is no place for {piece.kind}"
        return f"{ground}, which a bulky unit like {piece.kind} enters only by road"

    def occupant(self, piece: Unit, cell: Cell) -> Unit | None:
        """Whatever keeps the piece from stopping on this square."""
        others = (other for other in self.at(cell) if other.name != piece.name)
        return next((other for other in others if not may_share(piece, other)), None)

    def no_room(self, piece: Unit, cell: Cell) -> str | None:
        if self.board.in_fog(cell):
            return f"{cell_name(cell)} is under the fog, and must be explored first"
        if other := self.occupant(piece, cell):
            return f"{other.name} ({other.side} {other.kind}) is at {cell_name(cell)}"
        return self.bad_ground(piece, cell)

    def step_cost(self, unit: Unit, here: Cell, there: Cell) -> int:
        """As `going`, but 0 too where a wall or another piece bars the step."""
        if not self.board.can_step(here, there):
            return 0
        if any(_bars(other, unit) for other in self.at(there)):
            return 0
        corners = Cell(here.x, there.y), Cell(there.x, here.y)
        if not unit.can("flying") and all(self.shows(corner, "blockade") for corner in corners):
            return 0
        return self.going(unit, there)


def _bars(other: Unit, mover: Unit) -> bool:
    if other.building:
        return not may_share(mover, other)
    return other.side != mover.side and (other.can("flying") or not mover.can("flying"))
