"""The GM dealing damage and healing, in whatever a system counts health in."""

from typing import Annotated

from rules.commands.parameters import PIECES, Text
from rules.dice.notation import Expression
from rules.engine.action import Action
from rules.engine.context import AnyContext
from rules.engine.planning import AnyPlanContext
from rules.scenario.amounts import damage_type, read_amount, roll_amount
from rules.state.pieces import Piece
from rules.state.position import AnyState


class HealthChange(Action[AnyState, Expression]):
    gm_only = True
    when = "always"

    piece: Annotated[tuple[str, ...], PIECES]
    amount: Annotated[str, Text("A number, or dice like 2d6+3")]

    def plan(self, context: AnyPlanContext) -> Expression:
        return read_amount(self.amount)

    def targets(self, context: AnyContext) -> list[Piece]:
        """Visible ones first, so that the one roll is public if any target is."""
        return sorted(map(context.state.pieces.__getitem__, self.piece), key=lambda p: p.secret)


class Damage(HealthChange):
    """Deal damage to pieces: a number, or dice that are rolled once for all of them."""

    path = "gm damage"

    type: Annotated[str, Text("Like fire", longest=32)] = ""

    def apply(self, context: AnyContext, plan: Expression) -> None:
        targets = self.targets(context)
        amount = roll_amount(context, plan, "damage", targets[0])
        for piece in targets:
            context.system.hurt(context, piece, amount, self.type or damage_type(plan))


class Heal(HealthChange):
    """Heal pieces: a number, or dice that are rolled once for all of them."""

    path = "gm heal"

    def apply(self, context: AnyContext, plan: Expression) -> None:
        targets = self.targets(context)
        amount = roll_amount(context, plan, "healing", targets[0])
        for piece in targets:
            context.system.heal(context, piece, amount)
