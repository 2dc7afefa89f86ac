"""Fog of war: the ground that the players have explored, and the GM's pieces that they can see."""

from typing import TYPE_CHECKING

from rules.core.pieces import Piece
from rules.core.state import AnyState
from rules.geometry.cells import Cell
from rules.geometry.regions import pack_tiles, tiles_in_sight, unpack_tiles

if TYPE_CHECKING:
    from rules.core.play import AnyPlay
    from rules.core.system import AnySystem

SIGHT_CELLS = 24


def is_foggy(state: AnyState) -> bool:
    return state.options.fog != "off" and state.board.grid_kind != "none"


def in_party(piece: Piece) -> bool:
    return bool(piece.owner) or piece.claimable


def explored(state: AnyState) -> frozenset[Cell]:
    return unpack_tiles(state.board.tiles, state.explored)


def in_view(state: AnyState) -> frozenset[Cell]:
    """The tiles on which the players would see a piece now. A hidden scout shares nothing."""
    board = state.board
    party = (p for p in state.pieces.values() if in_party(p) and not p.hidden)
    eyes = [(p, board.grid.centre(p.at, p.span)) for p in party if p.at]
    underfoot = frozenset(filter(board.tiles.contains, (board.tiles.at(eye) for _, eye in eyes)))
    if state.options.fog == "manual" or state.phase == "setup":
        return explored(state) | underfoot
    seen = (
        tiles_in_sight(board.tiles, board.opaque, eye, SIGHT_CELLS) for p, eye in eyes if not p.out
    )
    return underfoot.union(*seen)


def in_the_fog(
    system: "AnySystem", state: AnyState, piece: Piece, visible: frozenset[Cell]
) -> bool:
    if not is_foggy(state) or in_party(piece) or piece.at is None:
        return False
    board = state.board
    return visible.isdisjoint(
        system.cells(state, piece) or [board.tiles.at(board.grid.centre(piece.at))]
    )


def shroud(play: "AnyPlay", *pieces: Piece) -> None:
    """Call before reporting on pieces that have just been put down, in case it is in the fog."""
    if is_foggy(play.state) and play.state.phase == "playing":
        visible = in_view(play.state)
        for piece in pieces:
            piece.fogged |= in_the_fog(play.system, play.state, piece, visible)


def update_fog(play: "AnyPlay") -> None:
    """Seeing new ground or a new piece is a reveal, which `/undo` cannot take back."""
    state, board = play.state, play.state.board
    visible = in_view(state) if is_foggy(state) else frozenset()
    party = filter(in_party, state.pieces.values() if visible else ())
    trodden = {cell for p in party if not p.hidden for cell in play.system.cells(state, p)}
    if not visible | trodden <= explored(state):
        state.explored = pack_tiles(board.tiles, explored(state) | visible | trodden)
        play.revealed = True
    for piece in state.pieces.values():
        unseen = in_the_fog(play.system, state, piece, visible)
        # One that has shown itself by attacking stays in view for the rest of its turn.
        if unseen and (piece.name not in state.active or piece.name in state.riding):
            piece.fogged = True
        elif piece.fogged and not unseen:
            if not piece.hidden:
                play.reveal(piece)
            piece.fogged = False
