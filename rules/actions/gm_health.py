"""The GM dealing damage and healing, in whatever a system counts health in."""

import re
from typing import Annotated

from rules.commands.parameters import PIECES, Text
from rules.dice.notation import Expression
from rules.engine.action import Action
from rules.engine.context import AnyContext
from rules.engine.planning import AnyPlanContext
from rules.refusals import Unreadable
from rules.scenario.amounts import damage_type, read_amount, roll_amount
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.words import quoted


class HealthChange(Action[AnyState, Expression]):
    gm_only = True
    when = "always"

    piece: Annotated[tuple[str, ...], PIECES]
    amount: Annotated[str, Text("A number, or dice like 2d6+3")]

    def plan(self, context: AnyPlanContext) -> Expression:
        return read_amount(self.amount)

    def targets(self, context: AnyContext) -> list[Piece]:
        """Visible ones first, so that the one roll is public if any target is."""
        pieces = map(context.state.pieces.__getitem__, self.piece)
        return sorted(pieces, key=lambda piece: context.audience(piece) is not None)


class Damage(HealthChange):
    """Deal damage to pieces: a number, or dice that are rolled once for all of them."""

    path = "gm damage"

    type: Annotated[str, Text("Like fire", longest=32)] = ""

    def plan(self, context: AnyPlanContext) -> Expression:
        # In `gm damage Orc 1d4 +3`, the bare words have put `+3` in `type`.
        if re.search(r"\d|^[-+*/−–]", self.type):
            raise Unreadable(
                f"{quoted(self.type)} is not a type of damage. "
                "Write the amount with no spaces, like 1d4+3."
            )
        return super().plan(context)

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
