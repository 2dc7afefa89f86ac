"""What one side makes of the war: its foes, what it could take, and what threatens its home."""

from functools import cached_property

from rules.geometry.cells import Cell
from rules.systems.wars.autoplay.regions import Region, Regions
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.piece import Unit
from rules.tactics.sides import is_neutral

# In squares: a foe this near a headquarters is an intruder.
ALARM = 3
# After this round every unit makes for a headquarters, so that an even war still ends.
LATE = 10
# A unit advances into danger if its group has these odds in hit points against the nearest foe's.
# It does so anyway in one round of so many, or two wary sides would never meet.
NEARBY, ODDS, PUSH = 6, 1.4, 4


class Front:
    """`others` is the visible pieces of other sides, neutral ones included."""

    def __init__(self, battlefield: WarsBattlefield, side: str, others: list[Unit]) -> None:
        self.battlefield, self.state, self.side = battlefield, battlefield.state, side
        self.figures, self.others = battlefield.state.figures, others
        self.regions = Regions(battlefield)
        self.apart = battlefield.space.cells_between

    @cached_property
    def enemies(self) -> list[Unit]:
        """The rivals' units and buildings, without their walls and roads."""
        neutral = set(filter(is_neutral, self.state.sides))
        return [
            p for p in self.others if p.side not in neutral and (p.capturable or not p.building)
        ]

    @cached_property
    def fighters(self) -> list[Unit]:
        """The enemies that can attack."""
        return [piece for piece in self.enemies if self.state.can_attack(piece)]

    @cached_property
    def prizes(self) -> list[Unit]:
        """The buildings that the side could capture."""
        return [piece for piece in self.others if piece.capturable]

    @cached_property
    def forces(self) -> list[Unit]:
        return self.state.forces(self.side)

    @cached_property
    def units(self) -> list[Unit]:
        """The side's units that are on the board."""
        return [piece for piece in self.forces if piece.at and not piece.building]

    @cached_property
    def homes(self) -> list[Unit]:
        return [piece for piece in self.battlefield.having("command") if piece.side == self.side]

    @cached_property
    def intruders(self) -> list[Unit]:
        return [foe for foe in self.fighters if self.from_home(foe) <= max(ALARM, self.range(foe))]

    @property
    def is_late(self) -> bool:
        return self.state.round > LATE

    @cached_property
    def is_outmatched(self) -> bool:
        """Whether the intruders have more hit points than the units at home that can hit them."""
        near = (u for u in self.units if self.state.can_attack(u) and self.from_home(u) <= NEARBY)
        guards = (unit for unit in near if any(map(unit.can_hit, self.intruders)))
        return sum(foe.hp for foe in self.intruders) > sum(unit.hp for unit in guards)

    def intrudes(self, piece: Unit) -> bool:
        return any(foe.name == piece.name for foe in self.intruders)

    def from_home(self, piece: Unit) -> float:
        gaps = (self.apart(home.square, piece.square) for home in self.homes)
        return min(gaps, default=float("inf"))

    def range(self, piece: Unit) -> int:
        return self.figures.range_of(piece.kind)[1]

    def stride(self, piece: Unit) -> int:
        """How far off it can attack in one turn, on open ground."""
        return piece.profile.speed + piece.training.speed + self.range(piece)

    def room(self, unit: Unit) -> float:
        """How many squares it can advance and stay out of every foe's reach. Under 0 if in it."""
        foes = () if unit.hidden else (foe for foe in self.fighters if foe.can_hit(unit))
        gaps = (self.apart(unit.square, foe.square) - self.stride(foe) - 1 for foe in foes)
        return min(gaps, default=float("inf"))

    def holds_back(self, unit: Unit) -> bool:
        """Whether it should wait for friends, or for the foe to come and take the first blow."""
        if self.intruders or not self.fighters or self.is_late or self.state.round % PUSH == 0:
            return False
        friends = (friend for friend in self.units if self.state.can_attack(friend))
        foe = self.nearest(unit.square, self.fighters)[0]
        own, theirs = (
            sum(p.hp for p in pieces if self.apart(centre.square, p.square) <= NEARBY)
            for pieces, centre in ((friends, unit), (self.fighters, foe))
        )
        return own < ODDS * theirs

    def is_guarded(self, building: Unit) -> bool:
        around = self.battlefield.beside(building.square)
        return any(piece.side == building.side and not piece.building for piece in around)

    def goals(self, unit: Unit, region: Region) -> list[Unit]:
        """What the unit could attack or capture from somewhere in the region."""
        furthest = self.range(unit)
        foes = (p for p in self.enemies if unit.can_hit(p) and region.reaches(p.square, furthest))
        goals = {piece.name: piece for piece in foes}
        if unit.can("capture"):
            goals |= {piece.name: piece for piece in self.prizes if region.reaches(piece.square)}
        return list(goals.values())

    def nearest(self, cell: Cell, pieces: list[Unit]) -> list[Unit]:
        return sorted(pieces, key=lambda piece: self.apart(cell, piece.square))

    def room_around(self, piece: Unit, centre: Cell) -> list[Cell]:
        """The squares on or next to the centre where the piece could be put."""
        battlefield = self.battlefield
        near = (
            c for c in battlefield.board.tiles.within(centre, 1) if battlefield.touches(centre, c)
        )
        return [
            cell
            for cell in near
            if battlefield.terrain_cost(piece, cell) and not battlefield.board.in_fog(cell)
            if piece.building or battlefield.slips_by(piece, centre, cell)
            if all(battlefield.may_share(piece, other) for other in battlefield.at(cell))
        ]
