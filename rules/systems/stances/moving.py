"""Moving: on foot, by stealth, up a ledge, and getting up again."""

from collections.abc import Sequence
from itertools import pairwise

from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.systems.stances.deed import Deed
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.routes import MOST_HEIGHT, Routes, path_cost, rise, step_cost
from rules.systems.stances.scene import Scene
from rules.systems.stances.sheet import Combatant
from rules.systems.stances.state import Fight, Intent
from rules.systems.stances.tables import Stance
from rules.systems.stances.trials import difficulty, skill_trial

CLIMB_TN = 14


def walk(play: Fight, piece: Combatant, path: Sequence[Cell]) -> Sequence[Cell]:
    """Moves along a planned path, and returns as much of it as nobody unseen was standing on."""
    others = {p.cell: p for p in play.state.pieces.values() if not p.out and p is not piece}
    walked = list(path)
    for index, cell in enumerate(path[1:], 1):
        other = others.get(cell)
        passing = other and other.side == piece.side and piece.secret and cell != path[-1]
        if other and not passing and (other.secret or cell == path[-1]):
            del walked[index:]
            while len(walked) > 1 and walked[-1] in others:
                walked.pop()
            piece.at = walked[-1]
            play.reveal(piece)
            play.reveal(other, f"{piece.name} runs into them")
            break
    piece.at = walked[-1]
    play.trace(piece, walked, style="moved" if len(walked) == len(path) else "stopped")
    return walked


def require_footing(scene: Scene, piece: Combatant) -> None:
    scene.require(not piece.has("prone"), f"{piece.name} is down, and must `rise` first.")


def _vet_path(scene: Scene, piece: Combatant, path: Sequence[Cell]) -> Routes:
    require_footing(scene, piece)
    routes = Routes(scene.state, piece)
    if path[0] != piece.at or not all(routes.can_step(*step) for step in pairwise(path)):
        raise Illegal(f"The way to {cell_name(path[-1])} is blocked. Choose another.")
    if other := routes.taken.get(path[-1]):
        raise Illegal(f"{other.name} is at {cell_name(path[-1])}. Choose a free square.")
    return routes


class Move(Deed):
    id = "move"
    overt = False

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        routes = _vet_path(scene, piece, intent.path)
        cost, left = self.cost(scene, piece, intent), piece.movement_left
        if cost > left:
            stop = routes.furthest(intent.path, min(left, piece.ap))
            steep = any(rise(routes.board, *step) > 0 for step in pairwise(intent.path))
            scene.require(
                False,
                f"That move costs {cost} AP, and {piece.name} has {left} of {piece.movement} AP "
                "of movement left this round."
                + (f" {cell_name(stop)} is within reach." if stop else "")
                + (" `pace:climb` tries a ledge from beside it." if steep else ""),
            )
        return intent

    def cost(self, scene: Scene, piece: Combatant, intent: Intent) -> int:
        return path_cost(scene.state.board, intent.path)

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        board = play.state.board
        walked = walk(play, piece, intent.path)
        cost = path_cost(board, walked)
        piece.ap += min(intent.paid, path_cost(board, intent.path) - cost)
        piece.spent.movement += cost
        verb = "moves to" if len(walked) == len(intent.path) else "stops at"
        play.say(f"{piece.name} {verb} {cell_name(piece.cell)} for {cost} AP.", piece)


class ByStealth(Deed):
    id = "by-stealth"
    overt = False

    def stances(self, scene: Scene, piece: Combatant, intent: Intent) -> tuple[Stance, ...]:
        """Out of combat, any will do."""
        return self.terms.stances if scene.melee_joined(piece) and not piece.secret else ()

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        _vet_path(scene, piece, intent.path)
        level = step_cost(scene.state.board, *intent.path[:2]) <= piece.movement
        scene.require(
            len(intent.path) == 2 and level,
            "A move by stealth is one square in any direction. Name a square next to "
            f"{cell_name(piece.cell)}, and not up a ledge.",
        )
        return intent

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        walk(play, piece, intent.path)
        play.say(f"{piece.name} steals to {cell_name(piece.cell)}.", piece)


class Climb(Deed):
    """A ledge too high to pay for by the foot takes a round's movement and a test."""

    id = "climb"
    overt = False

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        _vet_path(scene, piece, intent.path)
        scene.require(
            len(intent.path) == 2 and 0 < rise(scene.state.board, *intent.path) <= MOST_HEIGHT,
            f"A climb is to the next square, up to {MOST_HEIGHT} ft higher. Name one.",
        )
        scene.require(
            not piece.spent.movement,
            f"A climb takes a whole round's movement, and {piece.name} has moved. Try next round.",
        )
        return intent

    def cost(self, scene: Scene, piece: Combatant, intent: Intent) -> int:
        return piece.movement

    def trial(self, scene: Scene, piece: Combatant, intent: Intent) -> Trial:
        return skill_trial(scene.state, piece, "athletics", "climbs", difficulty(CLIMB_TN))

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        piece.spent.movement = piece.movement
        super().perform(play, piece, intent)

    def succeed(self, play: Fight, piece: Combatant, intent: Intent, result: Result) -> None:
        walk(play, piece, intent.path)
        play.say(f"{piece.name} is at {cell_name(piece.cell)}.", piece, style="result")


class Rise(Deed):
    id = "rise"
    overt = False

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        if not piece.has("prone"):
            raise Illegal(f"{piece.name} is already standing.")
        scene.require(
            not scene.state.effect("just fallen", piece),
            f"{piece.name} fell in this round, and can rise in the next.",
        )
        return intent

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        piece.lose("prone")
        play.say(f"{piece.name} rises.", piece)
