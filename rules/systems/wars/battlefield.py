"""What is near what in a war, who threatens whom, and what ground each piece can use."""

from functools import cached_property
from typing import Self

from rules.geometry.cells import Cell, Stand, cell_name
from rules.geometry.space import Diagonal, TiledSpace
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsState
from rules.systems.wars.tables import PLAINS, TERRAIN, Ability, Terrain, kinds_with
from rules.tactics.battlefield import Battlefield, visible
from rules.tactics.sides import is_neutral
from rules.visibility.known import Known

RADAR_RANGE = 4


class WarsBattlefield(Battlefield[WarsState, Unit]):
    """Distances are in squares.

    A secret piece lends no bonus and claims no ground, since a roll's modifiers would show it.
    """

    space: TiledSpace

    def __init__(self, state: WarsState) -> None:
        super().__init__(state)
        self._beside: dict[Cell, list[Unit]] = {}
        self._having: dict[Ability, list[Unit]] = {}

    @classmethod
    def seen_by(cls, known: Known[WarsState], piece: Unit) -> Self:
        """What the piece's side knows, even when a GM who knows more gives the command."""
        return cls(known.as_seen_by(piece).state)

    def diagonal(self) -> Diagonal:
        return "alternating"

    def distance(self, piece: Unit, other: Unit) -> int:
        return self.space.cells_between(piece.square, other.square)

    def on_guard(self, piece: Unit) -> bool:
        return self.state.opportunities_left(piece) > 0

    def threats_at(self, mover: Unit, stand: Stand) -> list[Unit]:
        foes = (foe for foe in self.beside(stand.at) if foe.side != mover.side)
        return [foe for foe in foes if foe.can_hit(mover) and self.on_guard(foe)]

    def flanks_from(self, piece: Unit, stand: Stand, target: Unit) -> bool:
        """Only some kinds flank, and they need a visible friendly unit directly opposite."""
        if not piece.can("flanking"):
            return False
        here, there = stand.at, target.square
        beyond = Cell(2 * there.x - here.x, 2 * there.y - here.y)
        others = (p for p in self.at(beyond) if p.name != piece.name and not p.secret)
        helped = any(other.side == piece.side and not other.building for other in others)
        return helped and self.touches(there, beyond)

    def provoked(self, mover: Unit, here: Stand, there: Stand) -> list[Unit]:
        """Leaving any threatened square provokes, unless the mover is secret."""
        return [] if mover.secret else self.threats_at(mover, here)

    def may_pass(self, mover: Unit, other: Unit) -> bool:
        if other.building or _is_hidden_foe(other, mover):
            return self.may_share(mover, other)
        return other.side == mover.side or (mover.can("flying") and not other.can("flying"))

    def may_share(self, mover: Unit, other: Unit) -> bool:
        """Entering a secret foe's square always finds it, even for a flyer."""
        return mover.shares_with(other) and not _is_hidden_foe(other, mover)

    def bad_ground(self, mover: Unit, stand: Stand) -> str | None:
        if self.board.in_fog(stand.at):
            return "the square is under the fog, and must be explored first"
        return self.bad_terrain(mover, stand.at)

    # Neighbours

    def within(self, cell: Cell, squares: int) -> list[Cell]:
        apart = self.space.cells_between
        return [c for c in self.board.tiles.within(cell, squares) if apart(cell, c) <= squares]

    def touches(self, a: Cell, b: Cell) -> bool:
        """The same square, or the next one with no wall between."""
        return a == b or (self.board.tiles.steps(a, b) == 1 and not self.board.walled_off(a, b))

    def beside(self, cell: Cell) -> list[Unit]:
        """The pieces on this square and next to it."""
        if cell not in self._beside:
            held = (near for near in (cell, *self.board.tiles.around(cell)) if self.at(near))
            self._beside[cell] = [p for c in held if self.touches(cell, c) for p in self.at(c)]
        return self._beside[cell]

    def having(self, ability: Ability) -> list[Unit]:
        """The pieces on the board with this ability, secret ones included."""
        if ability not in self._having:
            kinds = kinds_with(ability)
            self._having[ability] = [p for p in self.pieces.values() if p.kind in kinds and p.at]
        return self._having[ability]

    def helper(self, unit: Unit, ability: Ability) -> Unit | None:
        """A visible friend on or next to the unit's square that has this ability."""
        if not self.having(ability):
            return None
        near = visible(self.beside(unit.square))
        friends = (p for p in near if p.side == unit.side and p.name != unit.name)
        return next((p for p in friends if p.can(ability) and not p.defeated), None)

    def friends_within(self, side: str, cell: Cell, squares: int) -> list[Unit]:
        """The side's visible pieces within that many squares."""
        return visible(p for c in self.within(cell, squares) for p in self.at(c) if p.side == side)

    def has_visible(self, cell: Cell, ability: Ability) -> bool:
        """Whether a visible piece with this ability is on the square."""
        return any(piece.can(ability) for piece in visible(self.at(cell)))

    def in_territory(self, side: str, cell: Cell) -> bool:
        reach, apart = self.state.figures.territory, self.space.cells_between
        centres = (p for p in self.having("territory") if p.side == side and not p.secret)
        return any(apart(p.square, cell) <= reach for p in centres) and not is_neutral(side)

    def territory(self, side: str) -> frozenset[Cell]:
        centres = visible(p for p in self.state.forces(side) if p.can("territory"))
        reach = self.state.figures.territory
        return frozenset(cell for p in centres for cell in self.within(p.square, reach))

    def radar_over(self, unit: Unit) -> Unit | None:
        """Another side's radar that covers the unit's square."""
        hostile = (radar for radar in self._radars if radar.side != unit.side)
        return next((r for r in hostile if self.distance(r, unit) <= RADAR_RANGE), None)

    @cached_property
    def _radars(self) -> list[Unit]:
        return visible(p for p in self.having("radar") if not is_neutral(p.side))

    # The ground

    def terrain_name(self, cell: Cell) -> str:
        kind = self.board.ground(cell).kind
        return kind if kind in TERRAIN else "plains"

    def terrain(self, cell: Cell) -> Terrain:
        return TERRAIN.get(self.board.ground(cell).kind, PLAINS)

    def terrain_cost(self, piece: Unit, cell: Cell, terrain: Terrain | None = None) -> int:
        """What the ground multiplies a step into this square by; 0 if the piece cannot be there."""
        terrain = terrain or self.terrain(cell)
        if piece.building:
            return int(piece.can("road") or not terrain.sailable)
        if piece.can("naval"):
            return int(terrain.sailable)
        cost = terrain.bulky_cost if piece.can("bulky") else terrain.cost
        return 1 if cost == 1 or piece.ignores_terrain or self.has_visible(cell, "road") else cost

    def bad_terrain(self, piece: Unit, cell: Cell) -> str | None:
        if self.terrain_cost(piece, cell):
            return None
        ground = f"the square is {self.terrain_name(cell)}"
        if piece.can("naval"):
            return f"{ground}, and a ship needs aquatic squares"
        if self.terrain(cell).sailable:
            return f"{ground}, which is deep water"
        return f"{ground}, which a bulky unit like {piece.kind} enters only by road"

    def no_room(self, piece: Unit, cell: Cell) -> str | None:
        """Why the piece cannot be put on this square, as a clause."""
        if other := self.in_the_way(piece, Stand(cell)):
            return f"{other.name} ({other.side} {other.kind}) is at {cell_name(cell)}"
        return self.bad_ground(piece, Stand(cell))

    def hidden_foe_at(self, piece: Unit, cell: Cell) -> Unit | None:
        """A secret piece of another side that is on the square."""
        return next((other for other in self.at(cell) if _is_hidden_foe(other, piece)), None)

    def can_enter(self, unit: Unit, cell: Cell) -> bool:
        """Whether the ground and the pieces there let the unit through the square."""
        passes = all(self.may_pass(unit, other) for other in self.at(cell))
        return passes and self.terrain_cost(unit, cell) > 0

    def can_cross(self, unit: Unit, here: Cell, there: Cell) -> bool:
        """Whether the board's walls and the built ones allow the step."""
        return self.board.can_step(here, there) and self.slips_by(unit, here, there)

    def slips_by(self, unit: Unit, here: Cell, there: Cell) -> bool:
        """Only a flyer gets between two built walls that meet at a corner."""
        left, right = Cell(here.x, there.y), Cell(there.x, here.y)
        if not (self.at(left) and self.at(right)) or unit.can("flying"):
            return True
        return not (self.has_visible(left, "blockade") and self.has_visible(right, "blockade"))


def _is_hidden_foe(other: Unit, piece: Unit) -> bool:
    return other.secret and other.side != piece.side
