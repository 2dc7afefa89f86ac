"""Bringing pieces into an encounter, finding them room, and taking them out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rules.engine.context import AnyContext
from rules.engine.system import AnySystem
from rules.geometry.cells import Cell
from rules.refusals import Illegal, Unreadable
from rules.state.pieces import MOST_PIECES, MOST_SIDES, Piece
from rules.state.position import AnyState
from rules.state.stats import build, nested, stat_names
from rules.words import fold, pick, quoted

SHARED_FIELDS = ("side", "initiative", "hidden")


def settable(system: AnySystem) -> tuple[str, ...]:
    piece_type: type[Piece] = system.piece_type
    return *stat_names(piece_type), *SHARED_FIELDS


def make_piece(system: AnySystem, name: str, fields: Mapping[str, Any]) -> Piece:
    """A piece from typed or filed fields, not yet on the board."""
    allowed = {fold(field): field for field in settable(system)}
    values = {}
    for key, value in nested(fields).items():
        if fold(key) not in allowed:
            near = pick(key, allowed.values(), "field")
            raise Unreadable(f"There is no field {quoted(key)}. Did you mean {near}?")
        values[allowed[fold(key)]] = value
    piece: Piece = build(system.piece_type, {"name": name, **values}, name)
    return piece


def add_piece(context: AnyContext, *pieces: Piece) -> None:
    """Places are checked on what the sender knows; one that a secret piece holds shifts aside."""
    state = context.state
    if len(state.pieces) + len(pieces) > MOST_PIECES:
        raise Illegal(f"An encounter holds {MOST_PIECES} pieces at most.")
    for piece in pieces:
        if fold(piece.name) in map(fold, state.pieces):
            raise Illegal(f"The name {piece.name} is taken. Choose another.")
        enlist(state, piece)
        if piece.at and obstruction(context.system, state, piece):
            check_room(context, piece)
            piece.at = nearest_room(context.system, state, piece, piece.at)
        if context.system.rivals and not piece.owner:
            owners = (p.owner for p in state.pieces.values() if p.side == piece.side)
            piece.owner = next(owners, None)
        state.pieces[piece.name] = piece
    # Only now, since the system may roll initiative, and no refusal may follow a roll.
    for piece in pieces:
        context.system.added(context, piece)


def enlist(state: AnyState, piece: Piece) -> None:
    """Spells the piece's side as it is already spelt, or starts a new side."""
    piece.side = next((s for s in state.sides if fold(s) == fold(piece.side)), piece.side)
    if piece.side not in state.sides:
        if len(state.sides) >= MOST_SIDES:
            raise Illegal(f"An encounter has {MOST_SIDES} sides at most: {', '.join(state.sides)}.")
        state.sides.append(piece.side)


def check_room(context: AnyContext, piece: Piece) -> None:
    if problem := obstruction(context.system, context.known, piece):
        raise Illegal(problem)


def obstruction(system: AnySystem, state: AnyState, piece: Piece) -> str | None:
    """Why the piece cannot be at its `at`."""
    if piece.at is None:
        return None
    board = state.board
    where = board.grid.name(piece.at)
    cells = set(system.cells(state, piece))
    if board.in_fog(piece.at, piece.span):
        return f"{where} is under the fog. Choose a place that has been explored."
    if not board.has_room(piece.at, piece.span) or not all(map(board.tiles.contains, cells)):
        return f"{piece.name} does not fit at {where}: a wall or the board's edge is in the way."
    if other := _in_the_way(system, state, piece, state.pieces.values()):
        return f"{other.name} is in the way at {where}. Choose a free place."
    return system.objection(state, piece)


def _in_the_way(
    system: AnySystem, state: AnyState, piece: Piece, others: Iterable[Piece]
) -> Piece | None:
    assert piece.at is not None
    grid, cells = state.board.grid, set(system.cells(state, piece))
    gridless = state.board.grid_kind == "gridless"
    for other in others:
        if other.name == piece.name or other.at is None:
            continue
        if gridless:
            apart = math.dist(grid.centre(piece.at), grid.centre(other.at))
            overlap = apart < (piece.span + other.span) / 2 - 1e-6
        else:
            overlap = not cells.isdisjoint(system.cells(state, other))
        if overlap and not system.may_share(state, piece, other):
            return other
    return None


def _tiles_held(system: AnySystem, state: AnyState, piece: Piece) -> Sequence[Cell]:
    board = state.board
    if piece.at and board.grid_kind == "gridless":
        return [board.tiles.at(board.grid.centre(piece.at))]
    return system.cells(state, piece)


def nearest_room(system: AnySystem, state: AnyState, piece: Piece, near: Cell) -> Cell:
    """The closest place where the piece fits, on this side of any wall if there is one."""
    board = state.board
    origin, trial, tried = board.grid.centre(near), piece.model_copy(), set[Cell]()
    holders = defaultdict(list)
    for other in state.pieces.values():
        for tile in _tiles_held(system, state, other):
            holders[tile].append(other)
    for radius in (2, 6, 25, max(board.columns, board.rows)):
        tiles = board.tiles.within(board.tiles.at(origin), radius)
        places = [board.grid.at(board.tiles.centre(tile)) for tile in tiles if tile not in tried]
        tried.update(tiles)
        places.sort(
            key=lambda p: (board.walled_off(near, p), math.dist(origin, board.grid.centre(p)))
        )
        for place in places:
            trial.at = place
            # In a crowd most places are taken, which is far quicker to tell than the whole check.
            held = (p for tile in _tiles_held(system, state, trial) for p in holders.get(tile, ()))
            taken = board.grid.fits(place, piece.span) and _in_the_way(system, state, trial, held)
            if not taken and not obstruction(system, state, trial):
                return place
    raise Illegal(f"There is no room on the board for {piece.name}.")


def remove_piece(context: AnyContext, piece: Piece) -> None:
    state = context.state
    # Conditions timed by its turns keep their length by moving to the turn after it.
    index = state.order.index(piece.name) if piece.name in state.order else len(state.order)
    heir = next(iter(state.order[index + 1 :] + state.order[:index]), None)
    for bearer in state.pieces.values():
        for held in bearer.conditions:
            if held.anchor == piece.name:
                if held.rounds and held.edge == "start" and piece.name in state.active:
                    held.rounds += 1
                held.anchor, held.edge = heir or bearer.name, "start"
    del state.pieces[piece.name]
    for names in (state.order, state.done, state.active, state.hidden_turns):
        if piece.name in names:
            names.remove(piece.name)
    state.trails = [trail for trail in state.trails if trail.piece != piece.name]
    drop_pending(state, piece)
    context.system.removed(context, piece)


def drop_pending(state: AnyState, piece: Piece) -> None:
    state.pending = [
        pending for pending in state.pending if piece.name not in (pending.piece, pending.other)
    ]
