"""An encounter in one JSON file: to go on with elsewhere, and to check its dice."""

import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import ConfigDict, ValidationError

from bot.importers.pictures import ART_PIXELS, TOKEN_PIXELS, check_stored
from bot.importers.text import json_text
from bot.store.snapshots import content_hash, read_state
from renderers.narration import Line
from rules.dice.source import Die
from rules.engine.system import AnySystem
from rules.engine.views import view_of
from rules.geometry.board import LONGEST_SIDE, Board
from rules.model import Frozen
from rules.refusals import Unreadable
from rules.scenario.loading import check_piece_count, check_terrain_size, check_wall_count, within
from rules.scenario.zones import check_zone
from rules.state.position import AnyState
from rules.state.seats import ALL_SEEING, Viewer
from rules.state.stats import explain, running_names, stat_names
from rules.systems import system_named
from rules.visibility.fog import explored
from rules.visibility.redaction import known_to

SMALLEST_ART = 0.1


class StartingPoint(NamedTuple):
    """A state to start from, with the pictures that it uses."""

    state: AnyState
    pictures: tuple[bytes, ...] = ()


class Face(NamedTuple):
    sides: int
    face: int


# The dice behind one line of the log. They were rolled one after another.
Roll = tuple[Face, ...]


class LoggedEntry(Frozen):
    """A GM's export has `dice`, with their numbers. A player's has `rolls`, with no numbers."""

    lines: tuple[Line, ...]
    dice: tuple[Die, ...] = ()
    rolls: tuple[Roll, ...] = ()


class Save(Frozen):
    """An exported encounter.

    seed: present once the encounter has ended.
    dice_used: present if the log has every die.
    dice_set: how many of the dice in the log's `rolls` were set with `!dice`.
    rolls_checksum: a hash of the seed and the log's `rolls`.
    """

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    state: dict[str, Any]
    pictures: dict[str, bytes] = {}
    seed_hash: str | None = None
    seed: str | None = None
    dice_used: int | None = None
    dice_set: int = 0
    rolls_checksum: str | None = None
    log: tuple[LoggedEntry, ...] = ()


def pictures_in(state: AnyState) -> set[str]:
    art = {piece.art for piece in state.pieces.values() if piece.art}
    return art | ({state.board.art.picture} if state.board.art else set())


def portable(
    system: AnySystem,
    state: AnyState,
    viewer: Viewer,
    picture: Callable[[str], bytes],
    *,
    seated: bool = False,
) -> Save:
    """The position with nothing in it that the viewer may not know.

    Unless `seated`, it has no player ids either, so `/forget-me` need not search saved scenarios.
    """
    known = known_to(system, state, viewer).state.working_copy()
    if not viewer.all_seeing:
        known.pending, known.hidden_turns = [], []
        # Secret turns can advance these counters, and a new encounter does not need them.
        known.turn = known.questions_asked = 0
        if known.options.fog != "off":
            known.board = known.board.changed(art=None)
    written = known.model_dump(mode="json")
    for name, piece in known.pieces.items():
        fields = written["pieces"][name]
        if not viewer.all_seeing and piece.owner != viewer.seat:
            fields["orders"] = {}
        if piece.owner and not seated:
            fields |= {"owner": None, "claimable": True}
        for held in fields["conditions"]:
            held["anchor"] = held["anchor"] if held["anchor"] in (None, *known.pieces) else name
        if not system.seats.reads_sheet(piece, viewer):
            plain_to_see = {*running_names(type(piece)), *piece.evident}
            for stat in set(stat_names(type(piece))) - plain_to_see:
                del fields[stat]
    return Save(
        state=written, pictures={name: picture(name) for name in sorted(pictures_in(known))}
    )


def parse_save(data: bytes) -> Save:
    try:
        return Save.model_validate_json(json_text(data))
    except ValidationError as error:
        raise Unreadable(f"That is not a Gridmarshal export: {explain(error)}") from error


def read_save(data: bytes, *, seated: bool) -> StartingPoint:
    """Unless `seated`, pieces lose their owners, so that a file cannot make the bot ping anyone."""
    save = parse_save(data)
    try:
        state = read_state(save.state)
    except ValidationError as error:
        raise Unreadable(f"The export is damaged: {explain(error)}") from error
    state.board = state.board.changed(fog=frozenset())
    with within("The export is damaged"):
        _check_board(state.board)
    _check(state)
    if state.phase == "ended":
        state.phase = "playing" if state.round else "setup"
    pictures = {content_hash(picture): picture for picture in save.pictures.values()}
    if state.board.art and state.board.art.picture not in pictures:
        state.board = state.board.changed(art=None)
    for piece in state.pieces.values():
        piece.art = piece.art if piece.art in pictures else None
        if piece.owner and not seated:
            piece.owner, piece.claimable = None, True
    tokens = {piece.art for piece in state.pieces.values()}
    for name in pictures_in(state):
        with within("A picture in the export"):
            check_stored(pictures[name], TOKEN_PIXELS if name in tokens else ART_PIXELS)
    return StartingPoint(state, tuple(pictures[name] for name in pictures_in(state)))


def _check_board(board: Board) -> None:
    check_wall_count(len(board.walls))
    check_terrain_size(board.patches)
    for number, patch in enumerate(board.patches, 1):
        with within(f"terrain {number}"):
            board.tiles.read_many(patch.cells)
    for number, wall in enumerate(board.walls, 1):
        if wall.start == wall.end or not _near_the_board(*wall.start, *wall.end):
            raise Unreadable(f"wall {number} has no length, or lies far off the board.")
    if (art := board.art) and not (
        _near_the_board(art.left, art.top, art.right, art.bottom)
        and min(art.right - art.left, art.bottom - art.top) >= SMALLEST_ART
    ):
        raise Unreadable("its picture has no size, or lies far off the board.")


def _near_the_board(*coordinates: float) -> bool:
    return all(abs(coordinate) <= 5 * LONGEST_SIDE for coordinate in coordinates)


def _check(state: AnyState) -> None:
    pieces, board = state.pieces, state.board
    named = {*state.order, *state.done, *state.active, *(trail.piece for trail in state.trails)}
    named |= {name for step in state.pending for name in (step.piece, step.other) if name}
    if strangers := named - pieces.keys():
        raise Unreadable(f"The export is damaged: {min(strangers)} is not among its pieces.")
    check_piece_count(len(pieces))
    for zone in state.zones:
        with within(f"The export is damaged: the zone {zone.name}"):
            check_zone(board, zone)
    if not all(board.grid.fits(cell) for trail in state.trails for cell in trail.cells):
        raise Unreadable("The export is damaged: a trail leaves the board.")
    if board.grid_kind not in system_named(state.system).grids:
        raise Unreadable(f"The export is damaged: {state.system} has no {board.grid_kind} grid.")
    for name, piece in pieces.items():
        if (
            name != piece.name
            or piece.side not in state.sides
            or (piece.at and not board.grid.fits(piece.at))
        ):
            raise Unreadable(f"The export is damaged: {piece.name}'s name, side or place is wrong.")
    try:
        explored(state)
        view_of(system_named(state.system), state, ALL_SEEING)
    except (AssertionError, ArithmeticError, LookupError, ValueError, zlib.error) as error:
        raise Unreadable("The export is damaged: its position cannot be shown.") from error
