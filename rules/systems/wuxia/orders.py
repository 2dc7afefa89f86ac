"""`/orders river:`, which takes the same words as a command's own `river:`."""

from typing import Annotated

from rules.actions.reactions import Orders
from rules.engine.context import AnyContext
from rules.systems.wuxia.rolls import RIVER
from rules.systems.wuxia.state import RiverOrder


class RiverOrders(Orders):
    __doc__ = Orders.__doc__

    river: Annotated[RiverOrder | None, RIVER] = None

    def apply(self, context: AnyContext, plan: list[str]) -> None:
        if self.reaction or not self.river:
            super().apply(context, plan)
        if self.river:
            policy = "always" if self.river == "best" else "never"
            Orders(reaction=policy, piece=self.piece, kind="river").apply(context, plan)
