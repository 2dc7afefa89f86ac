"""A wuxia fight's position, and the work that it can be in the middle of.

At most one `RolledAction` is on the stack. Each roll for it goes on top, and is added to its
`rolls` when finished.
"""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from rules.dice.modifiers import Modifiers
from rules.engine.context import ActionContext
from rules.geometry.cells import Cell
from rules.model import Frozen
from rules.state.options import TurnOptions
from rules.state.position import PendingStep, State
from rules.state.seats import Audience
from rules.systems.wuxia.piece import Skill, Warrior
from rules.systems.wuxia.sets import spaced
from rules.tactics.steps import Walk

Pace = Literal["full", "free"]
RiverOrder = Literal["best", "none"]
Resistance = Literal["oppose", "defend"]
# A critical success is one by this much. A free action counts this much less than its roll.
CRITICAL = 10
# The Lightfoot level at which a free move loses nothing. A level costs as much chi as its number.
WHOLE_ROLL = 2
# Begins the words on the map for the number that a stopped move did not meet.
NEEDS = "needs "


class Roll(Frozen):
    """`faces` are the rolled dice that were not stored, and `value` is the set that was read.

    A `private` roll sets a target number that the GM is hiding. `unused` are the conditions' dice
    that a larger bonus or penalty outweighed.
    """

    piece: str
    skill: Skill
    faces: tuple[int, ...]
    drawn: tuple[int, ...] = ()
    value: int
    modifiers: Modifiers = Modifiers()
    private: bool = False
    unused: tuple[str, ...] = ()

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
        text = self.modifiers.after(f"{self.skill} ({shown}) {self.value}", self.value)
        return f"{text} (outweighed: {', '.join(self.unused)})" if self.unused else text


class Constraint(Frozen):
    piece: str
    cells: tuple[Cell, ...]
    difficulty: int
    how: str = ""


class Report(Frozen):
    """A line under the map about the last action.

    `about` is the piece that acted, then every other piece that the action's reports name.
    """

    piece: str
    text: str
    detail: str = ""
    dice: tuple[int, ...] = ()
    about: tuple[str, ...] = ()
    audience: Audience | None = None


class RolledAction(PendingStep):
    """`rolls` are those finished so far: the piece's own, then those made against it."""

    rolls: list[Roll] = []

    def roll_of(self, name: str) -> Roll | None:
        return next((roll for roll in self.rolls if roll.piece == name), None)


class Halt(NamedTuple):
    """How many hexes of the path are entered and, if not all, why.

    `needed` is the difficulty that was not met, and `piece` is whoever `why` names.
    """

    hexes: int
    why: str = ""
    needed: int = 0
    piece: str | None = None


class Moving(RolledAction):
    """`path` starts at the piece, which stays there until it is known how far it gets.

    lightfoot: the highest level that it may use.
    paid: whether its pace is chosen, and its action and chi are spent.
    halt: how far it gets. Once that is known, a `Walk` above it on the stack takes it there.
    """

    type: Literal["moving"] = "moving"
    path: list[Cell]
    stretch: bool
    pace: Pace | None
    lightfoot: int = 0
    paid: bool = False
    halt: Halt | None = None

    def shortfall(self, pace: Pace | None) -> int:
        """How much less than its total the mover's roll counts at that pace."""
        return CRITICAL if pace == "free" and self.lightfoot < WHOLE_ROLL else 0

    def roll_at(self, pace: Pace | None) -> Roll | None:
        """The mover's roll as it counts at that pace, if it made one."""
        roll = self.roll_of(self.piece)
        return roll and roll.plus(-self.shortfall(pace), "free action")


class Constraining(RolledAction):
    type: Literal["constraining"] = "constraining"
    cells: tuple[Cell, ...]
    how: str


class Attacking(RolledAction):
    type: Literal["attacking"] = "attacking"
    other: str


class Resisting(PendingStep):
    """A piece choosing the skill with which to meet a result of `against`."""

    type: Literal["resisting"] = "resisting"
    kind: Resistance
    against: int


class Rolling(PendingStep):
    """Dice that have been rolled, and that the River may still change."""

    type: Literal["rolling"] = "rolling"
    roll: Roll
    order: RiverOrder | None
    stakes: str


AnyPending = Moving | Constraining | Attacking | Resisting | Rolling | Walk


class WuxiaState(State[Warrior, Annotated[AnyPending, Field(discriminator="type")], TurnOptions]):
    zones_act = False
    fight_fields = ("constraints", "reports")

    constraints: list[Constraint] = []
    reports: list[Report] = []
    # Set on a state as players know it, if its hidden target numbers are only guesses.
    veiled: bool = Field(default=False, exclude=True)

    @property
    def action(self) -> RolledAction | None:
        return next(
            (pending for pending in self.pending if isinstance(pending, RolledAction)), None
        )


WuxiaContext = ActionContext[WuxiaState]
