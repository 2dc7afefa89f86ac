"""Giving up the war."""

from typing import Annotated

from rules.commands.parameters import Choice
from rules.engine.action import Action
from rules.refusals import Ambiguous, Illegal
from rules.systems.wars.actors import choose_side
from rules.systems.wars.harm import knock_out
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState

SIDE = Choice("Which side; by default yours", lambda c: c.known.state.playing_sides, "side")


class Resign(Action[WarsState, str]):
    """Give up the war, in or out of turn, as if your last headquarters had fallen."""

    path = "wars resign"
    signed = True

    side: Annotated[str | None, SIDE] = None

    def plan(self, context: WarsPlanContext) -> str:
        if context.seat.gm and not self.side and not context.owned():
            raise Ambiguous("Say which side resigns, with `side:`.")
        side = choose_side(context, self.side)
        if not context.known.state.forces(side):
            raise Illegal(f"{side} is already out of the war.")
        return side

    def apply(self, context: WarsContext, side: str) -> None:
        context.announce(f"{side} resigns.", "result")
        knock_out(context, [side])
