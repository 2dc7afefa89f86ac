"""How hard each hex is for one mover to enter."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.geometry.board import CLEAR, Ground
from rules.geometry.cells import Cell
from rules.systems.wuxia.battlefield import IMPASSABLE, WuxiaBattlefield
from rules.systems.wuxia.piece import CLOSE_SKILLS, Warrior
from rules.systems.wuxia.skills import resisting_results, typical
from rules.tactics.battlefield import visible

# For terrain that is painted without a difficulty of its own.
USUAL_DIFFICULTY = {"difficult": 15, "water": 20, "wall": 30}
LIGHTFOOT_GROUND = ("water", "wall")


class Hindrance(NamedTuple):
    """`cause` is in words, and `piece` is whoever imposed it."""

    difficulty: int = 0
    cause: str = ""
    piece: str | None = None


def terrain_difficulty(ground: Ground) -> int:
    if ground.kind == IMPASSABLE:
        return 0
    return USUAL_DIFFICULTY.get(ground.kind, 0) if ground.difficulty is None else ground.difficulty


class Difficulties:
    """Secret pieces and their constraints add nothing, whoever is asking."""

    def __init__(self, battlefield: WuxiaBattlefield, mover: Warrior, *, lightfoot: bool) -> None:
        self.battlefield, self.mover, self.lightfoot = battlefield, mover, lightfoot
        self._constrained: dict[Cell, Hindrance] = {}
        for held in sorted(battlefield.state.constraints, key=lambda held: held.difficulty):
            maker = battlefield.pieces.get(held.piece)
            if maker and maker.side != mover.side and visible([maker]):
                imposed = Hindrance(held.difficulty, f"{maker.name}'s constraint", maker.name)
                self._constrained |= dict.fromkeys(held.cells, imposed)

    def hindrance(self, cell: Cell) -> Hindrance:
        """The higher of the terrain and a constraint: all that is known before a foe rolls."""
        ground = self.battlefield.board.ground(cell)
        imposed = self._constrained.get(cell, Hindrance())
        natural = 0 if self.skims(cell) else terrain_difficulty(ground)
        if natural <= imposed.difficulty:
            return imposed
        cause = "the ground" if ground.kind == CLEAR else f"{ground.kind} terrain"
        return Hindrance(natural, cause)

    def hardest(self, path: Sequence[Cell]) -> int:
        return max((self.hindrance(cell).difficulty for cell in path[1:]), default=0)

    def skims(self, cell: Cell) -> bool:
        """Whether Lightfoot takes away the terrain's difficulty there."""
        return self.lightfoot and self.battlefield.board.ground(cell).kind in LIGHTFOOT_GROUND

    def foes_on(self, path: Sequence[Cell]) -> list[Warrior]:
        return self.battlefield.foes_on(self.mover, path)

    def likely(self, cell: Cell) -> float:
        """The difficulty if a foe in the hex rolls its average."""
        rolls = (max(1, typical(f, skill)) for f in self.foes_on([cell]) for skill in CLOSE_SKILLS)
        return max([self.hindrance(cell).difficulty, *rolls])

    def worst(self, cell: Cell) -> int:
        """The difficulty if a foe in the hex rolls its highest."""
        if not self.battlefield.at(cell):
            return self.hindrance(cell).difficulty
        rolls = (max(1, *resisting_results(foe, "oppose")) for foe in self.foes_on([cell]))
        return max([self.hindrance(cell).difficulty, *rolls])
