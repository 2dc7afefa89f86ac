"""Rosters: many pieces in one CSV or TOML file."""

import difflib
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bot.importers.sheets import read_sheet
from bot.importers.text import read_text, toml_tables
from rules.dice.source import NoDice
from rules.engine.context import ActionContext, AnyContext
from rules.engine.system import AnySystem
from rules.geometry.cells import Cell
from rules.refusals import Unreadable
from rules.scenario.loading import check_piece_count, read_piece, within
from rules.scenario.placement import nearest_room
from rules.scenario.roster import add_pieces, settable
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.visibility.fog import mark_fogged
from rules.words import fold, listed

TOML_LINE = re.compile(r"^[ \t]*(\[\[[^\n]*\]\]|pieces[ \t]*=)", re.IGNORECASE | re.MULTILINE)
# A heading at least this similar to a field's name is taken for a typo, and is refused.
LIKENESS = 0.75
# A piece is placed near the one added this many before it, which keeps each search short.
GROUP_SIZE = 8


class Row(NamedTuple):
    """`place` says where in the file it is. With no `at` among its fields, it stands `near`."""

    place: str
    fields: Mapping[str, Any]
    near: Cell | None = None


class Roster(NamedTuple):
    rows: list[Row]
    unused_columns: list[str]


def read_roster(system: AnySystem, name: str, data: bytes) -> Roster:
    if data.startswith(b"PK\x03\x04"):
        raise Unreadable("That is a whole workbook. Save the sheet as CSV UTF-8, and send that.")
    text = read_text(data)
    is_toml = name.lower().endswith(".toml") or TOML_LINE.search(text)
    roster = Roster(_toml_rows(text), []) if is_toml else _sheet_roster(system, text)
    if not roster.rows:
        raise Unreadable("That roster has no pieces in it.")
    return roster


def _toml_rows(text: str) -> list[Row]:
    """Other keys are ignored, so a whole scenario file works as a roster."""
    found = [value for key, value in toml_tables(text).items() if fold(key) == "pieces"]
    if len(found) > 1:
        raise Unreadable("[[pieces]] is spelt in more than one way. Spell each the same.")
    tables = found[0] if found else None
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Unreadable("In TOML, each piece starts with a line [[pieces]].")
    check_piece_count(len(tables))
    return [Row(f"Piece {number}", table) for number, table in enumerate(tables, 1)]


def _sheet_roster(system: AnySystem, text: str) -> Roster:
    lines = list(read_sheet(text, "name"))
    check_piece_count(len(lines))
    headings = dict.fromkeys(heading for _, cells in lines for heading in cells)
    unused = [heading for heading in headings if not _looks_like_field(system, heading)]
    rows = []
    for line, cells in lines:
        with within(f"Line {line}"):
            if fields := {k: _value(k, cell) for k, cell in cells.items() if k not in unused}:
                rows.append(Row(f"Line {line}", fields))
    return Roster(rows, unused)


def _looks_like_field(system: AnySystem, heading: str) -> bool:
    """Whether the heading names a piece's field, even if misspelt or cut short."""
    word, fields = heading.partition(".")[0], ("name", "at", "owner", *settable(system))
    begun = len(word) > 2 and any(field.startswith(word) for field in fields)
    return begun or bool(difflib.get_close_matches(word, fields, cutoff=LIKENESS))


def _value(heading: str, cell: str) -> Any:
    """A list of tables, such as attacks, is written in its cell as in TOML."""
    if re.match(r"\[\s*[{\"']|\{", cell):
        with within(heading):
            return toml_tables(f"value = {cell}")["value"]
    return cell


def add_rows(context: AnyContext, rows: Sequence[Row], *, seated: bool) -> list[Piece]:
    """Adds them to a copy first, so that a fault is refused with its row before any die rolls."""
    check_piece_count(len(context.state.pieces) + len(rows))
    trial = ActionContext(context.system, context.state.working_copy(), context.seat, NoDice())
    trial.state.phase = "setup"
    pieces = []
    for row in rows:
        with within(row.place):
            pieces.append(read_piece(context, row.fields, seated=seated, placed=False))
    for row, piece in sorted(zip(rows, pieces, strict=True), key=lambda pair: not pair[1].at):
        with within(row.place):
            if piece.at is None and context.state.board.grid_kind != "none":
                near = row.near or _gathering_place(trial.state, piece)
                piece.at = nearest_room(context.system, trial.state, piece, near)
            add_pieces(trial, piece.model_copy(deep=True))
    mark_fogged(context.state, *pieces)
    _report(context, pieces)
    add_pieces(context, *pieces)
    return pieces


def _gathering_place(state: AnyState, piece: Piece) -> Cell:
    """Beside its own side. If it has none, west for the first player's piece, or else east."""
    allies = [p.at for p in state.pieces.values() if p.at and fold(p.side) == fold(piece.side)]
    if allies:
        return allies[max(0, len(allies) - GROUP_SIZE)]
    board = state.board
    west = piece.in_party and not any(other.in_party for other in state.pieces.values())
    tile = Cell(board.columns * (1 if west else 3) // 4, board.rows // 2)
    return board.grid.at(board.tiles.centre(tile))


def _report(context: AnyContext, pieces: list[Piece]) -> None:
    """Secret pieces are reported apart, so that the channel is told of the others alone."""
    name = context.state.board.grid.name
    for secret in (False, True):
        if group := [piece for piece in pieces if piece.secret == secret]:
            placed = (f"{p.name} at {name(p.at)}" if p.at else p.name for p in group)
            context.rule(f"Added{' unseen' if secret else ''}: {listed(placed)}.", *group)
