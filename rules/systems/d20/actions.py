"""Actions that are neither moves nor attacks. All of them are risky."""

from typing import Annotated

from rules.commands.command import Action
from rules.commands.parameters import MINE, Text
from rules.engine.context import ActionContext
from rules.refusals import Illegal
from rules.systems.d20.actions_left import spend_action
from rules.systems.d20.piece import Fighter
from rules.systems.d20.reactions import take_risk
from rules.systems.d20.state import D20State, Doing


def _attempt(
    context: ActionContext[D20State], piece: Fighter, deed: str, ends: str | None = None
) -> None:
    spend_action(context, piece)
    context.state.pending.append(Doing(piece=piece.name, deed=deed, ends=ends))
    take_risk(context, piece)


def complete(context: ActionContext[D20State], pending: Doing) -> None:
    piece = context.state.pieces[pending.piece]
    if piece.reeling:
        context.say(
            f"{piece.name}'s action is spoiled, and still spent: {pending.deed}", style="result"
        )
        return
    if pending.ends:
        piece.lose(pending.ends)
    context.say(f"{piece.name} acts: {pending.deed}")


class Act(Action[D20State]):
    """Do anything else, in your own words. One action, and risky while you are threatened."""

    path = "d20 act"

    what: Annotated[str, Text("What the piece does", rest=True)] = "something else"
    piece: Annotated[str | None, MINE] = None

    def run(self, context: ActionContext[D20State]) -> None:
        _attempt(context, context.actor(self.piece), self.what)


class StandUp(Action[D20State]):
    """Get up after a trip. One action, and risky while you are threatened."""

    path = "d20 stand"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: ActionContext[D20State]) -> None:
        piece = context.actor(self.piece)
        if not piece.has("prone"):
            raise Illegal(f"{piece.name} is not prone.")
        _attempt(context, piece, "stands up.", "prone")


class Rearm(Action[D20State]):
    """Pick your weapon up after a disarm. One action, and risky while you are threatened."""

    path = "d20 rearm"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: ActionContext[D20State]) -> None:
        piece = context.actor(self.piece)
        if not piece.has("disarmed"):
            raise Illegal(f"{piece.name} is not disarmed.")
        _attempt(context, piece, "picks up a weapon.", "disarmed")
