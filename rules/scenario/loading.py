"""Builds a state that is ready to begin from a scenario file's tables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from pydantic import Field

from rules.dice.source import NoDice
from rules.engine.context import ActionContext, AnyContext
from rules.engine.system import AnySystem
from rules.geometry.board import GRIDS, LONGEST_SIDE, Board, GridName, Patch, kind_of
from rules.geometry.cells import read_blocks
from rules.geometry.walls import WallKind
from rules.model import Model
from rules.refusals import Refusal, Unreadable
from rules.scenario.boards import MOST_PATCHES, MOST_WALLS, with_terrain, with_walls
from rules.scenario.monsters import with_monster
from rules.scenario.roster import PARTY, add_pieces, make_piece
from rules.scenario.zones import place_zone, read_zone
from rules.state.pieces import MOST_PIECES, Piece
from rules.state.position import AnyState
from rules.state.seats import Seat
from rules.state.stats import build
from rules.words import fold, listed, one_line, quoted

UNTITLED = "Encounter"
MOST_PAINTED = 1_000_000
# Ways to write that a piece has no owner. The space is what `fold` makes of a dash.
NOBODY = ("", " ", "none", "no", "false", "n/a")


class MapTable(Model):
    # If this were optional, the grid called `none` would be read as None.
    grid: str = ""
    size: str = "12x8"
    walls: list[str] = []
    doors: list[str] = []
    open_doors: list[str] = []
    locked_doors: list[str] = []
    secret_doors: list[str] = []
    windows: list[str] = []
    limited_walls: list[str] = []
    foliage: list[str] = []
    terrain: list[Patch] = []


class Scenario(Model):
    system: str = ""
    title: str = Field(UNTITLED, max_length=80)
    options: dict[str, Any] = {}
    map: MapTable = MapTable()
    pieces: list[dict[str, Any]] = []
    zones: list[dict[str, Any]] = []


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
    check_piece_count(len(scenario.pieces))
    with within("[options]"):
        options = build(system.options_type, scenario.options, "a value is wrong")
    with within("[map]"):
        board = _board(system, scenario.map)
    title = one_line(scenario.title) or UNTITLED
    basics = {"system": system.id, "title": title, "options": options}
    state: AnyState = build(system.state_type, {**basics, "board": board, **own}, "Scenario")
    context = ActionContext(system, state, Seat("", "GM", gm=True), NoDice())
    for number, fields in enumerate(scenario.pieces, 1):
        with within(f"Piece {number}"):
            add_pieces(context, read_piece(context, fields, seated=seated))
    for number, fields in enumerate(scenario.zones, 1):
        with within(f"Zone {number}"):
            place_zone(state, read_zone(system, board, fields))
    return state


def read_piece(
    context: AnyContext, table: Mapping[str, Any], *, seated: bool, placed: bool = True
) -> Piece:
    """Unless it must be `placed`, a piece with no `at` is left off the board."""
    fields = {key.strip().lower(): value for key, value in table.items()}
    if len(fields) < len(table):
        raise Unreadable("it has a field twice, in different spellings.")
    name, at, owner = (_word(key, fields.pop(key, "")) for key in ("name", "at", "owner"))
    if fold(owner) in NOBODY or (fold(owner) == "gm" and not seated):
        owner = ""
    if not name:
        raise Unreadable("it has no name.")
    if isinstance(side := fields.get("side"), str):
        fields["side"] = side.rstrip(". ")
    sheet = with_monster(context.system, name, fields, in_party=bool(owner))
    piece = make_piece(
        context.system, name, {"side": PARTY if owner else context.system.seats.gm_side, **sheet}
    )
    if context.state.board.grid_kind != "none" and (at or placed):
        if not at:
            raise Unreadable(f'{name} needs a place, like at = "C3".')
        piece.at = context.state.board.grid.read(at)
    piece.owner = owner.casefold() if owner and seated else None
    piece.claimable = bool(owner) and not seated
    return piece


def _word(key: str, value: object) -> str:
    if isinstance(value, list | dict):
        raise Unreadable(f'its {key} must be plain text, like {key} = "...".')
    return str(value).lower() if isinstance(value, bool) else one_line(str(value))


def check_piece_count(count: int) -> None:
    if count > MOST_PIECES:
        raise Unreadable(f"That makes {count:,} pieces, and the limit is {MOST_PIECES}.")


def check_wall_count(count: int) -> None:
    if count > MOST_WALLS:
        raise Unreadable(f"That is {count:,} stretches of wall, and the limit is {MOST_WALLS:,}.")


def check_board_size(columns: int, rows: int) -> None:
    if not (1 <= columns <= LONGEST_SIDE and 1 <= rows <= LONGEST_SIDE):
        limit = f"{LONGEST_SIDE}x{LONGEST_SIDE}"
        raise Unreadable(f"The size is {columns}x{rows} cells, and a board is 1x1 to {limit}.")


def check_terrain_size(patches: Sequence[Patch]) -> None:
    if len(patches) > MOST_PATCHES:
        raise Unreadable(f"A board takes {MOST_PATCHES} patches of terrain at most.")
    painted = 0
    for number, patch in enumerate(patches, 1):
        with within(f"terrain {number}"):
            painted += sum((b.x - a.x + 1) * (b.y - a.y + 1) for a, b in read_blocks(patch.cells))
    if painted > MOST_PAINTED:
        raise Unreadable(f"The terrain paints over {MOST_PAINTED:,} cells, counting repeats.")


def read_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*[x×*]\s*(\d{1,6})\s*", text.lower())
    if not found:
        raise Unreadable(f"{quoted(text)} is not a size. Write columns by rows, like 12x8.")
    return int(found[1]), int(found[2])


def read_grid(system: AnySystem, text: str | None) -> GridName:
    names = [name for kind in system.grids for name in GRIDS if kind_of(name) == kind]
    for name in names:
        if text is None or fold(text) == fold(name):
            return name
    raise Unreadable(f"The grid for {system.id} is {listed(names, 'or')}, not {quoted(str(text))}.")


def _board(system: AnySystem, table: MapTable) -> Board:
    columns, rows = read_size(table.size)
    check_board_size(columns, rows)
    board = Board.blank(read_grid(system, table.grid or None), columns, rows)
    runs: dict[WallKind, list[str]] = {
        "wall": table.walls,
        "window": table.windows,
        "limited": table.limited_walls,
        "foliage": table.foliage,
        "door": table.doors,
        "open": table.open_doors,
        "locked": table.locked_doors,
        "secret": table.secret_doors,
    }
    check_wall_count(sum(run.count("-") + run.count("–") for run in chain(*runs.values())))
    check_terrain_size(table.terrain)
    for kind, written in runs.items():
        if written:
            board = with_walls(board, ",".join(written), kind)
    for number, patch in enumerate(table.terrain, 1):
        with within(f"terrain {number}"):
            board = with_terrain(system, board, patch)
    return board
