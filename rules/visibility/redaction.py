"""The one place where secrets are taken out of a state."""

from typing import TYPE_CHECKING, TypeVar

from rules.geometry.board import Board
from rules.geometry.regions import explored_part, pack_tiles
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.seats import Audience, Seat, Viewer
from rules.visibility.fog import in_party, in_view, is_foggy

if TYPE_CHECKING:
    from rules.engine.system import AnySystem

S = TypeVar("S", bound=AnyState)


def viewer_for(system: "AnySystem", state: AnyState, seat: Seat) -> Viewer:
    """A GM sees everything, unless they play one of the rival sides."""
    sides = frozenset(piece.side for piece in state.pieces.values() if piece.owner == seat.id)
    return Viewer(seat.id, sides, all_seeing=seat.gm and not (system.rivals and sides))


def audience_of(system: "AnySystem", piece: Piece) -> Audience:
    """Who knows a piece's secrets: its whole side among rivals, and otherwise its owner."""
    return Audience(side=piece.side) if system.rivals else Audience(seat=piece.owner)


def known_to(system: "AnySystem", state: S, viewer: Viewer) -> S:
    """The state without whatever the viewer may not know. It shares parts with the original."""
    if viewer.all_seeing:
        return state
    preparing = state.phase == "setup" and not system.rivals
    pieces = {
        name: piece
        for name, piece in state.pieces.items()
        if not (piece.secret or (preparing and not in_party(piece)))
        or viewer.hears(audience_of(system, piece))
    }
    known = state.model_copy(
        update={
            "pieces": pieces,
            "board": known_board(state),
            "order": [name for name in state.order if name in pieces],
            "done": [name for name in state.done if name in pieces],
            "active": [name for name in state.active if name in pieces],
            "hidden_turns": [name for name in state.hidden_turns if name in pieces],
            "pending": [f for f in state.pending if {f.piece, f.other or f.piece} <= pieces.keys()],
            "trails": [t for t in state.trails if t.piece in pieces and viewer.hears(t.audience)],
        }
    )
    system.conceal(known, viewer)
    return known


def known_board(state: AnyState) -> Board:
    """Secret doors look like walls, and there is nothing under the fog."""
    board = state.board
    if any(wall.kind == "secret" for wall in board.walls):
        walls = (w._replace(kind="wall") if w.kind == "secret" else w for w in board.walls)
        board = board.rearranged(walls=tuple(walls))
    if not is_foggy(state):
        return board
    seen = pack_tiles(board.tiles, in_view(state)) if state.phase == "setup" else state.explored
    return explored_part(board, seen)
