"""The type of what someone knows, kept apart from the type of what is true."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from rules.geometry.board import Board
from rules.state.pieces import Piece
from rules.state.position import AnyState, Question, State

S_co = TypeVar("S_co", bound=AnyState, covariant=True)
P = TypeVar("P", bound=Piece)


class Known(ABC, Generic[S_co]):
    """A position with one viewer's secrets taken out. Read it, and never change it.

    Only `redaction.known_to` can make one, so mypy rejects the true state wherever a `Known` is
    asked for.
    """

    @property
    @abstractmethod
    def state(self) -> S_co: ...

    @property
    @abstractmethod
    def waiting(self) -> Sequence[Question]:
        """Every open question. They are asked in the channel, so none is secret."""

    @abstractmethod
    def as_seen_by(self, piece: Piece, *also: str | None) -> "Known[S_co]":
        """Without traps, and the secret pieces that this piece could not know of, bar `also`.

        A GM knows more than their pieces do. Plan a piece's move on this, or its path would bend
        around a hidden foe and give it away.
        """

    @property
    def pieces(self: "Known[State[P, Any, Any]]") -> Mapping[str, P]:
        return self.state.pieces

    @property
    def board(self) -> Board:
        return self.state.board


AnyKnown = Known[AnyState]
