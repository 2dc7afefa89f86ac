"""A wuxia fight's position, and the work that it can be in the middle of.

At most one `Deed` is on the stack. A roll for it goes on top, and hands its result down.
"""

from typing import Annotated, Literal

from pydantic import Field

from rules.dice.modifiers import Modifiers
from rules.geometry.cells import Cell
from rules.model import Frozen
from rules.state.options import TurnOptions
from rules.state.position import PendingStep, State
from rules.state.seats import Audience
from rules.systems.wuxia.piece import Skill, Warrior
from rules.systems.wuxia.sets import spaced

Pace = Literal["full", "free"]
RiverOrder = Literal["best", "none"]
Resistance = Literal["oppose", "defend"]


class Roll(Frozen):
    """`faces` are the rolled dice that were not stored, and `value` is the set that was read.

    A `private` roll sets a target number that the GM is hiding.
    """

    piece: str
    skill: Skill
    faces: tuple[int, ...]
    drawn: tuple[int, ...] = ()
    value: int
    modifiers: Modifiers = Modifiers()
    private: bool = False

    @property
    def total(self) -> int:
        return self.value + self.modifiers.total

    @property
    def in_public(self) -> str:
        return "" if self.private else str(self)

    def plus(self, amount: int, source: str) -> "Roll":
        return self.model_copy(update={"modifiers": self.modifiers.plus(amount, source)})

    def __str__(self) -> str:
        """`melee (3 8 8, River 8) 38 + 5 strike = 43`."""
        dice = [spaced(self.faces), f"River {spaced(self.drawn)}" if self.drawn else ""]
        shown = ", ".join(filter(None, dice)) or "no dice"
        return self.modifiers.after(f"{self.skill} ({shown}) {self.value}", self.value)


class Constraint(Frozen):
    piece: str
    cells: tuple[Cell, ...]
    difficulty: int
    how: str = ""


class Report(Frozen):
    """A line under the map about the last deed. `about` is every piece that it names."""

    piece: str
    text: str
    detail: str = ""
    dice: tuple[int, ...] = ()
    about: tuple[str, ...] = ()
    audience: Audience | None = None


class Deed(PendingStep):
    """`rolls` are those finished so far: the piece's own, then those made against it."""

    rolls: list[Roll] = []

    def roll_of(self, name: str) -> Roll | None:
        return next((roll for roll in self.rolls if roll.piece == name), None)


class Moving(Deed):
    """`path` starts at the piece, which stays there until it is known how far it gets.

    `lightfoot` is the highest level that it may use. Once `paid`, it has settled its pace.
    """

    type: Literal["moving"] = "moving"
    path: list[Cell]
    stretch: bool
    pace: Pace | None
    lightfoot: int = 0
    paid: bool = False


class Constraining(Deed):
    type: Literal["constraining"] = "constraining"
    cells: tuple[Cell, ...]
    how: str


class Attacking(Deed):
    type: Literal["attacking"] = "attacking"
    other: str


class Resisting(PendingStep):
    """A piece choosing the skill with which to meet a result of `against`."""

    type: Literal["resisting"] = "resisting"
    kind: Resistance
    against: int


class Rolling(PendingStep):
    """Dice that have fallen, before the River has had its say."""

    type: Literal["rolling"] = "rolling"
    roll: Roll
    order: RiverOrder | None
    stakes: str


AnyPending = Moving | Constraining | Attacking | Resisting | Rolling


class WuxiaState(State[Warrior, Annotated[AnyPending, Field(discriminator="type")], TurnOptions]):
    constraints: list[Constraint] = []
    reports: list[Report] = []
    # Only on a state as players know it, while the GM hides target numbers.
    veiled: bool = Field(default=False, exclude=True)

    @property
    def deed(self) -> Deed | None:
        return next((pending for pending in self.pending if isinstance(pending, Deed)), None)
