"""`/orders river:`, which takes the same words as a command's own `river:`."""

from typing import Annotated

from rules.actions.turn import Orders
from rules.engine.context import AnyContext
from rules.systems.wuxia.rolling import RIVER
from rules.systems.wuxia.state import RiverOrder


class RiverOrders(Orders):
    __doc__ = Orders.__doc__

    river: Annotated[RiverOrder | None, RIVER] = None

    def run(self, context: AnyContext) -> None:
        if self.reaction or not self.river:
            super().run(context)
        if self.river:
            policy = "always" if self.river == "best" else "never"
            Orders(reaction=policy, piece=self.piece, kind="river").run(context)
