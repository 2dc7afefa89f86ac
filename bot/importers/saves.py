"""An encounter in one JSON file: to go on with elsewhere, and to check its dice."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pydantic import ConfigDict, ValidationError

from bot.importers.limits import check_values
from bot.importers.pictures import ART_PIXELS, TOKEN_PIXELS, check_stored
from bot.importers.save_checks import check_board, check_pending, check_position, check_sizes
from bot.importers.save_values import check_parts
from bot.importers.text import json_text
from bot.store.snapshots import content_hash, read_state
from renderers.narration import Line
from rules.dice.source import Die
from rules.engine.system import AnySystem
from rules.model import Frozen
from rules.refusals import Unreadable
from rules.scenario.loading import within
from rules.state.position import AnyState
from rules.state.seats import Viewer
from rules.state.stats import explain, running_names, stat_names
from rules.visibility.redaction import known_to


class StartingPoint(NamedTuple):
    """A state to start from, with the pictures that it uses, and its players' names by seat."""

    state: AnyState
    pictures: tuple[bytes, ...] = ()
    people: Mapping[str, str] = {}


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


def read_save(data: bytes, *, seated: bool, uploaded: bool = True) -> StartingPoint:
    """Unless `seated`, pieces lose their owners, so that a file cannot make the bot ping anyone.

    A scenario that the bot saved itself is not `uploaded`, and opens whatever its size.
    """
    save = parse_save(data)
    if uploaded:
        check_values(save.state)
    try:
        state = read_state(save.state)
    except ValidationError as error:
        raise Unreadable(f"The export is damaged: {explain(error)}") from error
    if uploaded:
        check_sizes(state)
    state.board = state.board.changed(fog=frozenset())
    with within("The export is damaged"):
        check_board(state.board)
        if uploaded:
            check_parts(state)
    check_position(state)
    if state.phase == "ended":
        state.phase = "playing" if state.round or state.exploring else "setup"
    if uploaded:
        check_pending(state)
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
