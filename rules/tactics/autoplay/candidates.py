"""What a system offers the autoplayer: ways to move, and deeds with their expected effects.

Gains and risks share one unit. 1 is taking a piece out of the fight.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rules.commands.command import Call
from rules.dice.notation import Expression
from rules.geometry.cells import Stand
from rules.refusals import Refusal
from rules.state.pieces import Piece
from rules.tactics.health import Pool
from rules.tactics.routes import AnyPlanner

# What putting a fallen ally back in the fight gains, besides its health.
REVIVAL = 0.4


class Effect(NamedTuple):
    """The expected harm to a piece, as a share of the health that it has left. Help is negative."""

    piece: Piece
    harm: float


def harm(piece: Piece, chance: float, amount: float, left: float) -> Effect:
    """Damage that lands with that chance. The less health is left, the more it counts."""
    return Effect(piece, chance * min(1, max(0, amount) / max(1, left)))


def healing(piece: Piece, amount: float, pool: Pool) -> Effect:
    """Healing counts for more as the piece nears 0."""
    left, full = pool
    regained = min(amount, full - left) / full
    return Effect(piece, -regained * (1 - left / full) - REVIVAL * piece.defeated)


def average(dice: Expression) -> float:
    """The mean, or a guess at it for dice that keep, reroll or explode."""
    try:
        return dice.average
    except Refusal:
        return min(dice.minimum + dice.maximum, 8 * max(1, dice.minimum)) / 2


@dataclass(frozen=True, eq=False)
class Deed:
    """Something to do, here or after a move. It must use something up, so that the turn ends.

    label: for the line that describes a turn, like `attack Orc`.
    effects: given a battlefield and the piece as they would be after the move. It gives none
        where the deed cannot be done.
    target, range: it is tried from places within so many feet of that piece. A deed with no
        target is tried only where the piece stands.
    melee: whether the range is a reach, so that flanks are tried.
    gain: what no effect describes, such as a purchase. A slot or a recharge makes it negative.
    provokes: whether foes that threaten the piece get a free attack.
    free: whether it leaves the rest of the turn whole, and so is done first.
    tag: anything that the system's `uses` needs to know.
    """

    label: str
    call: Call
    effects: Callable[[Any, Any], Iterable[Effect]] | None = None
    target: Piece | None = None
    range: float = 0
    melee: bool = False
    gain: float = 0
    provokes: bool = False
    free: bool = False
    tag: Any = None


@dataclass(frozen=True, eq=False)
class Pace:
    """One way to move: a command that takes `to`, with any other options.

    budget: how far it goes, if not the planner's speed.
    provokes: whether the foes that the planner names for a step get a free attack.
    first: a command that makes this pace possible, such as a dash. The move is then chosen afresh.
    price: what the move must gain to be worth that command.
    """

    planner: AnyPlanner
    path: str = "move"
    options: Mapping[str, str] = field(default_factory=dict)
    budget: float | None = None
    provokes: bool = True
    first: "Choice | None" = None
    price: float = 0


class Place(NamedTuple):
    """Where the piece could be. With no `pace` it stays. With no map, it goes `beside` a foe."""

    stand: Stand | None
    pace: Pace | None = None
    cost: float = 0
    risk: float = 0
    beside: str | None = None


class Choice(NamedTuple):
    """A command for a piece, and a few words for it."""

    piece: str
    call: Call
    label: str
