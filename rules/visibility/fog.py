"""Fog of war: the ground that the players have explored, and the GM's pieces that they can see."""

from rules.geometry.cells import Cell
from rules.geometry.regions import pack_tiles, tiles_in_sight, unpack_tiles
from rules.state.pieces import Piece
from rules.state.position import AnyState

SIGHT_CELLS = 24


def is_foggy(state: AnyState) -> bool:
    return state.options.fog != "off" and state.board.grid_kind != "none"


def explored(state: AnyState) -> frozenset[Cell]:
    return unpack_tiles(state.board.tiles, state.explored)


def in_view(state: AnyState) -> frozenset[Cell]:
    """The tiles on which the players would see a piece now.

    A hidden player's piece lifts no fog, since the shape of its sight would give it away.
    """
    board = state.board
    party = (p for p in state.pieces.values() if p.in_party and not p.hidden)
    eyes = [(p, board.grid.centre(p.at, p.span)) for p in party if p.at]
    underfoot = frozenset(filter(board.tiles.contains, (board.tiles.at(eye) for _, eye in eyes)))
    if state.options.fog == "manual" or state.phase == "setup":
        return explored(state) | underfoot
    awake = tuple(eye for piece, eye in eyes if not piece.defeated)
    seen = tiles_in_sight(board.tiles, board.opaque, awake, SIGHT_CELLS)
    return seen if underfoot <= seen else seen | underfoot


def in_the_fog(state: AnyState, piece: Piece, visible: frozenset[Cell]) -> bool:
    if not is_foggy(state) or piece.in_party or piece.at is None:
        return False
    board = state.board
    return visible.isdisjoint(piece.tiles(board) or [board.tiles.at(board.grid.centre(piece.at))])


def mark_fogged(state: AnyState, *pieces: Piece) -> None:
    """Call before reporting on pieces that have just been placed, in case they are in the fog."""
    if is_foggy(state) and state.phase == "playing":
        visible = in_view(state)
        for piece in pieces:
            piece.fogged |= in_the_fog(state, piece, visible)


def explore(state: AnyState, visible: frozenset[Cell]) -> bool:
    """Marks what the party sees or stands on as explored. Returns whether any of it is new."""
    party = (p for p in state.pieces.values() if p.in_party and not p.hidden) if visible else ()
    found = visible.union(*(piece.tiles(state.board) for piece in party))
    if found <= explored(state):
        return False
    state.explored = pack_tiles(state.board.tiles, explored(state) | found)
    return True
