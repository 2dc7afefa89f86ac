"""A freeform fight's position."""

from rules.engine.context import ActionContext
from rules.engine.planning import PlanContext
from rules.systems.freeform.piece import Figure, FreeformOptions
from rules.tactics.state import TacticalState
from rules.tactics.steps import Walk
from rules.units import Units


class FreeformState(TacticalState[Figure, Walk, FreeformOptions]):
    fight_fields = ("advantages",)
    # Those that the GM has given: who holds each, and over whom.
    advantages: list[tuple[str, str]] = []

    @property
    def units(self) -> Units:
        return Units(self.options.unit, self.options.cell_size)


Context = ActionContext[FreeformState]
Planning = PlanContext[FreeformState]
