"""What happened, in a form that rules can react to. Facts are never stored or shown.

Code reports one with `ActionContext.emit`, and the system hears it in `react`.
"""

from dataclasses import dataclass

from rules.geometry.cells import Cell
from rules.state.pieces import Piece


@dataclass(frozen=True)
class RoundStarted:
    number: int


@dataclass(frozen=True)
class TurnStarted:
    piece: Piece


@dataclass(frozen=True)
class TurnEnded:
    piece: Piece


@dataclass(frozen=True)
class Entered:
    """A moving piece has taken one step, and is now at `place`."""

    piece: Piece
    place: Cell


@dataclass(frozen=True)
class Damaged:
    """`amount` is what was dealt, even if the piece had less to lose. `kind` is like `fire`."""

    piece: Piece
    amount: int
    source: Piece | None = None
    kind: str = ""


@dataclass(frozen=True)
class Healed:
    """`amount` is what the piece really regained."""

    piece: Piece
    amount: int


@dataclass(frozen=True)
class Defeated:
    """The engine emits this itself, whatever the cause."""

    piece: Piece


Fact = RoundStarted | TurnStarted | TurnEnded | Entered | Damaged | Healed | Defeated
