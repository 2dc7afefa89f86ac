"""A battle's position, and the work that it can be in the middle of."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from rules.engine.context import ActionContext
from rules.geometry.cells import Cell, read_blocks
from rules.model import Frozen
from rules.refusals import Unreadable
from rules.state.position import PendingStep, State
from rules.systems.skirmish.piece import Army, Order, SkirmishOptions
from rules.systems.skirmish.shapes import COMPASS_WORDS
from rules.words import fold


class Stride(Frozen):
    """One square's step. `spent` is the feet so far, and `charges` the foes that it reaches."""

    step: Cell
    spent: int
    charges: tuple[str, ...] = ()


class Marching(PendingStep):
    """A move under way. It is kept as steps, since losses can shift an army's top left."""

    type: Literal["marching"] = "marching"
    verb: str
    strides: list[Stride]
    taken: int = 0
    # How many strides it had taken when it last shared no square.
    last_clear: int = 0
    # The foes that have had their opening, and the armies that have let it through.
    provoked: list[str] = []
    passed: list[str] = []
    trodden: list[Cell] = []


class Fleeing(PendingStep):
    """A run for camp, planned only when its time comes."""

    type: Literal["fleeing"] = "fleeing"
    moves: int


class Opportunity(PendingStep):
    type: Literal["opportunity"] = "opportunity"
    other: str


class Obeying(PendingStep):
    """An army's morale check for an order from `other`'s commander, and what follows from it."""

    type: Literal["obeying"] = "obeying"
    other: str
    order: Order
    dc: int


AnyPending = Marching | Fleeing | Opportunity | Obeying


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


class Battle(State[Army, Annotated[AnyPending, Field(discriminator="type")], SkirmishOptions]):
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


BattleContext = ActionContext[Battle]
