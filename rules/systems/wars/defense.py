"""Defending, and the feats that trade attack against defense."""

from typing import Annotated

from rules.commands.parameters import MINE
from rules.engine.action import Action
from rules.refusals import Illegal
from rules.systems.wars.actors import (
    choose_piece,
)
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import (
    has_standard,
    require_standard,
    spend_standard,
)
from rules.systems.wars.scores import defense_of
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState
from rules.systems.wars.tables import TRADES
from rules.words import listed


class TradeOff(Action[WarsState, str]):
    """Use Combat Expertise or Reckless Attack until the unit's next turn.

    It takes no action, but must come before the unit's standard action.
    """

    path = "wars trade"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> str:
        unit = choose_piece(context, self.piece, lambda p: p.training.trade, has_standard)
        trade = unit.training.trade
        if not trade:
            feats = listed(TRADES, "or")
            raise Illegal(f"{unit.name} has nothing to trade: that takes the feat {feats}.")
        if not context.known.state.armed(unit):
            raise Illegal(f"{unit.name} has no attack, so it has nothing to trade.")
        if unit.has(trade):
            raise Illegal(f"{unit.name} is already using {unit.feat}.")
        context.require(
            has_standard(unit), f"{unit.name} must choose that before its standard action."
        )
        return trade

    def apply(self, context: WarsContext, trade: str) -> None:
        unit = context.actor
        unit.gain(trade)
        context.say(f"{unit.name} uses {unit.feat} until its next turn.")


class Defend(Action[WarsState]):
    """Dig in for +2 defense until the unit's next turn.

    A standard action. The unit still counters, but takes no attacks of opportunity.
    """

    path = "wars defend"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> None:
        unit = choose_piece(context, self.piece, lambda p: not p.building, has_standard)
        context.require(not unit.building, f"{unit.name} is a building. Only a unit can defend.")
        require_standard(context, unit)

    def apply(self, context: WarsContext, plan: None) -> None:
        unit = context.actor
        spend_standard(unit)
        unit.gain("defending")
        context.say(
            f"{unit.name} defends.",
            against=defense_of(WarsBattlefield(context.state), unit).named("Defense"),
        )
