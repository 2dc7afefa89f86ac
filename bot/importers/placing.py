"""Adding imported pieces to an encounter, and finding them room."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rules.dice.source import NoDice
from rules.engine.context import ActionContext, AnyContext
from rules.geometry.cells import Cell
from rules.scenario.loading import check_piece_count, read_piece, within
from rules.scenario.monsters import report_monsters
from rules.scenario.placement import fits, gathering_place, nearest_room
from rules.scenario.roster import add_pieces
from rules.state.pieces import Piece
from rules.visibility.fog import mark_fogged
from rules.words import counted, listed


class Row(NamedTuple):
    """`place` says where in the file it is.

    With no `at` field, it stands on `wanted` if it fits, or else close to that or to `near`.
    """

    place: str
    fields: Mapping[str, Any]
    near: Cell | None = None
    wanted: Cell | None = None


def add_rows(context: AnyContext, rows: Sequence[Row], *, seated: bool) -> list[Piece]:
    """Adds them to a copy first, so that a fault is refused with its row before any die rolls."""
    check_piece_count(len(context.state.pieces) + len(rows))
    trial = ActionContext(context.system, context.state.working_copy(), context.seat, NoDice())
    trial.state.phase = "setup"
    pieces = []
    for row in rows:
        with within(row.place):
            pieces.append(read_piece(context, row.fields, seated=seated, placed=False))
    unplaced, mapped = [], context.state.board.grid_kind != "none"
    for row, piece in zip(rows, pieces, strict=True):
        with within(row.place):
            if row.wanted and fits(
                trial.system, trial.state, piece.model_copy(update={"at": row.wanted})
            ):
                piece.at = row.wanted
            if piece.at or not mapped:
                add_pieces(trial, piece.model_copy(deep=True))
            else:
                unplaced.append((row, piece))
    for row, piece in unplaced:
        with within(row.place):
            near = row.wanted or row.near or gathering_place(trial.state, piece)
            piece.at = nearest_room(context.system, trial.state, piece, near)
            add_pieces(trial, piece.model_copy(deep=True))
    mark_fogged(context.state, *pieces)
    _report(context, pieces)
    name = context.state.board.grid.name
    if moved := [
        f"{piece.name} from {name(row.wanted)} to {name(piece.stand.at)}"
        for row, piece in unplaced
        if row.wanted
    ]:
        context.whisper(f"Moved to fit: {listed(moved)}.")
    report_monsters(context, pieces)
    add_pieces(context, *pieces)
    if free := sum(piece.claimable for piece in pieces):
        context.whisper(f"Players can claim {counted(free, 'piece')} with `/join`.")
    return pieces


def _report(context: AnyContext, pieces: list[Piece]) -> None:
    """Secret pieces are reported apart, so that the channel is told of the others alone."""
    name = context.state.board.grid.name
    for secret in (False, True):
        if group := [piece for piece in pieces if piece.secret == secret]:
            placed = (f"{p.name} at {name(p.at)}" if p.at else p.name for p in group)
            context.rule(f"Added{' unseen' if secret else ''}: {listed(placed)}.", *group)
