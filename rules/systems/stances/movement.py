"""Moving: on foot, by stealth, up a ledge, and getting up again."""

from collections.abc import Sequence
from itertools import pairwise

from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.systems.stances.battlefield import Battlefield
from rules.systems.stances.deed import Deed
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import Combatant
from rules.systems.stances.routes import MOST_HEIGHT, Routes, path_cost, rise, step_cost
from rules.systems.stances.state import Intent, StancesContext
from rules.systems.stances.tables import Stance
from rules.systems.stances.trials import difficulty, skill_trial

CLIMB_TN = 14


def walk(context: StancesContext, piece: Combatant, path: Sequence[Cell]) -> Sequence[Cell]:
    """Moves along a planned path, and returns as much of it as nobody unseen was standing on."""
    others = {p.cell: p for p in context.state.pieces.values() if not p.defeated and p is not piece}
    walked = list(path)
    for index, cell in enumerate(path[1:], 1):
        other = others.get(cell)
        passing = other and other.side == piece.side and piece.secret and cell != path[-1]
        if other and not passing and (other.secret or cell == path[-1]):
            del walked[index:]
            while len(walked) > 1 and walked[-1] in others:
                walked.pop()
            piece.at = walked[-1]
            context.reveal(piece)
            context.reveal(other, f"{piece.name} runs into them")
            break
    piece.at = walked[-1]
    context.trace(piece, walked, style="moved" if len(walked) == len(path) else "stopped")
    return walked


def require_footing(battlefield: Battlefield, piece: Combatant) -> None:
    battlefield.require(not piece.has("prone"), f"{piece.name} is down, and must `rise` first.")


def _vet_path(battlefield: Battlefield, piece: Combatant, path: Sequence[Cell]) -> Routes:
    require_footing(battlefield, piece)
    routes = Routes(battlefield.state, piece)
    if path[0] != piece.at or not all(routes.can_step(*step) for step in pairwise(path)):
        raise Illegal(f"The way to {cell_name(path[-1])} is blocked. Choose another.")
    if other := routes.taken.get(path[-1]):
        raise Illegal(f"{other.name} is at {cell_name(path[-1])}. Choose a free square.")
    return routes


class Move(Deed):
    id = "move"
    overt = False

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        routes = _vet_path(battlefield, piece, intent.path)
        cost, left = self.cost(battlefield, piece, intent), piece.movement_left
        if cost > left:
            stop = routes.furthest(intent.path, min(left, piece.ap))
            steep = any(rise(routes.board, *step) > 0 for step in pairwise(intent.path))
            battlefield.require(
                False,
                f"That move costs {cost} AP, and {piece.name} has {left} of {piece.movement} AP "
                "of movement left this round."
                + (f" {cell_name(stop)} is within reach." if stop else "")
                + (" `pace:climb` tries a ledge from beside it." if steep else ""),
            )
        return intent

    def cost(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> int:
        return path_cost(battlefield.state.board, intent.path)

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        board = context.state.board
        walked = walk(context, piece, intent.path)
        cost = path_cost(board, walked)
        piece.ap += min(intent.paid, path_cost(board, intent.path) - cost)
        piece.spent.movement += cost
        verb = "moves to" if len(walked) == len(intent.path) else "stops at"
        context.say(f"{piece.name} {verb} {cell_name(piece.cell)} for {cost} AP.", piece)


class ByStealth(Deed):
    id = "by-stealth"
    overt = False

    def stances(
        self, battlefield: Battlefield, piece: Combatant, intent: Intent
    ) -> tuple[Stance, ...]:
        """Out of combat, any will do."""
        return self.terms.stances if battlefield.melee_joined(piece) and not piece.secret else ()

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        _vet_path(battlefield, piece, intent.path)
        level = step_cost(battlefield.state.board, *intent.path[:2]) <= piece.movement
        battlefield.require(
            len(intent.path) == 2 and level,
            "A move by stealth is one square in any direction. Name a square next to "
            f"{cell_name(piece.cell)}, and not up a ledge.",
        )
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        walk(context, piece, intent.path)
        context.say(f"{piece.name} steals to {cell_name(piece.cell)}.", piece)


class Climb(Deed):
    """A ledge too high to pay for by the foot takes a round's movement and a test."""

    id = "climb"
    overt = False

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        _vet_path(battlefield, piece, intent.path)
        battlefield.require(
            len(intent.path) == 2
            and 0 < rise(battlefield.state.board, *intent.path) <= MOST_HEIGHT,
            f"A climb is to the next square, up to {MOST_HEIGHT} ft higher. Name one.",
        )
        battlefield.require(
            not piece.spent.movement,
            f"A climb takes a whole round's movement, and {piece.name} has moved. Try next round.",
        )
        return intent

    def cost(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> int:
        return piece.movement

    def trial(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial:
        return skill_trial(battlefield.state, piece, "athletics", "climbs", difficulty(CLIMB_TN))

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        piece.spent.movement = piece.movement
        super().perform(context, piece, intent)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        walk(context, piece, intent.path)
        context.say(f"{piece.name} is at {cell_name(piece.cell)}.", piece, style="result")


class Rise(Deed):
    id = "rise"
    overt = False

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        if not piece.has("prone"):
            raise Illegal(f"{piece.name} is already standing.")
        battlefield.require(
            not battlefield.state.effect("just fallen", piece),
            f"{piece.name} fell in this round, and can rise in the next.",
        )
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        piece.lose("prone")
        context.say(f"{piece.name} rises.", piece)
