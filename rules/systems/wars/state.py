"""A war's position, and the work that it can be in the middle of."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from rules.engine.context import ActionContext
from rules.engine.planning import PlanContext
from rules.geometry.cells import Cell
from rules.systems.wars.piece import Unit, WarsOptions
from rules.systems.wars.tables import HOUSE_FIGURES, MOST_FUNDS, WEATHER, Figures, Money, Weather
from rules.tactics.battlefield import visible
from rules.tactics.reactions import Opportunity
from rules.tactics.sides import SideState, is_neutral
from rules.tactics.steps import Walk
from rules.words import fold

Pace = Literal["single", "double", "run"]


AnyPending = Walk | Opportunity


class WarsState(SideState[Unit, Annotated[AnyPending, Field(discriminator="type")], WarsOptions]):
    """Funds, weather and officers.

    serials: the last number used in naming a new piece of each kind.
    sky: the name of the weather. charge, powers: each side's officer's, and the power in force.
    blast: the squares of the last blast, kept to be drawn.
    """

    zones_act = False
    mark_fields = ("blast",)

    figures: Figures = HOUSE_FIGURES
    funds: dict[str, Money] = {}
    serials: dict[str, int] = {}
    sky: str = "clear"
    charge: dict[str, int] = {}
    powers: dict[str, str] = {}
    blast: list[Cell] = []

    @field_validator("funds")
    @classmethod
    def _by_any_spelling(cls, funds: dict[str, int]) -> dict[str, int]:
        return {fold(side): amount for side, amount in funds.items()}

    @property
    def weather(self) -> Weather:
        return WEATHER[self.sky if self.options.weather else "clear"]

    def funds_of(self, side: str) -> int:
        return self.funds.get(fold(side), self.figures.starting_funds)

    def set_funds(self, side: str, amount: int) -> None:
        self.funds[fold(side)] = max(0, min(amount, MOST_FUNDS))

    def cargo(self, transport: Unit) -> list[Unit]:
        return [piece for piece in self.pieces.values() if piece.aboard == transport.name]

    def with_transport(self, piece: Unit) -> list[Unit]:
        """What a report on the piece is about. A secret transport's passenger is secret too."""
        return [piece, self.pieces[piece.aboard]] if piece.aboard else [piece]

    def income(self, side: str) -> int:
        """A secret building pays nothing, since funds are public."""
        return sum(self.figures.income.get(p.kind, 0) for p in visible(self.forces(side)))

    def armed(self, piece: Unit) -> bool:
        return self.figures.attack_of(piece.kind) is not None

    def can_attack(self, piece: Unit) -> bool:
        """Whether it can start a fight, and not only counter."""
        return self.armed(piece) and not piece.can("urban-warfare")

    def opportunities_left(self, unit: Unit) -> int:
        nearest, _ = self.figures.range_of(unit.kind)
        passive = unit.building or unit.defeated or unit.has("defending") or is_neutral(unit.side)
        if passive or nearest > 1 or not self.armed(unit):
            return 0
        allowed = self.figures.reflexes if unit.training.reflexes else 1
        return max(0, allowed - unit.opportunities_taken)


WarsContext = ActionContext[WarsState]
WarsPlanContext = PlanContext[WarsState]
