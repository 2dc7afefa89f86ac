"""Applying an imported map to an encounter that may already have pieces."""

from typing import Any

from pydantic import BaseModel

from bot.importers.maps.importer import ImportedMap
from bot.importers.maps.tokens import add_tokens, name_tokens, nearest_cell, token_place
from rules.engine.context import AnyContext
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point
from rules.geometry.regions import pack_tiles
from rules.refusals import Illegal
from rules.scenario.placement import fits, nearest_room
from rules.state.pieces import Piece
from rules.state.position import AnyState, State
from rules.visibility.fog import is_foggy, mark_fogged
from rules.words import fold, listed


def check_changeable(state: AnyState) -> None:
    if state.pending:
        raise Illegal("A question is open. Change the map once it has been answered.")
    if state.board.grid_kind == "none" and state.phase != "setup":
        raise Illegal("This fight began with no map. Start another encounter to use one.")


def apply_map(context: AnyContext, imported: ImportedMap) -> None:
    """Replaces the board. A map token named after a piece moves it; the rest become new pieces."""
    state, old, board = context.state, context.state.board, imported.board
    state.board, state.explored, state.trails = board, "", []
    state.start_area = []
    _forget_old_cells(state)
    if state.zones:
        context.whisper("The old map's zones and traps are gone.")
        state.zones = []
    if old.patches:
        context.whisper("The old map's terrain is gone.")
    _set_fog(context, imported)
    named = name_tokens(imported.tokens)
    spots = {
        piece.name: old.grid.centre(piece.at) if piece.at else Point(0, board.rows / 2)
        for piece in state.pieces.values()
        if piece.at or old.grid_kind == "none"
    }
    labels = {fold(label): label for label in named}
    for piece in state.pieces.values():
        if token := named.pop(labels.get(fold(piece.name), ""), None):
            spots[piece.name] = board.grid.centre(token_place(board, token))
            if token.hidden and not piece.hidden:
                piece.hidden = True
                context.system.changed(context, piece, "hidden")
                context.whisper(f"{piece.name} is now hidden, as its token is.")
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
        add_tokens(context, named)


def _set_fog(context: AnyContext, imported: ImportedMap) -> None:
    state = context.state
    if imported.revealed is not None:
        state.options.fog = "manual"
        state.explored = pack_tiles(state.board.tiles, imported.revealed)
        context.whisper("Fog covers what the address does not reveal. `/gm fog` lifts more.")
        return
    if any(wall.kind != "object" for wall in state.board.walls):
        state.options.fog = "sight"
    if is_foggy(state):
        context.whisper("It starts under fog. `/gm option fog off` shows the players all of it.")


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
            return nearest_cell(board, board.grid.centre(value))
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
            system, placed_so_far, piece, nearest_cell(state.board, spots[piece.name])
        )
        system.changed(context, piece, "at")
        placed_so_far.pieces[piece.name] = piece
        moved.append((piece, piece.at))
    return moved
