"""Who is where: distance, reach, engagement, lines of fire, and room to hang back."""

from dataclasses import dataclass
from functools import cached_property

from rules.geometry.cells import Cell
from rules.geometry.sight import tiles_along
from rules.refusals import Illegal
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import StancesState
from rules.systems.stances.tables import Stance
from rules.words import counted

SQUARE_FEET = 5
REACH: dict[Stance, int] = {"forward": 1, "open": 2, "defensive": 3, "rearward": 0}
# The width of a melee, in squares: the longest reach, and the least room that Rearward needs.
NEAR = 3
SCREEN = 2


@dataclass
class Battlefield:
    """A reading of a state, good until a piece moves. Secret pieces count only when named."""

    state: StancesState
    waived: bool = False

    def require(self, allowed: object, otherwise: str) -> None:
        """A rule that the GM can waive."""
        if not allowed and not self.waived:
            raise Illegal(otherwise)

    @cached_property
    def present(self) -> dict[Cell, Combatant]:
        return {p.cell: p for p in self.state.pieces.values() if not p.defeated and not p.secret}

    def squares(self, a: Cell, b: Cell) -> int:
        """A diagonal counts as one, and so do 5 ft of height."""
        board = self.state.board
        height = abs(board.ground(a).elevation - board.ground(b).elevation)
        return max(board.tiles.steps(a, b), height // SQUARE_FEET)

    def apart(self, a: Combatant, b: Combatant) -> int:
        return self.squares(a.cell, b.cell)

    def within(self, a: Cell, b: Cell, squares: int) -> bool:
        return self.squares(a, b) <= squares and not self.state.board.walled_off(a, b)

    def foes(self, piece: Combatant) -> list[Combatant]:
        """The nearest first."""
        foes = (other for other in self.present.values() if other.side != piece.side)
        return sorted(foes, key=lambda foe: self.apart(piece, foe))

    def companions(self, piece: Combatant) -> list[Combatant]:
        friends = (p for p in self.present.values() if p.side == piece.side and p.hero)
        return [friend for friend in friends if friend.name != piece.name]

    def foes_within(self, piece: Combatant, squares: int) -> list[Combatant]:
        around = map(self.present.get, self.state.board.tiles.within(piece.cell, squares))
        foes = (other for other in around if other and other.side != piece.side)
        return [foe for foe in foes if self.within(piece.cell, foe.cell, squares)]

    def reach(self, piece: Combatant, target: Combatant) -> int:
        """An adversary fights at the distance that the hero has chosen."""
        if piece.hero:
            return REACH[piece.stance]
        return max(1, REACH[target.stance]) if target.hero else 1

    def reaches(self, piece: Combatant, target: Combatant) -> bool:
        return self.within(piece.cell, target.cell, self.reach(piece, target))

    def engaged_with(self, piece: Combatant) -> list[Combatant]:
        near = self.foes_within(piece, REACH[piece.stance] if piece.hero else NEAR)
        return [foe for foe in near if self.reaches(piece, foe) and self.reaches(foe, piece)]

    def clear_line(self, a: Cell, b: Cell) -> bool:
        board = self.state.board
        ends = board.grid.centre(a), board.grid.centre(b)
        if not board.opaque.empty and board.opaque.blocks(*ends):
            return False
        crossed = tiles_along(board.tiles, *ends).keys() - {a, b} if board.terrain else ()
        return all(board.ground(tile).kind != "obstacle" for tile in crossed)

    def melee_joined(self, hero: Combatant) -> bool:
        return any(self.foes_within(each, NEAR) for each in (hero, *self.companions(hero)))

    def rearward_objection(self, hero: Combatant) -> str | None:
        if hero.rearward_waived:
            return None
        if close := self.foes_within(hero, NEAR - 1):
            gap = counted(self.apart(hero, close[0]), "square")
            return f"Rearward needs {NEAR} squares from every foe: {close[0].name} is {gap} away."
        screen = sum(friend.stance != "rearward" for friend in self.companions(hero))
        if screen < SCREEN and self.melee_joined(hero):
            return (
                f"With foes so near, Rearward needs {SCREEN} companions in close stances: "
                f"{hero.name} has {screen}."
            )
        return None

    def require_reach(
        self, piece: Combatant, target: Combatant, stances: tuple[Stance, ...]
    ) -> None:
        """`stances` are those that the action allows."""
        gap, reach = self.apart(piece, target), self.reach(piece, target)
        how = f"in {piece.stance.title()}" if piece.hero else "against that stance"
        otherwise = ""
        if piece.hero and gap <= NEAR and not piece.spent.stance:
            looser = next((stance for stance in stances if gap <= REACH[stance]), None)
            otherwise = (
                f", or take `stance {looser}`"
                if looser
                else ", or `attack style:defensive` from the Defensive stance"
            )
        self.require(
            gap <= reach,
            f"{target.name} is {counted(gap, 'square')} away, and {piece.name} reaches {reach} "
            f"{how}. Move closer{otherwise}.",
        )
        self.require(
            not self.state.board.walled_off(piece.cell, target.cell),
            f"A wall parts {piece.name} from {target.name}. Move around it.",
        )

    def require_sight(self, piece: Combatant, target: Combatant) -> None:
        self.require(
            self.clear_line(piece.cell, target.cell),
            f"{piece.name} has no clear line to {target.name}. Move, or choose another target.",
        )
