"""Fog of war: the ground that the players have explored, and the GM's pieces that they can see."""

from typing import TYPE_CHECKING

from rules.geometry.cells import Cell
from rules.geometry.regions import pack_tiles, tiles_in_sight, unpack_tiles
from rules.state.pieces import Piece
from rules.state.position import AnyState

if TYPE_CHECKING:
    from rules.engine.context import AnyContext
    from rules.engine.system import AnySystem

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
        tiles_in_sight(board.tiles, board.opaque, eye, SIGHT_CELLS)
        for p, eye in eyes
        if not p.defeated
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


def shroud(context: "AnyContext", *pieces: Piece) -> None:
    """Call before reporting on pieces that have just been put down, in case it is in the fog."""
    if is_foggy(context.state) and context.state.phase == "playing":
        visible = in_view(context.state)
        for piece in pieces:
            piece.fogged |= in_the_fog(context.system, context.state, piece, visible)


def update_fog(context: "AnyContext") -> None:
    """Seeing new ground or a new piece is a reveal, which `/undo` cannot take back."""
    state, board = context.state, context.state.board
    visible = in_view(state) if is_foggy(state) else frozenset()
    party = filter(in_party, state.pieces.values() if visible else ())
    trodden = {cell for p in party if not p.hidden for cell in context.system.cells(state, p)}
    if not visible | trodden <= explored(state):
        state.explored = pack_tiles(board.tiles, explored(state) | visible | trodden)
        context.revealed = True
    for piece in state.pieces.values():
        unseen = in_the_fog(context.system, state, piece, visible)
        # One that has shown itself by attacking stays in view for the rest of its turn.
        if unseen and (piece.name not in state.active or piece.name in state.hidden_turns):
            piece.fogged = True
        elif piece.fogged and not unseen:
            if not piece.hidden:
                context.reveal(piece)
            piece.fogged = False
