"""The optional powers of commanding officers."""

from typing import Annotated

from rules.commands.parameters import Choice
from rules.engine.legacy import LegacyAction
from rules.refusals import Illegal
from rules.systems.wars.commanding import WarsContext, commanded_side
from rules.systems.wars.state import WarsState
from rules.systems.wars.tables import POWERS
from rules.systems.wars.upkeep import restore


class UsePower(LegacyAction[WarsState]):
    """Spend your officer's charge on a power, once a turn. It needs the option `officers`."""

    path = "wars power"

    name: Annotated[str, Choice("Which power; `/help officers` has them", tuple(POWERS), "power")]

    def run(self, context: WarsContext) -> None:
        state, power = context.state, POWERS[self.name]
        if not state.options.officers:
            raise Illegal("This war has no officers. The GM can use `/gm option officers on`.")
        side = commanded_side(context, None)
        context.require(side == state.side_to_act, f"It is {state.side_to_act}'s turn.")
        context.require(side not in state.powers, f"{side} has used a power this turn.")
        charge = state.charge.get(side, 0)
        context.require(
            charge >= power.charge,
            f"{self.name} takes {power.charge} charge, and {side} has {charge}. Each point of "
            "damage dealt or taken adds 1.",
        )
        state.charge[side] = max(0, charge - power.charge)
        state.powers[side] = self.name
        context.announce(f"{side}'s officer orders a {self.name}: {power.help}.", "action")
        restore(context, state.forces(side), lambda _field, _unit: power.heal)
