"""Applying an imported map to an encounter that may already have pieces."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from pydantic import BaseModel

from bot.importers.maps.parsed_map import MapToken
from bot.importers.rosters import Row, add_rows
from rules.engine.context import AnyContext
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point
from rules.refusals import Illegal
from rules.scenario.placement import fits, nearest_room
from rules.state.pieces import MOST_SIDES, Piece
from rules.state.position import AnyState, State
from rules.state.stats import allowed_values
from rules.visibility.fog import is_foggy, mark_fogged
from rules.words import fold, listed


def check_changeable(state: AnyState) -> None:
    if state.pending:
        raise Illegal("A question is open. Change the map once it has been answered.")
    if state.board.grid_kind == "none" and state.phase != "setup":
        raise Illegal("This fight began with no map. Start another encounter to use one.")


def apply_map(context: AnyContext, board: Board, markers: Sequence[MapToken]) -> None:
    """Replaces the board. A map token named after a piece moves it; the rest become new pieces."""
    state, old = context.state, context.state.board
    state.board, state.explored, state.trails = board, "", []
    _forget_old_cells(state)
    if old.patches:
        context.whisper("The old map's terrain is gone.")
    if any(wall.kind != "object" for wall in board.walls):
        state.options.fog = "sight"
    if is_foggy(state):
        context.whisper("It starts under fog. `/gm option fog off` shows the players all of it.")
    named = dict(_named(markers))
    spots = {
        piece.name: old.grid.centre(piece.at) if piece.at else Point(0, board.rows / 2)
        for piece in state.pieces.values()
        if piece.at or old.grid_kind == "none"
    }
    for name in state.pieces:
        for label in [label for label in named if fold(label) == fold(name)]:
            spots[name] = _middle(named.pop(label))
    if moved := _reposition(context, spots, old.grid_kind == "none"):
        places = (f"{piece.name} to {board.grid.name(cell)}" for piece, cell in moved)
        context.whisper(f"Moved to fit: {listed(places)}.")
    for piece in state.pieces.values():
        _clamp_stored_cells(piece, board)
    if state.phase == "playing":
        mark_fogged(
            context.state, *(p for p in state.pieces.values() if p.name not in state.active)
        )
    context.rule("The GM lays out a new map.")
    if named:
        add_rows(context, list(_rows(context, named)), seated=False)


def _forget_old_cells(state: AnyState) -> None:
    """Clears system state that refers to cells of the old map, such as a blast or a trap."""
    for name, info in type(state).model_fields.items():
        value = getattr(state, name)
        if name in State.model_fields or not _holds_a_cell(value):
            continue
        if isinstance(value, list):
            setattr(state, name, [item for item in value if not _holds_a_cell(item)])
        elif isinstance(value, dict):
            setattr(state, name, {key: v for key, v in value.items() if not _holds_a_cell(v)})
        else:
            setattr(state, name, info.get_default(call_default_factory=True))


def _holds_a_cell(value: Any) -> bool:
    if isinstance(value, BaseModel | dict):
        value = list(dict(value).values())
    return isinstance(value, Cell) or (
        isinstance(value, list | tuple) and any(map(_holds_a_cell, value))
    )


def _clamp_stored_cells(piece: Piece, board: Board) -> None:
    """Moves each cell stored on a piece, such as where it dropped a sword, onto the new board."""

    def clamped(value: Any) -> Any:
        if isinstance(value, Cell) and not board.grid.fits(value):
            return _nearest_cell(board, board.grid.centre(value))
        # A list of bare cells is a shape, measured from the piece itself.
        if isinstance(value, list):
            return [clamped(item) if isinstance(item, BaseModel) else item for item in value]
        if isinstance(value, BaseModel):
            return value.model_copy(update={name: clamped(field) for name, field in value})
        return value

    for name, value in piece:
        if name not in Piece.model_fields:
            setattr(piece, name, clamped(value))


def _reposition(
    context: AnyContext, spots: dict[str, Point], unplaced: bool
) -> list[tuple[Piece, Cell]]:
    """Pieces that fit keep their places. The rest move to the nearest room, and are returned."""
    system, state, grid = context.system, context.state, context.state.board.grid
    placed_so_far = state.model_copy(update={"pieces": {}})
    displaced = []
    for name, spot in spots.items():
        piece, cell = state.pieces[name], grid.at(spot)
        if piece.at != cell:
            piece.at = cell
            system.changed(context, piece, "at")
        if unplaced or not grid.fits(cell) or not fits(system, placed_so_far, piece):
            displaced.append(piece)
        else:
            placed_so_far.pieces[name] = piece
    moved = []
    for piece in displaced:
        piece.at = nearest_room(
            system, placed_so_far, piece, _nearest_cell(state.board, spots[piece.name])
        )
        system.changed(context, piece, "at")
        placed_so_far.pieces[piece.name] = piece
        moved.append((piece, piece.at))
    return moved


def _nearest_cell(board: Board, point: Point) -> Cell:
    x, y = board.tiles.at(point)
    tile = Cell(min(max(x, 0), board.columns - 1), min(max(y, 0), board.rows - 1))
    return board.grid.at(board.tiles.centre(tile))


def _middle(marker: MapToken) -> Point:
    return Point(marker.corner.x + 0.5, marker.corner.y + 0.5)


def _named(markers: Sequence[MapToken]) -> Iterator[tuple[str, MapToken]]:
    """Repeated labels are numbered."""
    taken = set()
    for marker in markers:
        names = (f"{marker.name}{number if number > 1 else ''}" for number in count(1))
        name = next(name for name in names if fold(name) not in taken)
        taken.add(fold(name))
        yield name, marker


def _rows(context: AnyContext, named: dict[str, MapToken]) -> Iterator[Row]:
    piece_type, sides = context.system.piece_type, [fold(side) for side in context.state.sides]
    sizes = allowed_values(piece_type, "size") if "size" in piece_type.model_fields else []
    if any(marker.size not in (None, "medium", *sizes) for marker in named.values()):
        context.whisper("Token sizes are left out: these rules do not have those sizes.")
    for name, marker in named.items():
        if marker.side not in sides and len(sides) < MOST_SIDES:
            sides.append(marker.side)
        side = marker.side if marker.side in sides else sides[-1]
        size = {"size": marker.size} if marker.size in sizes else {}
        near = _nearest_cell(context.state.board, _middle(marker))
        yield Row(f"Token {name}", {"name": name, "side": side, **size}, near)
