"""Planning a player's command. Everything here rests on what the sender knows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from rules.commands.parsing import ParseContext
from rules.geometry.cells import Cell
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.state.pieces import Piece
from rules.state.position import AnyState, State
from rules.words import listed

S_co = TypeVar("S_co", bound=AnyState, covariant=True)
P = TypeVar("P", bound=Piece)
AWAITING_GM = "The party is waiting for the GM to begin a fight, or to say that there is none."


@dataclass
class Forecast:
    """What `/preview` reports, filled in by an action before its first die.

    `chance` is worked out only when asked for. `notes` are further lines for the reader, and
    `targets` are lines that give a target number away, which the GM may have hidden.
    `harmed` names the known pieces that it could harm, so that a button can ask about allies.
    """

    cost: float | None = None
    path: list[Cell] | None = None
    provokes: list[str] | None = None
    chance: Callable[[], float] | None = None
    harmed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)


@dataclass
class PlanContext(ParseContext[S_co], Generic[S_co]):
    """It has no dice and no way to the true state, so a refusal can give nothing away.

    `commanded` is the piece last chosen by `controlled` or `actor`.
    """

    waived: bool = False
    forecast: Forecast = field(default_factory=Forecast)
    commanded: str | None = None
    uses_turn: bool = False

    def require(self, allowed: object, otherwise: str) -> None:
        """A rule that the GM can waive. Raise `Illegal` for what cannot be done at all."""
        if not allowed and not self.waived:
            raise Illegal(otherwise)

    def controlled(self: "PlanContext[State[P, Any, Any]]", name: str | None) -> P:
        """Chooses the sender's piece, whether or not it can act now."""
        choices = [name] if name else self.ready() or self.owned()
        if not choices and self.seat.gm:
            raise Ambiguous("Say which piece, with `piece:`.")
        if not choices:
            raise Forbidden("You have no piece in this encounter. Take one with `/join`.")
        if len(choices) > 1:
            raise Ambiguous(f"Say which piece, with `piece:` {listed(choices, 'or')}.")
        piece = self.known.pieces[choices[0]]
        if not self.controls(piece):
            raise Forbidden(f"{piece.name} is not yours to command.")
        self.commanded = piece.name
        return piece

    def actor(self: "PlanContext[State[P, Any, Any]]", name: str | None) -> P:
        """Chooses the sender's piece, whose turn it must be. While exploring, any may act."""
        piece, state = self.controlled(name), self.known.state
        self.require(piece.takes_turns, f"{piece.name} is out of the fight.")
        if state.exploring:
            self.require(self.seat.gm or state.alert != "fight", AWAITING_GM)
        elif piece.name not in state.active:
            now = dict.fromkeys(self.system.seats.seat_name(state.pieces[n]) for n in state.active)
            whose = f": {listed(now)} can act now" if now else ""
            self.require(
                False, f"It is not {piece.name}'s turn{whose}. `/queue` posts a turn ahead."
            )
        self.uses_turn = True
        return piece


AnyPlanContext = PlanContext[AnyState]
