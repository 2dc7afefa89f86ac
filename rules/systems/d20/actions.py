"""Actions that are neither moves nor attacks. All of them are risky."""

from typing import Annotated

from rules.commands.parameters import MINE, Text
from rules.engine.action import Action
from rules.engine.planning import PlanContext
from rules.refusals import Illegal
from rules.systems.d20.economy import require_action, spend_action
from rules.systems.d20.reactions import forecast_risk, take_risk
from rules.systems.d20.state import D20Context, D20State, Doing


class RiskyAction(Action[D20State, Doing]):
    def attempt(
        self, context: PlanContext[D20State], name: str | None, what: str, ends: str | None = None
    ) -> Doing:
        """The plan. `ends` is a condition that the piece must have, and that the action removes."""
        piece = context.actor(name)
        if ends and not piece.has(ends):
            raise Illegal(f"{piece.name} is not {ends}.")
        require_action(context, piece)
        forecast_risk(context, piece)
        return Doing(piece=piece.name, deed=what, ends=ends)

    def apply(self, context: D20Context, plan: Doing) -> None:
        spend_action(context, context.actor)
        context.state.pending.append(plan)
        take_risk(context, context.actor)


def complete(context: D20Context, pending: Doing) -> None:
    piece = context.state.pieces[pending.piece]
    if piece.reeling:
        spoiled = f"{piece.name}'s action is spoiled, and still spent: {pending.deed}"
        context.say(spoiled, style="result")
        return
    if pending.ends:
        piece.lose(pending.ends)
    context.say(f"{piece.name} acts: {pending.deed}")


class Act(RiskyAction):
    """Do anything else, in your own words. One action, and risky while you are threatened."""

    path = "d20 act"

    what: Annotated[str, Text("What the piece does", rest=True)] = "something else"
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: PlanContext[D20State]) -> Doing:
        return self.attempt(context, self.piece, self.what)


class StandUp(RiskyAction):
    """Get up after a trip. One action, and risky while you are threatened."""

    path = "d20 stand"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: PlanContext[D20State]) -> Doing:
        return self.attempt(context, self.piece, "stands up.", "prone")


class Rearm(RiskyAction):
    """Pick your weapon up after a disarm. One action, and risky while you are threatened."""

    path = "d20 rearm"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: PlanContext[D20State]) -> Doing:
        return self.attempt(context, self.piece, "picks up a weapon.", "disarmed")
