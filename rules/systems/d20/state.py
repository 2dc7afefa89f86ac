"""A d20 fight's position, and the work that it can be in the middle of."""

from typing import Annotated, Literal

from pydantic import Field

from rules.engine.context import ActionContext
from rules.geometry.cells import Cell
from rules.model import Frozen
from rules.state.position import PendingStep
from rules.systems.d20.piece import D20Options, Fighter
from rules.tactics.reactions import Opportunity
from rules.tactics.state import TacticalState
from rules.tactics.steps import Walk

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


class Striking(PendingStep):
    """An attack on `other`, or on an area. It lands after any reactions that it provoked."""

    type: Literal["striking"] = "striking"
    attack: str
    aim: Cell | None = None
    aim_altitude: int = 0
    corner: bool = False
    also: tuple[str, ...] = ()


class Doing(PendingStep):
    """Any other action, in words. It `ends` a condition, such as prone, unless it is spoiled."""

    type: Literal["doing"] = "doing"
    deed: str
    ends: str | None = None


class BreakingAway(PendingStep):
    """With no map: leaving all foes, and then engaging `other` if there is one."""

    type: Literal["running"] = "running"


class ReactionAttack(PendingStep):
    """`piece` may spend a Hero Die to attack `other`."""

    type: Literal["reaction-attack"] = "reaction-attack"
    other: str


AnyPending = Walk | Striking | Doing | BreakingAway | Opportunity | ReactionAttack


class D20State(
    TacticalState[Fighter, Annotated[AnyPending, Field(discriminator="type")], D20Options]
):
    fight_fields = ("grants",)

    grants: list[Grant] = []


D20Context = ActionContext[D20State]
