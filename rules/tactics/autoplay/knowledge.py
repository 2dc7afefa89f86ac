"""What a piece may know when it plays itself: for the GM's pieces, less than the GM does."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from rules.engine.system import AnySystem
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.seats import ALL_SEEING, Seat, Viewer
from rules.state.stats import running_names, stat_names
from rules.visibility.known import Known
from rules.visibility.redaction import known_to

S = TypeVar("S", bound=AnyState)
GM = Seat("", "GM", gm=True)


def seat_of(piece: Piece) -> Seat:
    """Who sends the piece's commands."""
    return Seat(piece.owner, piece.owner) if piece.owner else GM


def known_to_piece(
    system: AnySystem, state: S, piece: Piece, stand_in: Callable[[Any], Piece]
) -> Known[S]:
    """What any player knows, and the secrets of the allies that the piece's own player runs.

    A sheet that it may not read is replaced by `stand_in`. The GM's pieces know the ground under
    the players' fog, but no trap or secret door.
    """
    seats, audience = system.seats, system.seats.audience(piece)
    own = {
        name: other
        for name, other in state.pieces.items()
        if other.side == piece.side and seats.audience(other) == audience
        if other.in_party == piece.in_party
    }
    shown = {
        name: other.model_copy(update={"hidden": False, "fogged": False})
        for name, other in own.items()
        if other.secret
    }
    changes: dict[str, Any] = {"pieces": state.pieces | shown} if shown else {}
    if state.options.fog != "off" and not piece.in_party:
        changes["options"] = state.options.model_copy(update={"fog": "off"})
    viewer = Viewer(piece.owner, frozenset([piece.side]))
    known = known_to(system, state.model_copy(update=changes) if changes else state, viewer).state

    def as_known(other: Piece) -> Piece:
        if not seats.reads_sheet(other, viewer):
            return stand_in(other)
        return other.model_copy(update={"orders": {}}) if other.orders else other

    known.pieces = {name: own.get(name) or as_known(p) for name, p in known.pieces.items()}
    return known_to(system, known, ALL_SEEING)


@cache
def blank_sheet(piece_type: type[Piece]) -> dict[str, Any]:
    """The default of each stat that cannot be told by looking."""
    private = set(stat_names(piece_type)) - {*running_names(piece_type), *piece_type.evident}
    fields = piece_type.model_fields
    return {"orders": {}} | {n: fields[n].get_default(call_default_factory=True) for n in private}
