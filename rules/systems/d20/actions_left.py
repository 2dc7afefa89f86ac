"""Two actions a turn."""

from rules.core.play import Play
from rules.systems.d20.sheet import ACTIONS, Fighter
from rules.systems.d20.state import D20State


def spend_action(play: Play[D20State], piece: Fighter) -> None:
    play.require(piece.actions, f"{piece.name} has no action left this turn. Finish with `/end`.")
    piece.actions = max(0, piece.actions - 1)
    piece.reeling = False
    if not piece.secret:
        play.state.blast = None


def refill_actions(play: Play[D20State], piece: Fighter) -> None:
    usual = 1 if piece.has("staggered") else ACTIONS
    bonus = sum(amount for amount, _ in piece.bonuses("actions"))
    piece.actions = min(20, max(0, usual + bonus - piece.has("stunned")))
    if piece.has("stunned"):
        play.say(f"{piece.name} is stunned, and has one action fewer.", piece, style="note")
    # One that the GM has timed runs out by itself.
    piece.conditions = [c for c in piece.conditions if c.name != "stunned" or c.rounds]
