"""Two actions a turn."""

from rules.engine.planning import PlanContext
from rules.systems.d20.piece import ACTIONS, Fighter
from rules.systems.d20.state import D20Context, D20State


def require_action(context: PlanContext[D20State], piece: Fighter) -> None:
    context.require(
        piece.actions, f"{piece.name} has no action left this turn. Finish with `/end`."
    )


def spend_action(context: D20Context, piece: Fighter) -> None:
    piece.actions = max(0, piece.actions - 1)
    piece.reeling = False
    if not piece.secret:
        context.state.blast = None


def refill_actions(context: D20Context, piece: Fighter) -> None:
    usual = 1 if piece.has("staggered") else ACTIONS
    bonus = sum(amount for amount, _ in piece.bonuses("actions"))
    piece.actions = min(20, max(0, usual + bonus - piece.has("stunned")))
    if piece.has("stunned"):
        context.say(f"{piece.name} is stunned, and has one action fewer.", piece, style="note")
    # A stun that the GM gave a number of rounds lasts that long instead.
    piece.conditions = [c for c in piece.conditions if c.name != "stunned" or c.rounds]
