"""The board as one mover finds it: each hex's difficulty, and who stands where."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rules.geometry.board import CLEAR, Ground
from rules.geometry.cells import Cell
from rules.systems.wuxia.piece import CLOSE_SKILLS, Warrior
from rules.systems.wuxia.skills import resisting_results, typical
from rules.systems.wuxia.state import WuxiaState

IMPASSABLE = "impassable"
# For terrain that is painted without a difficulty of its own.
USUAL_DIFFICULTY = {"difficult": 15, "water": 20, "wall": 30}
LIGHTFOOT_GROUND = ("water", "wall")


class Hindrance(NamedTuple):
    """`cause` is in words, and `piece` is whoever imposed it."""

    difficulty: int = 0
    cause: str = ""
    piece: str | None = None


def terrain_difficulty(ground: Ground) -> int:
    return ground.difficulty or USUAL_DIFFICULTY.get(ground.kind, 0)


class Battlefield:
    """Secret pieces and their constraints are left out, whoever is asking."""

    def __init__(self, state: WuxiaState, mover: Warrior, *, lightfoot: bool = False) -> None:
        self.board = state.board
        self.mover = mover
        self.lightfoot = lightfoot
        others = (p for p in state.pieces.values() if p.name != mover.name and not p.secret)
        self.standing = {piece.cell: piece for piece in others}
        self._constrained: dict[Cell, Hindrance] = {}
        for constraint in sorted(state.constraints, key=lambda held: held.difficulty):
            maker = state.pieces[constraint.piece]
            if maker.side != mover.side and not maker.secret:
                imposed = Hindrance(constraint.difficulty, f"{maker.name}'s constraint", maker.name)
                self._constrained |= dict.fromkeys(constraint.cells, imposed)

    def can_step(self, a: Cell, b: Cell) -> bool:
        return self.board.ground(b).kind != IMPASSABLE and self.board.can_step(a, b)

    def hindrance(self, cell: Cell) -> Hindrance:
        """The higher of the terrain and a constraint: all that is known before a foe rolls."""
        ground, imposed = self.board.ground(cell), self._constrained.get(cell, Hindrance())
        natural = 0 if self.skims(cell) else terrain_difficulty(ground)
        if natural <= imposed.difficulty:
            return imposed
        return Hindrance(
            natural, "the ground" if ground.kind == CLEAR else f"{ground.kind} terrain"
        )

    def hardest(self, path: Sequence[Cell]) -> int:
        return max((self.hindrance(cell).difficulty for cell in path[1:]), default=0)

    def skims(self, cell: Cell) -> bool:
        return self.lightfoot and self.board.ground(cell).kind in LIGHTFOOT_GROUND

    def foe_at(self, cell: Cell) -> Warrior | None:
        piece = self.standing.get(cell)
        return piece if piece and piece.opposes(self.mover) else None

    def foes_on(self, path: Iterable[Cell]) -> list[Warrior]:
        return [foe for cell in dict.fromkeys(path) if (foe := self.foe_at(cell))]

    def likely_difficulty(self, cell: Cell) -> float:
        """With a foe's roll at its average."""
        fixed, foe = self.hindrance(cell).difficulty, self.foe_at(cell)
        return max(fixed, 1, *(typical(foe, skill) for skill in CLOSE_SKILLS)) if foe else fixed

    def worst_difficulty(self, cell: Cell) -> int:
        """With a foe's roll at its highest, so that a path risks one only for a sure gain."""
        fixed, foe = self.hindrance(cell).difficulty, self.foe_at(cell)
        return max(fixed, 1, *resisting_results(foe, "oppose")) if foe else fixed
