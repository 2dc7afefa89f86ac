"""A battle's position, and the work that it can be in the middle of."""

from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator

from rules.engine.context import ActionContext
from rules.engine.planning import PlanContext
from rules.geometry.cells import Cell, read_blocks
from rules.model import Frozen
from rules.refusals import Unreadable
from rules.state.position import PendingStep, State
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.piece import Army, SkirmishOptions
from rules.systems.skirmish.shapes import COMPASS_WORDS, Facing
from rules.tactics.reactions import Opportunity
from rules.tactics.steps import Walk
from rules.words import fold


class March(Walk):
    """An army's move under way. `pace` is the verb for its report.

    charges: each foe that it charges, with the number of steps left when it reaches that foe.
    passed: the armies that have opened their ranks to it.
    trodden: the squares that it has entered, whose spikes do not hurt it again.
    """

    charges: tuple[tuple[str, int], ...] = ()
    passed: list[str] = []
    trodden: list[Cell] = []

    def redacted(self, known_pieces: Collection[str]) -> Self:
        known = super().redacted(known_pieces)
        known.charges = tuple(charge for charge in self.charges if charge[0] in known_pieces)
        known.passed = [name for name in self.passed if name in known_pieces]
        # These would show the part of the move that was made in secret.
        known.trodden = [] if self.seen_from else self.trodden
        return known


class Fleeing(PendingStep):
    """A run for camp of so many move actions. Its route is planned when it is carried out."""

    type: Literal["fleeing"] = "fleeing"
    moves: int


class Obeying(PendingStep):
    """An army's morale check for an order from `other`'s commander, and what follows from it."""

    type: Literal["obeying"] = "obeying"
    other: str
    order: Order
    dc: int


class Reforming(PendingStep):
    """A change to these cells, once foes have reacted: a wheel to `facing`, or else to `form`."""

    type: Literal["reforming"] = "reforming"
    cells: tuple[Cell, ...]
    form: str = ""
    facing: Facing | None = None


AnyPending = March | Fleeing | Opportunity | Obeying | Reforming


class Snare(Frozen):
    """Spikes or a trap on one square."""

    cell: Cell
    kind: Literal["spikes", "trap"] = "spikes"
    side: str | None = None
    damage: str = "1d4"
    hidden: bool = False


def read_camp(text: str) -> str:
    """An edge of the map as its compass letter, or else cells as they were written."""
    for letter, word in COMPASS_WORDS.items():
        if fold(text) in (letter, word):
            return letter
    read_blocks(text)
    return text


class SkirmishState(
    State[Army, Annotated[AnyPending, Field(discriminator="type")], SkirmishOptions]
):
    zones_act = False

    # By the side's folded name.
    camps: dict[str, Annotated[str, Field(max_length=200)]] = {}
    snares: list[Snare] = []

    @field_validator("camps")
    @classmethod
    def _read_camps(cls, camps: dict[str, str]) -> dict[str, str]:
        try:
            return {fold(side): read_camp(where) for side, where in camps.items()}
        except Unreadable as refusal:
            raise ValueError(str(refusal)) from refusal

    def standing(self, name: str | None) -> Army | None:
        army = self.pieces.get(name or "")
        return army if army and not army.defeated else None


SkirmishContext = ActionContext[SkirmishState]
SkirmishPlanContext = PlanContext[SkirmishState]
