"""Seat policies: what a player plays, and whom secrets are kept from."""

from abc import ABC, abstractmethod
from typing import ClassVar

from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.seats import NEUTRAL, Audience, Seat, Viewer


class SeatPolicy(ABC):
    # The side of a piece that the GM adds without naming one.
    gm_side: ClassVar[str]
    # Whether the GM's pieces are secret until the fight begins.
    prepares_unseen: ClassVar[bool]
    # Whether the players' pieces are one party, which lasts from one encounter to the next.
    has_party: ClassVar[bool]

    @abstractmethod
    def viewer(self, state: AnyState, seat: Seat) -> Viewer:
        """How much this seat may know."""

    @abstractmethod
    def audience(self, piece: Piece) -> Audience:
        """Who knows this piece's secrets."""

    @abstractmethod
    def reads_sheet(self, piece: Piece, viewer: Viewer) -> bool:
        """Whether the viewer may see all of the piece's stats."""

    @abstractmethod
    def public_sides(self, known: AnyState) -> list[str]:
        """The sides to show, in the order that fixes their colours."""

    @abstractmethod
    def open_seats(self, known: AnyState) -> list[str]:
        """What `/join` can take."""

    @abstractmethod
    def seat_name(self, piece: Piece) -> str:
        """What the piece's player is said to play."""

    @abstractmethod
    def owned_together(self, state: AnyState, piece: Piece) -> list[Piece]:
        """The pieces that must have the same owner as this one, itself included."""

    @abstractmethod
    def turn_piece(self, piece: Piece) -> str | None:
        """The piece's name if it takes a turn of its own; None if its player takes one for all."""

    @abstractmethod
    def is_awaited(self, piece: Piece) -> bool:
        """Whether the game waits for this active piece's owner."""

    @abstractmethod
    def announces_looks(self, state: AnyState) -> bool:
        """Whether the channel is told when a GM sees the players' secrets."""


class PartySeats(SeatPolicy):
    """Players own single pieces, and the GM runs the rest and knows everything."""

    gm_side = "foes"
    prepares_unseen = True
    has_party = True

    def viewer(self, state: AnyState, seat: Seat) -> Viewer:
        return Viewer(seat.id, _sides_of(state, seat), all_seeing=seat.gm)

    def audience(self, piece: Piece) -> Audience:
        return Audience(seat=piece.owner)

    def reads_sheet(self, piece: Piece, viewer: Viewer) -> bool:
        return viewer.all_seeing or piece.in_party

    def public_sides(self, known: AnyState) -> list[str]:
        # A secret piece must not shift the other sides' colours, so its side goes last.
        pieces = known.pieces.values()
        party = {piece.side for piece in pieces if piece.in_party and not piece.secret}
        shown = {piece.side for piece in pieces if not piece.secret}
        present = {piece.side for piece in pieces}
        return sorted(present, key=lambda side: (side not in party, side not in shown, side))

    def open_seats(self, known: AnyState) -> list[str]:
        return [piece.name for piece in known.pieces.values() if piece.claimable]

    def seat_name(self, piece: Piece) -> str:
        return piece.name

    def owned_together(self, state: AnyState, piece: Piece) -> list[Piece]:
        return [piece]

    def turn_piece(self, piece: Piece) -> str | None:
        return piece.name

    def is_awaited(self, piece: Piece) -> bool:
        # Waiting for a secret piece would give it away.
        return not piece.secret

    def announces_looks(self, state: AnyState) -> bool:
        return False


class SideSeats(SeatPolicy):
    """Each player runs a whole side, and keeps secrets from the others.

    A GM who plays a side knows only what that side does.
    """

    gm_side = NEUTRAL
    prepares_unseen = False
    has_party = False

    def viewer(self, state: AnyState, seat: Seat) -> Viewer:
        sides = _sides_of(state, seat)
        return Viewer(seat.id, sides, all_seeing=seat.gm and not sides)

    def audience(self, piece: Piece) -> Audience:
        return Audience(side=piece.side)

    def reads_sheet(self, piece: Piece, viewer: Viewer) -> bool:
        return True

    def public_sides(self, known: AnyState) -> list[str]:
        return known.sides

    def open_seats(self, known: AnyState) -> list[str]:
        taken = {piece.side for piece in known.pieces.values() if piece.owner} | {NEUTRAL}
        return [side for side in known.sides if side not in taken]

    def seat_name(self, piece: Piece) -> str:
        return piece.side

    def owned_together(self, state: AnyState, piece: Piece) -> list[Piece]:
        return [other for other in state.pieces.values() if other.side == piece.side]

    def turn_piece(self, piece: Piece) -> str | None:
        return None

    def is_awaited(self, piece: Piece) -> bool:
        return True

    def announces_looks(self, state: AnyState) -> bool:
        if state.phase == "setup":
            return any(piece.owner for piece in state.pieces.values())
        return state.phase == "playing"


def _sides_of(state: AnyState, seat: Seat) -> frozenset[str]:
    return frozenset(piece.side for piece in state.pieces.values() if piece.owner == seat.id)
