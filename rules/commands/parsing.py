"""What is available while a command is read or autocompleted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from rules.refusals import Illegal
from rules.ruleset import AnyRuleset
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.seats import Seat
from rules.view.labels import labels
from rules.view.short_names import short_names
from rules.visibility.known import Known
from rules.words import fold, pick

S_co = TypeVar("S_co", bound=AnyState, covariant=True)
HAS_ENDED = "This encounter has ended. Start another with `/encounter start`."
NO_ENCOUNTER = "There is no encounter in this channel. Start one with `/encounter start`."
NO_TURNS = "There are no turns while exploring. The GM starts a fight with `/encounter begin`."
NOT_BEGUN = "The fight has not begun. The GM begins it with `/encounter begin`."


@dataclass
class ParseContext(Generic[S_co]):
    """`game` is the system and what the seat knows, or None in a channel with no encounter.

    `typed` is the command's other options as text, and `people` maps seat ids to names.
    """

    seat: Seat
    game: tuple[AnyRuleset, Known[S_co]] | None = None
    typed: Mapping[str, str] = field(default_factory=dict)
    people: Mapping[str, str] = field(default_factory=dict)

    @property
    def system(self) -> AnyRuleset:
        if self.game is None:
            raise Illegal(NO_ENCOUNTER)
        return self.game[0]

    @property
    def known(self) -> Known[S_co]:
        if self.game is None:
            raise Illegal(NO_ENCOUNTER)
        return self.game[1]

    def controls(self, piece: Piece) -> bool:
        return self.seat.gm or piece.owner == self.seat.id

    def owned(self) -> list[str]:
        """The names of the sender's own pieces."""
        return [name for name, p in self.known.state.pieces.items() if p.owner == self.seat.id]

    def exactly(self, text: str) -> str | None:
        """The piece whose whole name, label or short name this is."""
        pieces, wanted = self.known.state.pieces, fold(text)
        if text in pieces:
            return text
        if named := next((name for name in pieces if fold(name) == wanted), None):
            return named
        for naming in (labels, short_names):
            for name, word in naming(pieces.values()).items():
                if fold(word) == wanted:
                    return name
        return None

    def piece(self, text: str) -> str:
        """The piece with this name or label, or whose name starts with the text."""
        return self.exactly(text) or pick(text, self.known.state.pieces, "piece called")

    def ready(self) -> list[str]:
        """The active pieces that a command with no `piece:` could be for.

        The sender's own come before others that a GM may command, and visible ones before secret.
        """
        state = self.known.state
        if state.exploring:
            return [name for name in self.owned() if state.pieces[name].takes_turns]
        active = [state.pieces[name] for name in state.active]
        own = [p for p in active if p.owner == self.seat.id or (self.seat.gm and not p.owner)]
        anyones = [piece for piece in active if self.controls(piece)]
        seen = [p for p in own if not p.secret] or [p for p in anyones if not p.secret]
        return [piece.name for piece in seen or own or anyones]

    def likely_actor(self) -> str | None:
        """For autocomplete: the piece that the half-typed command is probably for."""
        if named := self.exactly(self.typed.get("piece", "")):
            return named if self.controls(self.known.state.pieces[named]) else None
        return next(iter(self.ready() + self.owned()), None)
