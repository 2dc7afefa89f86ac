"""The optional powers of commanding officers."""

from typing import Annotated

from rules.commands.parameters import Choice
from rules.engine.action import Action
from rules.refusals import Illegal
from rules.systems.wars.actors import (
    choose_side,
)
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState
from rules.systems.wars.tables import POWERS
from rules.systems.wars.upkeep import restore


class UsePower(Action[WarsState, str]):
    """Spend your officer's charge on a power, once a turn. It needs the option `officers`."""

    path = "wars power"

    name: Annotated[str, Choice("Which power; `/help officers` has them", tuple(POWERS), "power")]

    def plan(self, context: WarsPlanContext) -> str:
        """The side that uses the power."""
        state, needed = context.known.state, POWERS[self.name].charge
        if not state.options.officers:
            raise Illegal("This war has no officers. The GM can use `/gm option officers on`.")
        side = choose_side(context, None)
        context.require(side == state.side_to_act, f"It is {state.side_to_act}'s turn.")
        context.require(side not in state.powers, f"{side} has used a power this turn.")
        charge = state.charge.get(side, 0)
        context.require(
            charge >= needed,
            f"{self.name} takes {needed} charge, and {side} has {charge}. Each point of "
            "damage dealt to a rival or taken from one adds 1.",
        )
        return side

    def apply(self, context: WarsContext, side: str) -> None:
        state, power = context.state, POWERS[self.name]
        state.charge[side] = max(0, state.charge.get(side, 0) - power.charge)
        state.powers[side] = self.name
        context.announce(f"{side}'s officer orders a {self.name}: {power.help}.", "action")
        restore(context, state.forces(side), lambda _battlefield, _unit: power.heal)
