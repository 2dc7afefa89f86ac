"""Distance, reach, engagement, lines of fire, and the room that Rearward needs."""

from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.geometry.sight import tiles_along
from rules.geometry.space import Diagonal
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import StancesState
from rules.systems.stances.tables import Stance
from rules.tactics.battlefield import Battlefield, visible
from rules.words import counted

REACH: dict[Stance, int] = {"forward": 1, "open": 2, "defensive": 3, "rearward": 0}
# In squares: the longest reach, and the least room that Rearward needs.
NEAR = 3
# How many companions in close stances Rearward needs, once foes are near.
SCREEN = 2
# Feet that can be dropped in a step, or climbed with a test.
MOST_HEIGHT = 10


class StancesBattlefield(Battlefield[StancesState, Combatant]):
    """Distances are in squares. Secret pieces engage nobody, and count only when named."""

    def diagonal(self) -> Diagonal:
        """For moves. Reach and range are counted by `squares`."""
        return "double"

    def may_share(self, mover: Combatant, other: Combatant) -> bool:
        return other.defeated

    def provoked(self, mover: Combatant, here: Stand, there: Stand) -> list[Combatant]:
        return []

    def distance(self, piece: Combatant, other: Combatant) -> int:
        return self.squares(piece.cell, other.cell)

    def reach(self, piece: Combatant) -> int:
        """The furthest in feet. An adversary's reach against one target is `reach_against`."""
        return CELL_FEET * (REACH[piece.stance] if piece.hero else NEAR)

    def reach_against(self, piece: Combatant, target: Combatant) -> int:
        """In squares. An adversary reaches as far as the hero's stance does."""
        if piece.hero:
            return REACH[piece.stance]
        return max(1, REACH[target.stance]) if target.hero else 1

    def in_reach(self, piece: Combatant, target: Combatant, reach: int | None = None) -> bool:
        squares = self.reach_against(piece, target) if reach is None else reach // CELL_FEET
        return bool(piece.at and target.at) and self.within(piece.cell, target.cell, squares)

    def threats_at(self, mover: Combatant, stand: Stand) -> list[Combatant]:
        near = (p for p in self.around(stand.at, NEAR) if p.side != mover.side and self.on_guard(p))
        return [p for p in near if self.within(p.cell, stand.at, self.reach_against(p, mover))]

    def rise(self, a: Cell, b: Cell) -> int:
        return self.board.ground(b).elevation - self.board.ground(a).elevation

    def squares(self, a: Cell, b: Cell) -> int:
        """A diagonal counts as one, and so do 5 ft of height."""
        steps = self.board.tiles.steps(a, b)
        return max(steps, abs(self.rise(a, b)) // CELL_FEET) if self.board.terrain else steps

    def within(self, a: Cell, b: Cell, squares: int) -> bool:
        return self.squares(a, b) <= squares and not self.board.walled_off(a, b)

    def cells_within(self, a: Cell, squares: int) -> frozenset[Cell]:
        board = self.board
        cells = board.tiles.within(a, squares)
        if board.terrain:
            cells = [b for b in cells if abs(self.rise(a, b)) // CELL_FEET <= squares]
        # This runs for every hero on every map, so it does not go through `within`.
        blocks, centre, origin = board.solid.blocks, board.grid.centre, board.grid.centre(a)
        return frozenset(b for b in cells if not blocks(origin, centre(b)))

    def can_step(self, a: Cell, b: Cell) -> bool:
        """Whether walls and terrain allow it. A step may cut an obstacle's corner."""
        if not self.board.can_step(a, b) or self.space.bad_terrain(Stand(b)):
            return False
        return self.rise(a, b) >= -MOST_HEIGHT

    def occupied(self, cell: Cell) -> bool:
        """By a visible piece that is still in the fight."""
        return any(not piece.defeated for piece in visible(self.at(cell)))

    def companions(self, piece: Combatant) -> list[Combatant]:
        """The other visible heroes of its side who are still in the fight."""
        side = (p for p in self.pieces.values() if p.side == piece.side and p.name != piece.name)
        return visible(friend for friend in side if friend.hero and not friend.defeated)

    def foes_within(self, piece: Combatant, squares: int) -> list[Combatant]:
        foes = visible(p for p in self.around(piece.cell, squares) if p.side != piece.side)
        return [f for f in foes if not f.defeated and self.within(piece.cell, f.cell, squares)]

    def engaged_with(self, piece: Combatant) -> list[Combatant]:
        """The foes that it reaches and that reach it."""
        near, reach = self.foes_within(piece, self.reach(piece) // CELL_FEET), self.reach_against
        return [f for f in near if self.distance(piece, f) <= min(reach(piece, f), reach(f, piece))]

    def clear_line(self, a: Cell, b: Cell) -> bool:
        board = self.board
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
            gap = counted(self.distance(hero, close[0]), "square")
            return f"Rearward needs {NEAR} squares from every foe: {close[0].name} is {gap} away."
        screen = sum(friend.stance != "rearward" for friend in self.companions(hero))
        if screen < SCREEN and self.melee_joined(hero):
            return (
                f"With foes so near, Rearward needs {SCREEN} companions in close stances: "
                f"{hero.name} has {screen}."
            )
        return None

    def barred(self, piece: Combatant) -> str | None:
        """Why an earlier action keeps the piece from acting again in this round."""
        name = piece.name
        if piece.spent.closed_by:
            return f"{name} can do nothing more this round, after {piece.spent.closed_by}."
        if self.state.effect("standing ground", piece) and (foes := self.engaged_with(piece)):
            return f"{name} stands their ground, and does no more while {foes[0].name} is there."
        return None
