"""All that reading a command, or suggesting its words, may draw on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

from rules.refusals import Illegal
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.seats import Seat
from rules.view.labels import labels
from rules.words import fold, pick

if TYPE_CHECKING:
    from rules.engine.system import AnySystem

S_co = TypeVar("S_co", bound=AnyState, covariant=True)
HAS_ENDED = "This encounter has ended. Start another with `/encounter start`."
NO_ENCOUNTER = "There is no encounter in this channel. Start one with `/encounter start`."


@dataclass(frozen=True)
class ParseContext(Generic[S_co]):
    """`game` is the system, and the state less what the seat may not know.

    `typed` is the command's other options as text, and `people` maps seat ids to names.
    """

    seat: Seat
    game: "tuple[AnySystem, S_co] | None" = None
    typed: Mapping[str, str] = field(default_factory=dict)
    people: Mapping[str, str] = field(default_factory=dict)

    @property
    def system(self) -> "AnySystem":
        if self.game is None:
            raise Illegal(NO_ENCOUNTER)
        return self.game[0]

    @property
    def known(self) -> S_co:
        if self.game is None:
            raise Illegal(NO_ENCOUNTER)
        return self.game[1]

    def controls(self, piece: Piece) -> bool:
        return self.seat.gm or piece.owner == self.seat.id

    def exactly(self, text: str) -> str | None:
        """The piece whose whole name or label this is."""
        pieces, wanted = self.known.pieces, fold(text)
        if text in pieces:
            return text
        named = [name for name in pieces if fold(name) == wanted] or [
            name for name, label in labels(pieces.values()).items() if fold(label) == wanted
        ]
        return named[0] if named else None

    def piece(self, text: str) -> str:
        return self.exactly(text) or pick(text, self.known.pieces, "piece called")

    def ready(self) -> list[str]:
        """The pieces that a bare command could be for: one's own that can act, or a GM's any."""
        active = [self.known.pieces[name] for name in self.known.active]
        own = [p for p in active if p.owner == self.seat.id or (self.seat.gm and not p.owner)]
        anyones = [piece for piece in active if self.controls(piece)]
        seen = [p for p in own if not p.secret] or [p for p in anyones if not p.secret]
        return [piece.name for piece in seen or own or anyones]

    def likely_actor(self) -> str | None:
        """For suggestions: the piece that the half-typed command is probably for."""
        if named := self.exactly(self.typed.get("piece", "")):
            return named if self.controls(self.known.pieces[named]) else None
        owned = [name for name, p in self.known.pieces.items() if p.owner == self.seat.id]
        return next(iter(self.ready() + owned), None)
