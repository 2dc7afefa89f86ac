"""A d20 fight's position, and the work that it can be in the middle of."""

from typing import Annotated, Literal

from pydantic import Field

from rules.geometry.cells import Cell
from rules.model import Frozen
from rules.state.position import PendingStep, State
from rules.systems.d20.piece import D20Options, Fighter

Level = Literal["off-balance", "vulnerable", "flat-footed"]
LEVELS: tuple[Level, ...] = ("off-balance", "vulnerable", "flat-footed")
Pace = Literal["careful", "full"]


class Grant(Frozen):
    """Advantage that is remembered, not read off the board. It ends as `until`'s turn starts."""

    holder: str
    target: str
    source: str
    level: Level = "off-balance"
    until: str | None = None


class Step(Frozen):
    """`spent` is the move's cost so far. `opens_to` are the foes given an opening before it."""

    to: Cell
    altitude: int
    spent: float
    opens_to: tuple[str, ...] = ()


class Moving(PendingStep):
    type: Literal["moving"] = "moving"
    steps: list[Step]
    walked: list[Cell]
    pace: Pace
    spent: float = 0
    # Where it last had room to stand: how many places it had walked, and how high it was.
    last_room: tuple[int, int]
    interrupted: bool = False


class Striking(PendingStep):
    """An attack on `other`, or on an area, that comes once its openings have been taken."""

    type: Literal["striking"] = "striking"
    attack: str
    aim: Cell | None = None
    aim_altitude: int = 0
    corner: bool = False
    also: tuple[str, ...] = ()


class Doing(PendingStep):
    type: Literal["doing"] = "doing"
    deed: str
    ends: str | None = None


class Running(PendingStep):
    """With no map: breaking away, and then engaging `other` if there is one."""

    type: Literal["running"] = "running"


class Opportunity(PendingStep):
    type: Literal["opportunity"] = "opportunity"
    other: str


class ReactionAttack(PendingStep):
    type: Literal["reaction-attack"] = "reaction-attack"
    other: str


AnyPending = Moving | Striking | Doing | Running | Opportunity | ReactionAttack


class Blast(Frozen):
    """The last area attack, kept to be drawn."""

    name: str
    area: str
    origin: Cell
    aim: Cell
    span: int = 1
    corner: bool = False


class D20State(State[Fighter, Annotated[AnyPending, Field(discriminator="type")], D20Options]):
    grants: list[Grant] = []
    engagements: list[tuple[str, str]] = []
    blast: Blast | None = None

    def engaged_with(self, name: str) -> list[str]:
        return [b if a == name else a for a, b in self.engagements if name in (a, b)]
