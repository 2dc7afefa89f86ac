"""Two actions a turn."""

from rules.engine.context import ActionContext
from rules.systems.d20.piece import ACTIONS, Fighter
from rules.systems.d20.state import D20State


def spend_action(context: ActionContext[D20State], piece: Fighter) -> None:
    context.require(
        piece.actions, f"{piece.name} has no action left this turn. Finish with `/end`."
    )
    piece.actions = max(0, piece.actions - 1)
    piece.reeling = False
    if not piece.secret:
        context.state.blast = None


def refill_actions(context: ActionContext[D20State], piece: Fighter) -> None:
    usual = 1 if piece.has("staggered") else ACTIONS
    bonus = sum(amount for amount, _ in piece.bonuses("actions"))
    piece.actions = min(20, max(0, usual + bonus - piece.has("stunned")))
    if piece.has("stunned"):
        context.say(f"{piece.name} is stunned, and has one action fewer.", piece, style="note")
    # One that the GM has timed runs out by itself.
    piece.conditions = [c for c in piece.conditions if c.name != "stunned" or c.rounds]
