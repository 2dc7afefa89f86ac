"""A scenario's tables, as a state that is ready to begin."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import Field

from rules.core.commands.gm_board import with_terrain, with_walls
from rules.core.dice import NoDice
from rules.core.fields import build
from rules.core.pieces import MOST_PIECES, Piece
from rules.core.play import AnyPlay, Play
from rules.core.roster import add_piece, make_piece
from rules.core.seats import Seat
from rules.core.state import AnyState
from rules.core.system import AnySystem
from rules.geometry.board import Board, GridKind, Patch
from rules.geometry.walls import WallKind
from rules.model import Model
from rules.refusals import Refusal, Unreadable
from rules.words import fold, listed, one_line, quoted


class MapTable(Model):
    grid: str | None = None
    size: str = "12x8"
    walls: list[str] = []
    doors: list[str] = []
    open_doors: list[str] = []
    locked_doors: list[str] = []
    secret_doors: list[str] = []
    windows: list[str] = []
    terrain: list[Patch] = []


class Scenario(Model):
    system: str = ""
    title: str = Field("Encounter", max_length=80)
    options: dict[str, Any] = {}
    map: MapTable = MapTable()
    pieces: list[dict[str, Any]] = Field([], max_length=MOST_PIECES)


@contextmanager
def within(place: str) -> Iterator[None]:
    """Says where in a file a refusal arose."""
    try:
        yield
    except Refusal as refusal:
        raise Unreadable(f"{place}: {refusal}") from refusal


def load_scenario(system: AnySystem, tables: Mapping[str, Any], *, seated: bool) -> AnyState:
    """With `seated`, a piece's `owner` is a seat; without, it marks the piece as one to claim."""
    own = {
        key: value for key, value in tables.items() if fold(key) in map(fold, system.scenario_keys)
    }
    scenario = build(Scenario, {k: v for k, v in tables.items() if k not in own}, "Scenario")
    with within("[options]"):
        options = build(system.options_type, scenario.options, "a value is wrong")
    with within("[map]"):
        board = _board(system, scenario.map)
    basics = {"system": system.id, "title": one_line(scenario.title), "options": options}
    state: AnyState = build(system.state_type, {**basics, "board": board, **own}, "Scenario")
    play = Play(system, state, Seat("", "GM", gm=True), NoDice())
    for number, fields in enumerate(scenario.pieces, 1):
        with within(f"Piece {number}"):
            add_piece(play, read_piece(play, fields, seated=seated))
    return state


def read_piece(play: AnyPlay, table: Mapping[str, Any], *, seated: bool) -> Piece:
    fields = {key.strip().lower(): value for key, value in table.items()}
    name, at, owner = (str(fields.pop(key, "")).strip() for key in ("name", "at", "owner"))
    if not name:
        raise Unreadable("it has no name.")
    piece = make_piece(play.system, name, {"side": "heroes" if owner else "foes", **fields})
    if play.state.board.grid_kind != "none":
        if not at:
            raise Unreadable(f'{name} needs a place, like at = "C3".')
        piece.at = play.state.board.grid.read(at)
    piece.owner = owner.casefold() if owner and seated else None
    piece.claimable = bool(owner) and not seated
    return piece


def read_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*[x×*]\s*(\d{1,6})\s*", text.lower())
    if not found:
        raise Unreadable(f"{quoted(text)} is not a size. Write columns by rows, like 12x8.")
    return int(found[1]), int(found[2])


def read_grid(system: AnySystem, text: str | None) -> GridKind:
    for grid in system.grids:
        if text is None or fold(text) == grid:
            return grid
    grids = listed(system.grids, "or")
    raise Unreadable(f"The grid for {system.id} is {grids}, not {quoted(str(text))}.")


def _board(system: AnySystem, table: MapTable) -> Board:
    columns, rows = read_size(table.size)
    shape = {"grid_kind": read_grid(system, table.grid), "columns": columns, "rows": rows}
    board = build(Board, shape, "size")
    runs: dict[WallKind, list[str]] = {
        "wall": table.walls,
        "window": table.windows,
        "door": table.doors,
        "open": table.open_doors,
        "locked": table.locked_doors,
        "secret": table.secret_doors,
    }
    for kind, written in runs.items():
        if written:
            board = with_walls(board, ",".join(written), kind)
    for number, patch in enumerate(table.terrain, 1):
        with within(f"terrain {number}"):
            board = with_terrain(system, board, patch)
    return board
