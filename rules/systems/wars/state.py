"""A war's position, and the work that it can be in the middle of."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from rules.geometry.cells import Cell
from rules.state.position import PendingStep, State
from rules.state.seats import NEUTRAL
from rules.systems.wars.piece import Unit, WarsOptions
from rules.systems.wars.tables import HOUSE_FIGURES, MOST_FUNDS, WEATHER, Figures, Money, Weather
from rules.words import fold

Pace = Literal["single", "double", "run"]


class March(PendingStep):
    """A move under way. `walked` is public from `seen_from` on, if the mover is."""

    type: Literal["march"] = "march"
    ahead: list[Cell]
    walked: list[Cell]
    pace: Pace
    provokes: bool
    provoked: list[str] = []
    seen_from: int = 0


class Opportunity(PendingStep):
    type: Literal["opportunity"] = "opportunity"
    other: str


AnyPending = March | Opportunity


class WarsState(State[Unit, Annotated[AnyPending, Field(discriminator="type")], WarsOptions]):
    """`sequence` is the sides in turn order, and `serials` the last number given to each kind."""

    figures: Figures = HOUSE_FIGURES
    funds: dict[str, Money] = {}
    sequence: list[str] = []
    side_to_act: str | None = None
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
    def rivals(self) -> list[str]:
        return [side for side in self.sides if not is_neutral(side)]

    @property
    def weather(self) -> Weather:
        return WEATHER[self.sky if self.options.weather else "clear"]

    def funds_of(self, side: str) -> int:
        return self.funds.get(fold(side), self.figures.starting_funds)

    def set_funds(self, side: str, amount: int) -> None:
        self.funds[fold(side)] = max(0, min(amount, MOST_FUNDS))

    def forces(self, side: str | None) -> list[Unit]:
        return [piece for piece in self.pieces.values() if piece.side == side]

    def cargo(self, transport: Unit) -> list[Unit]:
        return [piece for piece in self.pieces.values() if piece.aboard == transport.name]

    def income(self, side: str) -> int:
        """A secret building pays nothing, since funds are public."""
        return sum(self.figures.income.get(p.kind, 0) for p in self.forces(side) if not p.secret)


def is_neutral(side: str) -> bool:
    return fold(side) == NEUTRAL
